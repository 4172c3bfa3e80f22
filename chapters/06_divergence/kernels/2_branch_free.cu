// Rung 2: turn the branch into an index. The four paths differ only in the numbers that they read,
// so every lane can run the same instructions on an address of its own.
//
// This cannot help with lengths: a warp still loops until its longest item is done.
#include "polynomial.cuh"

namespace divergence {

__global__ void branch_free_kernel(Items items, float* results) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= items.count) return;
  const float* column = items.coefficients + items.kinds[index];
  results[index] = polynomial(column, items.lengths[index], items.x[index]);
}

void branch_free(Items items, float* results) {
  if (items.count == 0) return;  // a grid of no blocks is an error
  branch_free_kernel<<<workbook::blocks_for(items.count, block_size), block_size>>>(items, results);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace divergence
