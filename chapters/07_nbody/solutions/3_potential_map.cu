// A map of the potential: a solution
//
// A tile in shared memory would only trade global loads for shared ones. To load less, one load
// must serve several interactions, so each thread holds four probes in registers: 2 / 4 loads for
// each.
#include <cuda_runtime.h>

#include "workbook/check.h"

constexpr int block_size = 128;
constexpr int held = 4;

__global__ void map_kernel(const float* places, const float* masses, int mass_count,
                           const float* probes, float* potentials, int probe_count) {
  // A thread's probes lie a block apart, so that a warp's loads and stores coalesce.
  const int first = blockIdx.x * block_size * held + threadIdx.x;
  float mine[held];
  float sums[held];
#pragma unroll
  for (int k = 0; k < held; ++k) {
    const int index = first + k * block_size;
    mine[k] = index < probe_count ? probes[index] : 0;
    sums[k] = 0;
  }

  for (int j = 0; j < mass_count; ++j) {
    const float place = places[j];  // loaded once, outside the loop over the probes
    const float mass = masses[j];
#pragma unroll
    for (int k = 0; k < held; ++k) {
      const float along = place - mine[k];
      sums[k] -= mass * rsqrtf(along * along + 1);
    }
  }

#pragma unroll
  for (int k = 0; k < held; ++k) {
    const int index = first + k * block_size;
    if (index < probe_count) potentials[index] = sums[k];
  }
}

void potential_map(const float* places, const float* masses, int mass_count, const float* probes,
                   float* potentials, int probe_count) {
  if (probe_count == 0) return;
  const int blocks = (probe_count + block_size * held - 1) / (block_size * held);
  map_kernel<<<blocks, block_size>>>(places, masses, mass_count, probes, potentials, probe_count);
  CUDA_CHECK(cudaGetLastError());
}
