// Row pointers: cudaMemcpy moves one run of bytes and follows no pointer, so rows that lie apart
// take one copy each, in both directions.
#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

#include "workbook/check.h"

__global__ void negate(int** table, unsigned rows, unsigned columns) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) table[row][column] = -table[row][column];
}

void negate_matrix(const int* const* matrix, int** result, unsigned rows, unsigned columns) {
  // device_rows is a host array of device addresses. The first bug was to fill only its first row.
  const std::size_t row_bytes = columns * sizeof(int);
  std::vector<int*> device_rows(rows);
  for (unsigned row = 0; row < rows; ++row) {
    CUDA_CHECK(cudaMalloc(&device_rows[row], row_bytes));
    CUDA_CHECK(cudaMemcpy(device_rows[row], matrix[row], row_bytes, cudaMemcpyHostToDevice));
  }

  // The kernel cannot read a host array, so it gets the same addresses in device memory.
  int** device_table = nullptr;
  const std::size_t table_bytes = rows * sizeof(int*);
  CUDA_CHECK(cudaMalloc(&device_table, table_bytes));
  CUDA_CHECK(cudaMemcpy(device_table, device_rows.data(), table_bytes, cudaMemcpyHostToDevice));

  const dim3 block(16, 16);
  const dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  negate<<<grid, block>>>(device_table, rows, columns);
  CUDA_CHECK(cudaGetLastError());

  // The second bug was to download device_table, which holds addresses and no numbers. Nor can the
  // host look up device_table[row]: it uses its own copy of the addresses.
  for (unsigned row = 0; row < rows; ++row) {
    CUDA_CHECK(cudaMemcpy(result[row], device_rows[row], row_bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_rows[row]));
  }
  CUDA_CHECK(cudaFree(device_table));
}
