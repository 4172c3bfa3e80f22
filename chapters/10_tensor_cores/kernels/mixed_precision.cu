// One warp multiplies a 16 x k matrix by a k x 16 one, with a free choice of formats for the inputs
// and for the sums. precision.cpp measures what each choice costs in accuracy.
#include "kernels/wmma_support.cuh"
#include "workbook/check.h"

namespace tensor_cores {
namespace {

template <typename Input, typename Sum>
__global__ void mixed_kernel(const Input* a, const Input* b, Sum* c, int k) {
#if WMMA_FORMATS > 0
  if constexpr (wmma_accepts<Input>) {
    wmma::fragment<wmma::accumulator, 16, 16, 16, Sum> sums;
    wmma::fill_fragment(sums, Sum(0.0f));
    for (int depth = 0; depth < k; depth += fragment_edge) {
      FragmentA<Input> from_a;
      FragmentB<Input> from_b;
      wmma::load_matrix_sync(from_a, a + depth, k);
      wmma::load_matrix_sync(from_b, b + elements(depth, fragment_edge), fragment_edge);
      wmma::mma_sync(sums, from_a, from_b, sums);
    }
    wmma::store_matrix_sync(c, sums, fragment_edge, wmma::mem_row_major);
  }
#endif
}

}  // namespace

template <typename Input, typename Sum>
void multiply_one_fragment(const Input* a, const Input* b, Sum* c, int k) {
  mixed_kernel<<<1, warp_size>>>(a, b, c, k);
  CUDA_CHECK(cudaGetLastError());
}

template void multiply_one_fragment(const float16*, const float16*, float*, int);
template void multiply_one_fragment(const float16*, const float16*, float16*, int);
template void multiply_one_fragment(const bfloat16*, const bfloat16*, float*, int);

}  // namespace tensor_cores
