// The way out for a warp's 16 x 256 results: registers, shared memory, then the TMA, one strip of
// 64 columns at a time. There is room for two strips, so one is written while the other leaves.
#pragma once

#include <cstring>

#include "kernels/hopper/block_tile.cuh"

namespace tensor_cores::hopper {

// A thread's sums as bfloat16, two to a register.
struct Rounded {
  unsigned pairs[sums_per_thread / 2];
};

__device__ inline Rounded round_sums(const Sums& sums) {
  Rounded rounded;
#pragma unroll
  for (int pair = 0; pair < sums_per_thread / 2; ++pair) {
    const __nv_bfloat162 both = __floats2bfloat162_rn(sums[2 * pair], sums[2 * pair + 1]);
    memcpy(&rounded.pairs[pair], &both, sizeof(both));
  }
  return rounded;
}

// The warp stores 16 x 16 results that it holds in wgmma's layout. Lanes 0 to 15 say where the left
// half of each row goes, and lanes 16 to 31 the right half.
__device__ inline void store_matrix(void* half_row, const unsigned* pairs) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                   shared_address(half_row)),
               "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
               : "memory");
}

// Each warp has its own, so no warp ever waits for another.
struct alignas(1024) Outbox {
  bfloat16 boxes[2][warp_rows][strip_columns];

  __device__ void send_strip(const Rounded& results, int strip, const TensorMap& c, Corner tile,
                             int warp) {
    auto& box = boxes[strip % 2];
    const int lane = lane_index();
    if (lane == 0) wait_for_stores<1>();  // the strip before last has left this box
    __syncwarp();

    const int row = lane % warp_rows;
#pragma unroll
    for (int square = 0; square < strip_columns / 16; ++square) {
      const int piece = 2 * square + lane / warp_rows;
      const int swizzled = piece ^ (row % 8);
      store_matrix(&box[row][8 * swizzled], &results.pairs[16 * strip + 4 * square]);
    }
    publish_to_tma();
    __syncwarp();
    if (lane == 0) {
      store_box(c, tile.row + warp * warp_rows, tile.column + strip * strip_columns, box);
    }
  }

  __device__ void send(const Rounded& results, const TensorMap& c, Corner tile, int warp) {
#pragma unroll
    for (int strip = 0; strip < strips; ++strip) send_strip(results, strip, c, tile, warp);
  }

  // A block's shared memory goes to another block when it ends, so the TMA must have read it.
  __device__ static void wait_until_sent() {
    if (lane_index() == 0) wait_for_stores<0>();
  }
};

}  // namespace tensor_cores::hopper
