// Scale the rows: x must run along a row.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void scale(float* matrix, const float* factors, unsigned rows, unsigned columns) {
  // A warp is made of threads with consecutive threadIdx.x, and consecutive columns are neighbours
  // in memory. So x is the column, although one says "row, column" and "x, y".
  const std::size_t column = blockIdx.x * blockDim.x + threadIdx.x;
  const std::size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) matrix[row * columns + column] *= factors[row];
}

void scale_rows(float* matrix, const float* factors, unsigned rows, unsigned columns) {
  // The grid must turn with the kernel, or part of a matrix that is not square gets no threads.
  const dim3 block(16, 16);
  const dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  scale<<<grid, block>>>(matrix, factors, rows, columns);
  CUDA_CHECK(cudaGetLastError());
}
