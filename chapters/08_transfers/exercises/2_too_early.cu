// Too early (find the bug)
//
// `count_matches` says in how many places two pinned host arrays agree. `count` is at least 1. It
// uploads them in two streams, and it often gives the right answer. Twice it uses data that may not
// have arrived yet. Mend both, and keep the two streams.
//
// Check: python3 scripts/workbook.py check 8/too_early
// Stuck: python3 scripts/workbook.py hint 8/too_early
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

  // TODO: two waits are missing.
  CUDA_CHECK(cudaMemsetAsync(device_matches, 0, sizeof(int), first));
  CUDA_CHECK(cudaMemcpyAsync(device_a, a, bytes, cudaMemcpyHostToDevice, first));
  CUDA_CHECK(cudaMemcpyAsync(device_b, b, bytes, cudaMemcpyHostToDevice, second));
  const auto blocks = static_cast<unsigned>((count + 255) / 256);
  match_kernel<<<blocks, 256, 0, first>>>(device_a, device_b, count, device_matches);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpyAsync(matches, device_matches, sizeof(int), cudaMemcpyDeviceToHost, first));
  const int result = *matches;

  CUDA_CHECK(cudaStreamDestroy(first));
  CUDA_CHECK(cudaStreamDestroy(second));
  CUDA_CHECK(cudaFreeHost(matches));
  CUDA_CHECK(cudaFree(device_matches));
  CUDA_CHECK(cudaFree(device_b));
  CUDA_CHECK(cudaFree(device_a));
  return result;
}
