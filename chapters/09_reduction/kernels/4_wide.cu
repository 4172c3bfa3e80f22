// Rung 4: cooperate less. Each thread first adds many values on its own, which needs no shuffle,
// barrier or atomic, and keeps several 16-byte loads in flight. Memory is then the only limit.
#include <cstdint>

#include "block_sum.cuh"
#include "reduction.h"
#include "workbook/launch.h"

namespace reduction {
namespace {

constexpr unsigned block_size = 512;
constexpr unsigned loads_in_flight = 4;
constexpr unsigned chunk = block_size * loads_in_flight;  // the float4s a block takes at a time
// More would save little, and short jobs share out more evenly among the SMs.
constexpr std::size_t chunks_per_block = 2;

// A float4 must lie at a multiple of 16 bytes. So the array is cut into a head of up to 3 floats,
// a body of float4s, and a tail of up to 3 floats.
__global__ void add_wide(const float* head, unsigned head_count, const float4* body,
                         std::size_t body_count, const float* tail, unsigned tail_count,
                         float* total) {
  float sum = 0;
  const std::size_t stride = std::size_t{gridDim.x} * chunk;
  for (std::size_t first = std::size_t{blockIdx.x} * chunk + threadIdx.x; first < body_count;
       first += stride) {
    // Ask for everything before using anything: a thread waits only when it needs a value.
    float4 loaded[loads_in_flight];
#pragma unroll
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      const std::size_t index = first + std::size_t{i} * block_size;
      loaded[i] = index < body_count ? body[index] : make_float4(0, 0, 0, 0);
    }
#pragma unroll
    for (const float4& four : loaded) sum += (four.x + four.y) + (four.z + four.w);
  }
  if (blockIdx.x == 0) {
    if (threadIdx.x < head_count) sum += head[threadIdx.x];
    if (threadIdx.x < tail_count) sum += tail[threadIdx.x];
  }

  sum = block_sum<block_size>(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

}  // namespace

void sum_wide(const float* values, std::size_t count, float* total) {
  CUDA_CHECK(cudaMemsetAsync(total, 0, sizeof(float)));
  if (count == 0) return;
  const std::size_t floats_past_boundary = reinterpret_cast<std::uintptr_t>(values) % 16 / 4;
  const std::size_t to_boundary = (4 - floats_past_boundary) % 4;
  const auto head_count = static_cast<unsigned>(count < to_boundary ? count : to_boundary);
  const std::size_t body_count = (count - head_count) / 4;
  const auto tail_count = static_cast<unsigned>((count - head_count) % 4);

  const unsigned blocks = workbook::blocks_for(count, chunks_per_block * chunk * 4);
  add_wide<<<blocks, block_size>>>(values, head_count,
                                   reinterpret_cast<const float4*>(values + head_count), body_count,
                                   values + (count - tail_count), tail_count, total);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace reduction
