// Matrix times vector: a solution
//
// One thread computes one element of y, as one thread of the naive rung computes one of C.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

constexpr unsigned block_size = 128;

__global__ void multiply_rows(const float* matrix, const float* x, float* y, std::size_t rows,
                              std::size_t columns) {
  const std::size_t row = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  // The sum grows in a register. Adding to y[row] would start from the junk that is there.
  float sum = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    // Rows lie `columns` elements apart.
    sum += matrix[row * columns + column] * x[column];
  }
  y[row] = sum;
}

void matrix_vector(const float* matrix, const float* x, float* y, std::size_t rows,
                   std::size_t columns) {
  if (rows == 0) return;  // a grid of no blocks is an error
  const auto blocks = static_cast<unsigned>((rows + block_size - 1) / block_size);
  multiply_rows<<<blocks, block_size>>>(matrix, x, y, rows, columns);
  CUDA_CHECK(cudaGetLastError());
}
