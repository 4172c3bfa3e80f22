// A sum that gives the same bits on every run. Atomics add in whatever order the blocks finish, and
// the order changes the rounding. Here each block stores its sum, and a second launch adds those
// up. The end of a kernel is the barrier between blocks that __syncthreads() cannot be.
#include "block_sum.cuh"
#include "reduction.h"
#include "workbook/launch.h"

namespace reduction {
namespace {

constexpr unsigned block_size = 256;

__global__ void sum_for_each_block(const float* values, std::size_t count, float* sums) {
  float sum = 0;
  const std::size_t stride = std::size_t{gridDim.x} * block_size;
  for (std::size_t index = std::size_t{blockIdx.x} * block_size + threadIdx.x; index < count;
       index += stride) {
    sum += values[index];
  }
  sum = block_sum<block_size>(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

}  // namespace

void sum_repeatable(const float* values, std::size_t count, float* partial_sums, float* total) {
  // The grid fixes the order of the additions, so it must not depend on the card.
  const unsigned wanted = workbook::blocks_for(count, block_size);
  const unsigned blocks = wanted < repeatable_blocks ? wanted : repeatable_blocks;
  if (blocks > 0) sum_for_each_block<<<blocks, block_size>>>(values, count, partial_sums);
  sum_for_each_block<<<1, block_size>>>(partial_sums, blocks, total);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace reduction
