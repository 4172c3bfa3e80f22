// Sums by shuffle, for rung 3 and those after it.
#pragma once

#include <cuda_runtime.h>

namespace reduction {

constexpr unsigned warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;  // one bit for each lane that takes part

// The same tree as in rung 2, but a lane reads its partner's register directly, and the shuffle
// itself does the waiting. All 32 lanes must call this. Lane 0 gets the sum.
__device__ inline float warp_sum(float value) {
  for (unsigned distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  return value;
}

// All threads of the block must call this, and only once in a kernel. Thread 0 gets the sum.
template <unsigned block_size>
__device__ float block_sum(float value) {
  constexpr unsigned warps = block_size / warp_size;
  __shared__ float warp_sums[warps];
  const unsigned warp = threadIdx.x / warp_size;
  const unsigned lane = threadIdx.x % warp_size;

  value = warp_sum(value);
  if (lane == 0) warp_sums[warp] = value;
  __syncthreads();  // a shuffle cannot reach another warp, so these few go through shared memory
  if (warp == 0) value = warp_sum(lane < warps ? warp_sums[lane] : 0.0f);
  return value;
}

}  // namespace reduction
