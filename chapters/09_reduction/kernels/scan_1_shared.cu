// A scan gives every running total: {3, 1, 4, 1} becomes {3, 4, 8, 9}. It looks serial, but if each
// element adds the one 1 to its left, then 2, then 4 and so on, 256 elements are done in 8 steps.
#include "reduction.h"
#include "workbook/launch.h"

namespace reduction {
namespace {

__global__ void scan_by_doubling(const int* values, std::size_t count, int* totals) {
  __shared__ int running[segment_size];
  const unsigned thread = threadIdx.x;
  const std::size_t index = std::size_t{blockIdx.x} * segment_size + thread;
  running[thread] = index < count ? values[index] : 0;
  __syncthreads();

  for (unsigned distance = 1; distance < segment_size; distance *= 2) {
    // Unlike in the tree, an element is both read and written in one step. Hence two barriers.
    const int left = thread >= distance ? running[thread - distance] : 0;
    __syncthreads();  // all have read the old values
    running[thread] += left;
    __syncthreads();  // all have written the new ones
  }
  if (index < count) totals[index] = running[thread];
}

}  // namespace

void scan_shared(const int* values, std::size_t count, int* totals) {
  if (count == 0) return;
  scan_by_doubling<<<workbook::blocks_for(count, segment_size), segment_size>>>(values, count,
                                                                                totals);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace reduction
