// SAXPY: one thread for each element.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t count) {
  // Widen before multiplying: the product of two 32-bit numbers wraps round on a large vector.
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;

  // The grid is rounded up, so the last block has threads with no element.
  if (index < count) {
    y[index] = a * x[index] + y[index];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t count) {
  if (count == 0) return;  // A grid of no blocks is an error, not an empty launch.

  constexpr unsigned block_size = 256;
  const auto blocks = static_cast<unsigned>((count + block_size - 1) / block_size);
  saxpy_kernel<<<blocks, block_size>>>(a, x, y, count);
  CUDA_CHECK(cudaGetLastError());
}
