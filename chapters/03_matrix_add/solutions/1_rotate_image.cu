// Rotate an image: one thread for each pixel of the original.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void rotate_pixels(const unsigned char* image, unsigned char* rotated, unsigned width,
                              unsigned height) {
  const std::size_t column = blockIdx.x * blockDim.x + threadIdx.x;
  const std::size_t row = blockIdx.y * blockDim.y + threadIdx.y;

  // Test each direction apart. A thread past the right edge can have a flat index that is inside
  // the image, at the start of the next row.
  if (column >= width || row >= height) return;

  // The left column becomes the top row, and the top row becomes the right column.
  const std::size_t new_row = column;
  const std::size_t new_column = height - 1 - row;

  // Each image is indexed by the length of its own rows.
  rotated[new_row * height + new_column] = image[row * width + column];
}

void rotate_image(const unsigned char* image, unsigned char* rotated, unsigned width,
                  unsigned height) {
  // x runs along a row, so it is the width that goes first.
  const dim3 block(16, 16);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  rotate_pixels<<<grid, block>>>(image, rotated, width, height);
  CUDA_CHECK(cudaGetLastError());
}
