// Too early (solution)
//
// Only work in the same stream is ordered. The kernel needs an event to wait for the other stream's
// upload, and the host must wait for the download before it reads the total.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void match_kernel(const int* a, const int* b, std::size_t count, int* matches) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count && a[index] == b[index]) atomicAdd(matches, 1);
}

int count_matches(const int* a, const int* b, std::size_t count) {
  const std::size_t bytes = count * sizeof(int);
  int *device_a = nullptr, *device_b = nullptr, *device_matches = nullptr, *matches = nullptr;
  CUDA_CHECK(cudaMalloc(&device_a, bytes));
  CUDA_CHECK(cudaMalloc(&device_b, bytes));
  CUDA_CHECK(cudaMalloc(&device_matches, sizeof(int)));
  CUDA_CHECK(cudaMallocHost(&matches, sizeof(int)));
  cudaStream_t first = nullptr, second = nullptr;
  CUDA_CHECK(cudaStreamCreate(&first));
  CUDA_CHECK(cudaStreamCreate(&second));

  CUDA_CHECK(cudaMemsetAsync(device_matches, 0, sizeof(int), first));
  CUDA_CHECK(cudaMemcpyAsync(device_a, a, bytes, cudaMemcpyHostToDevice, first));
  CUDA_CHECK(cudaMemcpyAsync(device_b, b, bytes, cudaMemcpyHostToDevice, second));
  cudaEvent_t b_uploaded = nullptr;
  CUDA_CHECK(cudaEventCreate(&b_uploaded));
  CUDA_CHECK(cudaEventRecord(b_uploaded, second));
  CUDA_CHECK(cudaStreamWaitEvent(first, b_uploaded, 0));  // the stream waits; the host goes on
  const auto blocks = static_cast<unsigned>((count + 255) / 256);
  match_kernel<<<blocks, 256, 0, first>>>(device_a, device_b, count, device_matches);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpyAsync(matches, device_matches, sizeof(int), cudaMemcpyDeviceToHost, first));
  CUDA_CHECK(cudaStreamSynchronize(first));  // until now the copy was only a request
  const int result = *matches;

  CUDA_CHECK(cudaEventDestroy(b_uploaded));
  CUDA_CHECK(cudaStreamDestroy(first));
  CUDA_CHECK(cudaStreamDestroy(second));
  CUDA_CHECK(cudaFreeHost(matches));
  CUDA_CHECK(cudaFree(device_matches));
  CUDA_CHECK(cudaFree(device_b));
  CUDA_CHECK(cudaFree(device_a));
  return result;
}
