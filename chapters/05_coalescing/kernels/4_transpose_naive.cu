// Transpose, rung 1: read along a row, write down a column.
#include "coalescing.h"
#include "workbook/launch.h"

namespace coalescing {

constexpr unsigned tile_size = 32;  // one warp spans a row of a tile
constexpr unsigned block_rows = 8;  // so each thread moves 32 / 8 = 4 elements

__global__ void naive_kernel(const float* input, float* output, Shape shape,
                             unsigned tiles_across) {
  // The tiles are numbered row by row along the grid's x axis. Its y axis ends at 65,535 blocks,
  // which a tall matrix would exceed.
  const std::size_t first_row = std::size_t{blockIdx.x / tiles_across} * tile_size;
  const std::size_t first_column = std::size_t{blockIdx.x % tiles_across} * tile_size;

  for (unsigned step = 0; step < tile_size; step += block_rows) {
    const std::size_t row = first_row + step + threadIdx.y;
    const std::size_t column = first_column + threadIdx.x;
    if (row < shape.rows && column < shape.columns) {
      // From one lane to the next, the load moves on by one float and the store by a whole row.
      output[column * shape.rows + row] = input[row * shape.columns + column];
    }
  }
}

void transpose_naive(const float* input, float* output, Shape shape) {
  if (shape.elements() == 0) return;
  const unsigned tiles_across = workbook::blocks_for(shape.columns, tile_size);
  const unsigned tiles = tiles_across * workbook::blocks_for(shape.rows, tile_size);
  naive_kernel<<<tiles, dim3(tile_size, block_rows)>>>(input, output, shape, tiles_across);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace coalescing
