// Long sums (solution)
//
// The rows of B are n apart, not k; square matrices hide the difference. And sums kept as __half
// are rounded to 11 bits at every step: keep them as floats and round once.
#include <cuda_fp16.h>
#include <mma.h>

#include "workbook/check.h"

__global__ void product_kernel(const __half* a, const __half* b, __half* c, int n, int k) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700  // older cards have no tensor cores
  using namespace nvcuda::wmma;
  const size_t row = blockIdx.y * 16;
  const size_t column = blockIdx.x * 16;

  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0.0f);
  for (size_t depth = 0; depth < size_t(k); depth += 16) {
    fragment<matrix_a, 16, 16, 16, __half, row_major> from_a;
    fragment<matrix_b, 16, 16, 16, __half, row_major> from_b;
    load_matrix_sync(from_a, a + row * k + depth, k);
    load_matrix_sync(from_b, b + depth * n + column, n);
    mma_sync(sums, from_a, from_b, sums);
  }

  // A fragment of floats can only be stored as floats, so it takes a detour to be rounded.
  __shared__ __align__(32) float tile[16][16];
  store_matrix_sync(&tile[0][0], sums, 16, mem_row_major);
  __syncwarp();  // each lane reads what other lanes stored
  for (unsigned index = threadIdx.x; index < 16 * 16; index += 32) {
    c[(row + index / 16) * n + column + index % 16] = __float2half(tile[index / 16][index % 16]);
  }
#endif
}

void long_sums(const __half* a, const __half* b, __half* c, int m, int n, int k) {
  product_kernel<<<dim3(n / 16, m / 16), 32>>>(a, b, c, n, k);
  CUDA_CHECK(cudaGetLastError());
}
