// Ragged rows: a solution
//
// Give each row a whole warp. All its lanes then have the same row, and so loop the same number of
// times, give or take one. They also touch neighbouring values, which coalesces.
#include <cuda_runtime.h>

#include "workbook/check.h"

constexpr int rows_per_block = 8;

__global__ void scale_rows_kernel(float* values, const int* starts, const float* factors,
                                  int rows) {
  const int lane = threadIdx.x % 32;
  const int row = blockIdx.x * rows_per_block + threadIdx.x / 32;
  if (row >= rows) return;
  const int end = starts[row + 1];
  const float factor = factors[row];
  for (int i = starts[row] + lane; i < end; i += 32) values[i] *= factor;
}

void scale_rows(float* values, const int* starts, const float* factors, int rows) {
  if (rows == 0) return;
  const int blocks = (rows + rows_per_block - 1) / rows_per_block;
  scale_rows_kernel<<<blocks, 32 * rows_per_block>>>(values, starts, factors, rows);
  CUDA_CHECK(cudaGetLastError());
}
