// Every rung cuts C into tiles and gives each tile to one block.
#pragma once

#include <cstddef>

#include "workbook/launch.h"

namespace matmul {

using std::size_t;

// The grid is a plain list of the tiles, row after row. A 2D grid would be the obvious choice, but
// it may be only 65,535 blocks high, and a tall matrix needs more.
inline unsigned tile_count(size_t m, size_t n, size_t tile_rows, size_t tile_columns) {
  return workbook::blocks_for(m, tile_rows) * workbook::blocks_for(n, tile_columns);
}

// A place in a matrix. It uses size_t because row * n overflows an int in a matrix of 2^31
// elements.
struct Place {
  size_t row, column;
};

// The top left corner of this block's tile, in a matrix that is n wide.
__device__ inline Place tile_corner(size_t n, size_t tile_rows, size_t tile_columns) {
  const auto tiles_across = static_cast<unsigned>((n + tile_columns - 1) / tile_columns);
  return {blockIdx.x / tiles_across * tile_rows, blockIdx.x % tiles_across * tile_columns};
}

// Tiles at the edges overhang the matrix. Zeros there add nothing to a sum.
template <typename T>
__device__ T element_or_zero(const T* matrix, size_t rows, size_t columns, size_t row,
                             size_t column) {
  return row < rows && column < columns ? matrix[row * columns + column] : T{0};
}

}  // namespace matmul
