// Rung 3: keep the branches, but hand out the items so that the lanes of a warp agree. That cures
// uneven lengths too, and works however different the paths are.
//
// It has two costs: somebody must sort the items, and a warp no longer reads neighbouring ones.
#include "polynomial.cuh"

namespace divergence {

__global__ void regrouped_kernel(Items items, float* results) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (thread >= items.count) return;
  const std::size_t index = items.order[thread];
  results[index] = evaluate_by_branching(items.coefficients, items.kinds[index],
                                         items.lengths[index], items.x[index]);
}

void regrouped(Items items, float* results) {
  if (items.count == 0) return;  // a grid of no blocks is an error
  regrouped_kernel<<<workbook::blocks_for(items.count, block_size), block_size>>>(items, results);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace divergence
