// Add the mirror image (find the bug)
//
// add_mirror() should add a size x size matrix to its own transpose:
//   output[row][column] = input[row][column] + input[column][row].
// It has two bugs. One gives wrong answers now and then at any size; the other needs a size that is
// not a multiple of 16. Mend both, and keep the loads coalesced.
//
// Check: python3 scripts/workbook.py check 5/add_mirror
// Stuck: python3 scripts/workbook.py hint 5/add_mirror
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

constexpr unsigned tile_size = 16;

// TODO: find and mend the two bugs.
__global__ void add_mirror_kernel(const int* input, int* output, std::size_t size) {
  __shared__ int mirror[tile_size][tile_size + 1];
  const std::size_t first_row = std::size_t{blockIdx.y} * tile_size;
  const std::size_t first_column = std::size_t{blockIdx.x} * tile_size;
  const std::size_t row = first_row + threadIdx.y;
  const std::size_t column = first_column + threadIdx.x;

  // Fetch the tile that lies opposite this block's, across the diagonal.
  const std::size_t mirror_row = first_column + threadIdx.y;
  const std::size_t mirror_column = first_row + threadIdx.x;
  if (row < size && column < size) {
    mirror[threadIdx.y][threadIdx.x] = input[mirror_row * size + mirror_column];
  }

  if (row < size && column < size) {
    output[row * size + column] = input[row * size + column] + mirror[threadIdx.x][threadIdx.y];
  }
}

void add_mirror(const int* input, int* output, std::size_t size) {
  if (size == 0) return;
  const auto tiles = static_cast<unsigned>((size + tile_size - 1) / tile_size);
  add_mirror_kernel<<<dim3(tiles, tiles), dim3(tile_size, tile_size)>>>(input, output, size);
  CUDA_CHECK(cudaGetLastError());
}
