// Dense layer (solution)
//
// Eight more halves a row shift each row of the weights by four banks and keep it 16-byte aligned.
// With the loops exchanged, one fragment of the inputs serves four sums.
#include <cuda_fp16.h>
#include <mma.h>

#include "workbook/check.h"

[[maybe_unused]] constexpr int width = 64;  // unused where the #if below leaves the kernel empty

// A block of four warps takes 64 rows, 16 to a warp.
__global__ void layer_kernel(const __half* inputs, const __half* weights, float* outputs) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700  // older cards have no tensor cores
  using namespace nvcuda::wmma;
  constexpr int pitch = width + 8;
  __shared__ __align__(32) __half tile[width][pitch];
  for (unsigned index = threadIdx.x; index < width * width; index += blockDim.x) {
    tile[index / width][index % width] = weights[index];
  }
  __syncthreads();

  const size_t row = size_t{blockIdx.x} * 64 + threadIdx.x / 32 * 16;
  fragment<matrix_a, 16, 16, 16, __half, row_major> from_inputs;
  fragment<matrix_b, 16, 16, 16, __half, row_major> from_weights;
  fragment<accumulator, 16, 16, 16, float> sums[width / 16];
  for (auto& each : sums) fill_fragment(each, 0.0f);
  for (int depth = 0; depth < width; depth += 16) {
    load_matrix_sync(from_inputs, inputs + row * width + depth, width);
    for (int column = 0; column < width; column += 16) {
      load_matrix_sync(from_weights, &tile[depth][column], pitch);
      mma_sync(sums[column / 16], from_inputs, from_weights, sums[column / 16]);
    }
  }
  for (int column = 0; column < width; column += 16) {
    store_matrix_sync(outputs + row * width + column, sums[column / 16], width, mem_row_major);
  }
#endif
}

void dense_layer(const __half* inputs, const __half* weights, float* outputs, int rows) {
  layer_kernel<<<rows / 64, 128>>>(inputs, weights, outputs);
  CUDA_CHECK(cudaGetLastError());
}
