// Rung 2: one flat array. Arithmetic finds the row, in place of a load from a table.
#include "matrix_add.h"
#include "workbook/check.h"

namespace matrix_add {

__global__ void flat_kernel(const int* a, const int* b, int* c, Shape shape) {
  const std::size_t column = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t first_row = std::size_t{blockIdx.y} * blockDim.y + threadIdx.y;
  const std::size_t rows_in_grid = std::size_t{gridDim.y} * blockDim.y;
  if (column >= shape.columns) return;
  for (std::size_t row = first_row; row < shape.rows; row += rows_in_grid) {
    const std::size_t index = row * shape.columns + column;
    c[index] = a[index] + b[index];
  }
}

Geometry add_flat(const int* a, const int* b, int* c, Shape shape) {
  const Geometry geometry = cover(shape.rows, shape.columns, dim3(16, 16));
  flat_kernel<<<geometry.grid, geometry.block>>>(a, b, c, shape);
  CUDA_CHECK(cudaGetLastError());
  return geometry;
}

}  // namespace matrix_add
