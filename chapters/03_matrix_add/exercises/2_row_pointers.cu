// Row pointers (find the bug)
//
// A matrix here is an int**: a table of pointers, one to each row, and the rows may lie anywhere.
// negate_matrix should set result[row][column] = -matrix[row][column]. It follows a tutorial that
// has been copied many times, and like the tutorial it gets both of its copies wrong.
//
// rows and columns are at least 1.
//
// Check: python3 scripts/workbook.py check 3/row_pointers
// Stuck: python3 scripts/workbook.py hint 3/row_pointers
#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

#include "workbook/check.h"

__global__ void negate(int** table, unsigned rows, unsigned columns) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) table[row][column] = -table[row][column];
}

// Both tables, and all their rows, are in host memory.
void negate_matrix(const int* const* matrix, int** result, unsigned rows, unsigned columns) {
  const std::size_t row_bytes = columns * sizeof(int);
  std::vector<int*> device_rows(rows);
  for (int*& row : device_rows) CUDA_CHECK(cudaMalloc(&row, row_bytes));

  int** device_table = nullptr;
  const std::size_t table_bytes = rows * sizeof(int*);
  CUDA_CHECK(cudaMalloc(&device_table, table_bytes));
  CUDA_CHECK(cudaMemcpy(device_table, device_rows.data(), table_bytes, cudaMemcpyHostToDevice));

  // TODO: what does each of the next two copies really move?
  CUDA_CHECK(cudaMemcpy(device_rows[0], matrix[0], row_bytes, cudaMemcpyHostToDevice));

  const dim3 block(16, 16);
  const dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  negate<<<grid, block>>>(device_table, rows, columns);
  CUDA_CHECK(cudaGetLastError());

  CUDA_CHECK(cudaMemcpy(result[0], device_table, row_bytes, cudaMemcpyDeviceToHost));

  CUDA_CHECK(cudaFree(device_table));
  for (int* row : device_rows) CUDA_CHECK(cudaFree(row));
}
