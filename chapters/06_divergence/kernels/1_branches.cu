// Rung 1: a branch for each kind. What it costs depends on how the kinds lie in the data.
#include "polynomial.cuh"

namespace divergence {

__global__ void branches_kernel(Items items, float* results) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= items.count) return;
  results[index] = evaluate_by_branching(items.coefficients, items.kinds[index],
                                         items.lengths[index], items.x[index]);
}

void branches(Items items, float* results) {
  if (items.count == 0) return;  // a grid of no blocks is an error
  branches_kernel<<<workbook::blocks_for(items.count, block_size), block_size>>>(items, results);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace divergence
