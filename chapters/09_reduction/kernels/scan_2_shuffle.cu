// Each warp scans its 32 values by shuffle, then adds the totals of the warps before it.
#include "block_sum.cuh"
#include "reduction.h"
#include "workbook/launch.h"

namespace reduction {
namespace {

__device__ int warp_scan(int value, unsigned lane) {
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    // Every lane must shuffle, even one that has nobody so far to its left.
    const int left = __shfl_up_sync(all_lanes, value, distance);
    if (lane >= distance) value += left;
  }
  return value;
}

__global__ void scan_by_warps(const int* values, std::size_t count, int* totals) {
  __shared__ int warp_totals[segment_size / warp_size];
  const unsigned warp = threadIdx.x / warp_size;
  const unsigned lane = threadIdx.x % warp_size;
  const std::size_t index = std::size_t{blockIdx.x} * segment_size + threadIdx.x;

  int running = warp_scan(index < count ? values[index] : 0, lane);
  if (lane == warp_size - 1) warp_totals[warp] = running;
  __syncthreads();

  for (unsigned earlier = 0; earlier < warp; ++earlier) running += warp_totals[earlier];
  if (index < count) totals[index] = running;
}

}  // namespace

void scan_shuffle(const int* values, std::size_t count, int* totals) {
  if (count == 0) return;
  scan_by_warps<<<workbook::blocks_for(count, segment_size), segment_size>>>(values, count, totals);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace reduction
