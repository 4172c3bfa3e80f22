// Attention scores (solution)
//
// The product wants the keys as columns. Rows of a row-major matrix are the columns of a
// column-major one, so a col_major fragment transposes them for nothing.
#include <cuda_fp16.h>
#include <mma.h>

#include "workbook/check.h"

// One warp, which is the whole block, computes a 16 x 16 tile of the scores.
__global__ void scores_kernel(const __half* queries, const __half* keys, float scale, float* scores,
                              int n, int k) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700  // older cards have no tensor cores
  using namespace nvcuda::wmma;
  const size_t query = blockIdx.y * 16;
  const size_t key = blockIdx.x * 16;

  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0.0f);
  for (int depth = 0; depth < k; depth += 16) {
    fragment<matrix_a, 16, 16, 16, __half, row_major> from_queries;
    fragment<matrix_b, 16, 16, 16, __half, col_major> from_keys;
    load_matrix_sync(from_queries, queries + query * k + depth, k);
    load_matrix_sync(from_keys, keys + key * k + depth, k);
    mma_sync(sums, from_queries, from_keys, sums);
  }
  // We do not know which sums this lane holds, but all get the same treatment.
  for (int index = 0; index < sums.num_elements; ++index) sums.x[index] *= scale;
  store_matrix_sync(scores + query * n + key, sums, n, mem_row_major);
#endif
}

void attention_scores(const __half* queries, const __half* keys, float scale, float* scores, int m,
                      int n, int k) {
  scores_kernel<<<dim3(n / 16, m / 16), 32>>>(queries, keys, scale, scores, n, k);
  CUDA_CHECK(cudaGetLastError());
}
