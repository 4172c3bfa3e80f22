// Team scores: a solution
//
// Each block keeps private totals in shared memory and merges them once, at the end.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

constexpr unsigned block_size = 256;
constexpr unsigned team_count = 12;

__global__ void add_points(const int* teams, const int* points, std::size_t count, int* totals) {
  const std::size_t index = std::size_t{blockIdx.x} * block_size + threadIdx.x;
  __shared__ int block_totals[team_count];
  if (threadIdx.x < team_count) block_totals[threadIdx.x] = 0;
  __syncthreads();  // cleared before anyone adds

  // Still atomic: the block's threads share these totals.
  if (index < count) atomicAdd(&block_totals[teams[index]], points[index]);
  __syncthreads();  // complete before anyone reads

  if (threadIdx.x < team_count) atomicAdd(&totals[threadIdx.x], block_totals[threadIdx.x]);
}

void team_scores(const int* teams, const int* points, std::size_t count, int* totals) {
  CUDA_CHECK(cudaMemset(totals, 0, team_count * sizeof(int)));
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>((count + block_size - 1) / block_size);
  add_points<<<blocks, block_size>>>(teams, points, count, totals);
  CUDA_CHECK(cudaGetLastError());
}
