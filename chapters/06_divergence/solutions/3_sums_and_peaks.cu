// Sums and peaks: a solution
//
// The two loops load the same things and differ by one cheap instruction. So every lane computes
// both answers in one loop, and picks at the end. Regrouping passes too: let one warp take 32 even
// columns and the next 32 odd ones. That costs twice the sectors, but it still works when the paths
// are long.
#include <cuda_runtime.h>

#include "workbook/check.h"

constexpr int rows = 16;

__global__ void sums_and_peaks_kernel(const float* table, float* out, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  float sum = table[column];
  float peak = sum;  // not 0: every number of the column may be negative
  for (int row = 1; row < rows; ++row) {
    const float value = table[row * columns + column];
    sum += value;
    peak = fmaxf(peak, value);
  }
  out[column] = column % 2 == 0 ? sum : peak;
}

void sums_and_peaks(const float* table, float* out, int columns) {
  if (columns == 0) return;
  sums_and_peaks_kernel<<<(columns + 255) / 256, 256>>>(table, out, columns);
  CUDA_CHECK(cudaGetLastError());
}
