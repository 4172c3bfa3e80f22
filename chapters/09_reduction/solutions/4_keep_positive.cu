// Keep the positive values: a solution
//
// A kept value's place is the number of kept values before it: a scan of ones and zeros.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

constexpr unsigned block_size = 256;

__global__ void compact(const int* values, unsigned count, int* kept, int* kept_count) {
  __shared__ int kept_so_far[block_size];
  const unsigned thread = threadIdx.x;
  const int value = thread < count ? values[thread] : 0;
  kept_so_far[thread] = value > 0 ? 1 : 0;
  __syncthreads();

  for (unsigned distance = 1; distance < block_size; distance *= 2) {
    const int earlier = thread >= distance ? kept_so_far[thread - distance] : 0;
    __syncthreads();  // all have read the old counts
    kept_so_far[thread] += earlier;
    __syncthreads();  // all have written the new ones
  }

  // The count includes this thread's own value, hence the - 1.
  if (value > 0) kept[kept_so_far[thread] - 1] = value;
  if (thread == block_size - 1) *kept_count = kept_so_far[thread];
}

void keep_positive(const int* values, unsigned count, int* kept, int* kept_count) {
  compact<<<1, block_size>>>(values, count, kept, kept_count);
  CUDA_CHECK(cudaGetLastError());
}
