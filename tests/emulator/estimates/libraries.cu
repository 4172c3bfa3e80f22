// Work that uses the libraries, timed between events.
#include <cublas_v2.h>
#include <curand_kernel.h>

#include <cub/device/device_reduce.cuh>

#include "show_time.cuh"

__global__ void draw(float* sums, int count) {
  curandStatePhilox4_32_10_t state;
  curand_init(1, threadIdx.x, count, &state);
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += curand_uniform(&state);
  sums[threadIdx.x] = sum;
}

int main() {
  constexpr int kCount = 1 << 22;
  float *x, *sum;
  cudaMalloc(&x, 2 * kCount * sizeof(float));
  cudaMemset(x, 0, 2 * kCount * sizeof(float));
  cudaMalloc(&sum, sizeof(float));

  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(scratch, bytes, x, sum, kCount);
  cudaMalloc(&scratch, bytes);
  show_time("cub_sum", [&] { cub::DeviceReduce::Sum(scratch, bytes, x, sum, kCount); });

  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  show_time("two_vectors", [&] { cublasSdot(handle, kCount, x, 1, x + kCount, 1, sum); });
  show_time("one_vector", [&] { cublasSdot(handle, kCount, x, 1, x, 1, sum); });
  cublasDestroy(handle);

  draw<<<1, 32>>>(x, 7);
  cudaFree(scratch);
  cudaFree(sum);
  cudaFree(x);
}
