// Round trips (solution)
//
// The data stays on the device between steps. Exchanging two pointers on the host turns one step's
// output into the next step's input and moves nothing.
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

  CUDA_CHECK(cudaMemcpy(before, values, bytes, cudaMemcpyHostToDevice));
  for (int step = 0; step < steps; ++step) {
    smooth_kernel<<<blocks, 256>>>(before, after, count);
    CUDA_CHECK(cudaGetLastError());
    // No wait is needed: the launch has taken its own copy of the pointers.
    float* const newest = after;
    after = before;
    before = newest;
  }
  CUDA_CHECK(cudaMemcpy(values, before, bytes, cudaMemcpyDeviceToHost));

  CUDA_CHECK(cudaFree(before));
  CUDA_CHECK(cudaFree(after));
}
