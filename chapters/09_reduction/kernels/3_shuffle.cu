// Rung 3: warps add in registers (see block_sum.cuh). One barrier is left of the eleven.
#include "block_sum.cuh"
#include "reduction.h"
#include "workbook/launch.h"

namespace reduction {
namespace {

constexpr unsigned block_size = 1024;

__global__ void add_by_shuffle(const float* values, std::size_t count, float* total) {
  const std::size_t index = std::size_t{blockIdx.x} * block_size + threadIdx.x;
  const float sum = block_sum<block_size>(index < count ? values[index] : 0.0f);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

}  // namespace

void sum_shuffle(const float* values, std::size_t count, float* total) {
  CUDA_CHECK(cudaMemsetAsync(total, 0, sizeof(float)));
  if (count == 0) return;
  add_by_shuffle<<<workbook::blocks_for(count, block_size), block_size>>>(values, count, total);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace reduction
