// Rung 3: let the TMA do the copying. The arithmetic is rung 2's, but where 128 threads worked out
// addresses for 1024 small copies a step, one thread now asks for two boxes.
#include "kernels/hopper/tma.cuh"
#include "kernels/warp_tile.cuh"
#include "workbook/check.h"

namespace tensor_cores {
namespace {

using namespace hopper;
using namespace warp_tile;

constexpr int threads = warps * warp_size;

// __grid_constant__ lets a kernel take a parameter's address without making a copy for each thread.
__global__ void __launch_bounds__(threads)
    tma_kernel(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
               bfloat16* c, Shape shape) {
  __shared__ Stage<bfloat16> stages[2];
  __shared__ Scratch scratch[warps];
  __shared__ Barrier full[2];

  const Corner block = corner_by_rows(blockIdx.x, shape, block_edge, block_edge);
  const int steps = divide_up(shape.k, block_depth);  // past the edge the TMA supplies zeros
  const auto start_step = [&](int step) {
    if (threadIdx.x != 0 || step >= steps) return;
    Stage<bfloat16>& stage = stages[step % 2];
    full[step % 2].arrive_and_expect(sizeof(stage));
    load_box(stage.a, a, block.row, step * block_depth, full[step % 2]);
    load_box(stage.b, b, step * block_depth, block.column, full[step % 2]);
  };

  if (threadIdx.x == 0) {
    for (Barrier& barrier : full) barrier.initialize(1);
  }
  __syncthreads();

  Sums sums;
  start_step(0);
  start_step(1);
  for (int step = 0; step < steps; ++step) {
    full[step % 2].wait(step / 2);  // each barrier serves every second step
    sums.add_product(stages[step % 2]);
    __syncthreads();  // everyone has finished with the stage, so it may be overwritten
    start_step(step + 2);
  }
  sums.store(scratch[threadIdx.x / warp_size], c, shape, block);
}

}  // namespace

void multiply_tma(const bfloat16* a, const bfloat16* b, bfloat16* c, Shape shape) {
  // The TMA packs a box's rows tightly. To keep the padding that avoids bank conflicts, the boxes
  // are eight columns wider than the tiles. Nothing reads those columns.
  const TensorMap a_map =
      make_tensor_map(a, shape.m, shape.k, block_edge, a_pitch, CU_TENSOR_MAP_SWIZZLE_NONE);
  const TensorMap b_map =
      make_tensor_map(b, shape.k, shape.n, block_depth, b_pitch, CU_TENSOR_MAP_SWIZZLE_NONE);
  tma_kernel<<<count_tiles(shape, block_edge, block_edge), threads>>>(a_map, b_map, c, shape);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace tensor_cores
