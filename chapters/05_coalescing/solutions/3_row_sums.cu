// Row sums: the threads load a tile together, along its rows, and then each adds up one row of it.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

constexpr unsigned tile_size = 32;

// A block is 32 threads, and looks after 32 rows.
__global__ void row_sums_kernel(const int* matrix, int* sums, std::size_t rows,
                                std::size_t columns) {
  // When each thread reads its own row, the warp reads a column. Padding spreads that over the
  // banks.
  __shared__ int tile[tile_size][tile_size + 1];
  const std::size_t first_row = std::size_t{blockIdx.x} * tile_size;

  int sum = 0;
  for (std::size_t left = 0; left < columns; left += tile_size) {
    // For the load, threadIdx.x is a column. Zeros past the edges add nothing to a sum.
    const std::size_t column = left + threadIdx.x;
    for (unsigned y = 0; y < tile_size; ++y) {
      const std::size_t row = first_row + y;
      tile[y][threadIdx.x] = row < rows && column < columns ? matrix[row * columns + column] : 0;
    }
    __syncthreads();  // the tile is complete

    // For the sum, threadIdx.x is a row.
    for (unsigned x = 0; x < tile_size; ++x) sum += tile[threadIdx.x][x];
    __syncthreads();  // all have read it, so it may be overwritten
  }
  if (first_row + threadIdx.x < rows) sums[first_row + threadIdx.x] = sum;
}

void row_sums(const int* matrix, int* sums, std::size_t rows, std::size_t columns) {
  if (rows == 0) return;
  const auto blocks = static_cast<unsigned>((rows + tile_size - 1) / tile_size);
  row_sums_kernel<<<blocks, tile_size>>>(matrix, sums, rows, columns);
  CUDA_CHECK(cudaGetLastError());
}
