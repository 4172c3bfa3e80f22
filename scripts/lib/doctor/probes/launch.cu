// The doctor's smallest proof that CUDA works: launch a kernel and read its answer back.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void add(int a, int b, int* sum) { *sum = a + b; }

static bool failed(cudaError_t status) {
  if (status != cudaSuccess) {
    std::printf("error %d: %s\n", static_cast<int>(status), cudaGetErrorString(status));
  }
  return status != cudaSuccess;
}

int main() {
  int* device_sum = nullptr;
  if (failed(cudaMalloc(&device_sum, sizeof(int)))) return 1;
  add<<<1, 1>>>(20, 22, device_sum);
  if (failed(cudaGetLastError())) return 1;
  int sum = 0;
  if (failed(cudaMemcpy(&sum, device_sum, sizeof(int), cudaMemcpyDeviceToHost))) return 1;
  if (failed(cudaFree(device_sum))) return 1;
  std::printf("20 + 22 = %d\n", sum);
  return 0;
}
