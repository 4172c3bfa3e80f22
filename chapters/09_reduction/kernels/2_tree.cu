// Rung 2: a block adds its 1024 values in pairs, then the pairs in pairs, and so on: 10 levels of a
// tree. Only the block's sum goes to the total.
#include "reduction.h"
#include "workbook/launch.h"

namespace reduction {
namespace {

constexpr unsigned block_size = 1024;  // a power of two, or halving would drop a value

__global__ void add_by_tree(const float* values, std::size_t count, float* total) {
  __shared__ float sums[block_size];
  const unsigned thread = threadIdx.x;
  const std::size_t index = std::size_t{blockIdx.x} * block_size + thread;
  sums[thread] = index < count ? values[index] : 0.0f;  // spare threads bring a zero
  __syncthreads();

  // Folding the upper half onto the lower keeps the busy threads together: whole warps fall idle,
  // and those that work read neighbouring banks.
  for (unsigned half = block_size / 2; half > 0; half /= 2) {
    if (thread < half) sums[thread] += sums[thread + half];
    __syncthreads();  // outside the `if`: the next level reads what this one wrote
  }
  if (thread == 0) atomicAdd(total, sums[0]);
}

}  // namespace

void sum_tree(const float* values, std::size_t count, float* total) {
  CUDA_CHECK(cudaMemsetAsync(total, 0, sizeof(float)));
  if (count == 0) return;
  add_by_tree<<<workbook::blocks_for(count, block_size), block_size>>>(values, count, total);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace reduction
