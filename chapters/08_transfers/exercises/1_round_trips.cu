// Round trips (make it fast)
//
// `smooth` replaces each of `count` values by the mean of itself and its two neighbours on a ring,
// `steps` times over. `values` is on the host and `count` is at least 1. The result is right, but
// nearly all the time goes into copies. Let the array cross to the device and back only once.
//
// Check: python3 scripts/workbook.py check 8/round_trips
// Stuck: python3 scripts/workbook.py hint 8/round_trips
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void smooth_kernel(const float* before, float* after, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const float left = before[(index + count - 1) % count];
  const float right = before[(index + 1) % count];
  after[index] = (left + before[index] + right) / 3;
}

void smooth(float* values, std::size_t count, int steps) {
  const std::size_t bytes = count * sizeof(float);
  const auto blocks = static_cast<unsigned>((count + 255) / 256);
  float* before = nullptr;
  float* after = nullptr;
  CUDA_CHECK(cudaMalloc(&before, bytes));
  CUDA_CHECK(cudaMalloc(&after, bytes));

  // TODO: copy less.
  for (int step = 0; step < steps; ++step) {
    CUDA_CHECK(cudaMemcpy(before, values, bytes, cudaMemcpyHostToDevice));
    smooth_kernel<<<blocks, 256>>>(before, after, count);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(values, after, bytes, cudaMemcpyDeviceToHost));
  }

  CUDA_CHECK(cudaFree(before));
  CUDA_CHECK(cudaFree(after));
}
