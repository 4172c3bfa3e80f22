// Move the points: a thread need not own a whole point. Give each one a single float.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void move_kernel(const float* points, float* moved, std::size_t floats, float dx,
                            float dy, float dz) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < floats) {
    // The place in the array says which coordinate this is. The place in the block would not,
    // since 256 is not a multiple of 3.
    const std::size_t axis = index % 3;
    const float shift = axis == 0 ? dx : axis == 1 ? dy : dz;
    // Choose first, then access: with a load in each of three branches, each would have a stride.
    moved[index] = points[index] + shift;
  }
}

void move_points(const float* points, float* moved, std::size_t count, float dx, float dy,
                 float dz) {
  if (count == 0) return;
  constexpr unsigned block_size = 256;
  const std::size_t floats = 3 * count;
  const auto blocks = static_cast<unsigned>((floats + block_size - 1) / block_size);
  move_kernel<<<blocks, block_size>>>(points, moved, floats, dx, dy, dz);
  CUDA_CHECK(cudaGetLastError());
}
