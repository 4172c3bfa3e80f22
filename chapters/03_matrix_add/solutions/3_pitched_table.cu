// A pitched table: find the row in bytes, then the column in elements.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void multiply(const int* left, const int* top, int* table, std::size_t pitch,
                         unsigned rows, unsigned columns) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns) return;

  // Adding to an int* would step in ints, four times too far. A char* steps in bytes.
  int* row_start = reinterpret_cast<int*>(reinterpret_cast<char*>(table) + row * pitch);
  row_start[column] = left[row] * top[column];
}

void fill_table(const int* left, const int* top, int* table, std::size_t pitch, unsigned rows,
                unsigned columns) {
  // The grid covers the columns in use. The padding needs no threads.
  const dim3 block(32, 8);
  const dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  multiply<<<grid, block>>>(left, top, table, pitch, rows, columns);
  CUDA_CHECK(cudaGetLastError());
}
