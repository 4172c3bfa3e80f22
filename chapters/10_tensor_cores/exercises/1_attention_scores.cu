// Attention scores (write it)
//
// A language model compares every query with every key. Using tensor cores, compute
//
//     scores[i][j] = scale * (row i of queries . row j of keys)
//
// `queries` is m x k, `keys` is n x k and `scores` is m x n, all row-major and on the device. m, n
// and k are positive multiples of 16. Do not make a transposed copy of `keys`.
//
// Check: python3 scripts/workbook.py check 10/attention_scores
// Stuck: python3 scripts/workbook.py hint 10/attention_scores
#include <cuda_fp16.h>
#include <mma.h>

#include "workbook/check.h"

// One warp, which is the whole block, computes a 16 x 16 tile of the scores.
__global__ void scores_kernel(const __half* queries, const __half* keys, float scale, float* scores,
                              int n, int k) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700  // older cards have no tensor cores
  using namespace nvcuda::wmma;
  // TODO: multiply along k, scale the sums and store them.
#endif
}

void attention_scores(const __half* queries, const __half* keys, float scale, float* scores, int m,
                      int n, int k) {
  scores_kernel<<<dim3(n / 16, m / 16), 32>>>(queries, keys, scale, scores, n, k);
  CUDA_CHECK(cudaGetLastError());
}
