// The largest value: a solution
//
// Any operation for which the grouping does not matter reduces like a sum. Only two things change:
// the operation, and the value that leaves it unchanged (INT_MIN for max, as 0 is for +).
#include <cuda_runtime.h>

#include <climits>
#include <cstddef>

#include "workbook/check.h"

constexpr unsigned block_size = 256;

__global__ void start_from(int value, int* result) { *result = value; }

__global__ void find_largest(const int* values, std::size_t count, int* result) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  // Spare threads stay, because the shuffles name all 32 lanes.
  int best = index < count ? values[index] : INT_MIN;
  for (int distance = 16; distance > 0; distance /= 2) {
    best = max(best, __shfl_down_sync(0xffffffff, best, distance));
  }
  if (threadIdx.x % 32 == 0) atomicMax(result, best);
}

void largest(const int* values, std::size_t count, int* result) {
  start_from<<<1, 1>>>(INT_MIN, result);
  CUDA_CHECK(cudaGetLastError());
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>((count + block_size - 1) / block_size);
  find_largest<<<blocks, block_size>>>(values, count, result);
  CUDA_CHECK(cudaGetLastError());
}
