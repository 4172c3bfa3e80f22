// Rung 3: padded rows, so that each starts at a round address whatever the number of columns.
#include "matrix_add.h"
#include "workbook/check.h"

namespace matrix_add {

__global__ void pitched_kernel(PitchedPointer a, PitchedPointer b, PitchedPointer c, Shape shape) {
  const std::size_t column = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t first_row = std::size_t{blockIdx.y} * blockDim.y + threadIdx.y;
  const std::size_t rows_in_grid = std::size_t{gridDim.y} * blockDim.y;
  if (column >= shape.columns) return;
  for (std::size_t row = first_row; row < shape.rows; row += rows_in_grid) {
    // row() multiplies by the pitch, not by the number of columns.
    c.row(row)[column] = a.row(row)[column] + b.row(row)[column];
  }
}

Geometry add_pitched(PitchedPointer a, PitchedPointer b, PitchedPointer c, Shape shape) {
  const Geometry geometry = cover(shape.rows, shape.columns, dim3(16, 16));
  pitched_kernel<<<geometry.grid, geometry.block>>>(a, b, c, shape);
  CUDA_CHECK(cudaGetLastError());
  return geometry;
}

}  // namespace matrix_add
