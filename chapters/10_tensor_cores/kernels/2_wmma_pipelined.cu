// Rung 2: feed the tensor cores. Rung 1 spends its time waiting for global memory. Here a block
// shares its tiles of A and B, and copies the next pair while it multiplies the current one.
#include <cuda_pipeline.h>

#include "kernels/warp_tile.cuh"
#include "workbook/check.h"

namespace tensor_cores {
namespace {

using namespace warp_tile;

constexpr int threads = warps * warp_size;

// The block starts copying rows x columns elements from `corner`, 16 bytes a thread at a time.
template <int rows, int columns, typename Number>
__device__ void start_copy(Number (*tile)[columns + padding], const Number* corner,
                           std::size_t matrix_columns) {
  constexpr int piece = 16 / sizeof(Number);
  constexpr int pieces_in_row = columns / piece;
#pragma unroll
  for (unsigned first = 0; first < rows * pieces_in_row; first += threads) {
    const unsigned row = (first + threadIdx.x) / pieces_in_row;
    const unsigned column = (first + threadIdx.x) % pieces_in_row * piece;
    __pipeline_memcpy_async(&tile[row][column], corner + row * matrix_columns + column, 16);
  }
}

template <typename Number>
__global__ void __launch_bounds__(threads)
    wmma_pipelined_kernel(const Number* a, const Number* b, Number* c, Shape shape) {
#if WMMA_FORMATS > 0
  if constexpr (wmma_accepts<Number>) {
    __shared__ Stage<Number> stages[2];
    __shared__ Scratch scratch[warps];

    const Corner block = corner_by_rows(blockIdx.x, shape, block_edge, block_edge);
    const auto start_step = [&](int step) {
      const int depth = step * block_depth;
      Stage<Number>& stage = stages[step % 2];
      start_copy<block_edge, block_depth>(stage.a, a + elements(block.row, shape.k) + depth,
                                          shape.k);
      start_copy<block_depth, block_edge>(stage.b, b + elements(depth, shape.n) + block.column,
                                          shape.n);
      __pipeline_commit();
    };

    Sums sums;
    const int steps = shape.k / block_depth;
    start_step(0);
    for (int step = 0; step < steps; ++step) {
      __pipeline_wait_prior(0);  // this thread's share of the stage has arrived
      // One barrier does two jobs: everyone's share has arrived, and everyone has finished with the
      // other stage, which is about to be overwritten.
      __syncthreads();
      if (step + 1 < steps) start_step(step + 1);
      sums.add_product(stages[step % 2]);
    }
    sums.store(scratch[threadIdx.x / warp_size], c, shape, block);
  }
#endif
}

}  // namespace

template <typename Number>
void multiply_wmma_pipelined(const Number* a, const Number* b, Number* c, Shape shape) {
  wmma_pipelined_kernel<<<count_tiles(shape, block_edge, block_edge), threads>>>(a, b, c, shape);
  CUDA_CHECK(cudaGetLastError());
}

template void multiply_wmma_pipelined(const float16*, const float16*, float16*, Shape);
template void multiply_wmma_pipelined(const bfloat16*, const bfloat16*, bfloat16*, Shape);

}  // namespace tensor_cores
