// Moving four floats with one instruction. The address must be a multiple of 16 bytes.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace matmul {

// Whether every row of the matrix starts at a multiple of 16 bytes.
__host__ __device__ inline bool rows_are_aligned(const float* matrix, std::size_t columns) {
  return reinterpret_cast<std::uintptr_t>(matrix) % sizeof(float4) == 0 && columns % 4 == 0;
}

__device__ __forceinline__ void load_four(float* registers, const float* memory) {
  const float4 four = *reinterpret_cast<const float4*>(memory);
  registers[0] = four.x;
  registers[1] = four.y;
  registers[2] = four.z;
  registers[3] = four.w;
}

// A 16-byte store takes four registers in a row. Adding zero makes copies for it, which leaves the
// compiler free to keep the sums wherever the multiply-adds read them fastest. __stcs is a store
// which tells the cache that the data will not be wanted again.
__device__ __forceinline__ void store_four(float* memory, const float* sums) {
  __stcs(reinterpret_cast<float4*>(memory),
         make_float4(sums[0] + 0.0f, sums[1] + 0.0f, sums[2] + 0.0f, sums[3] + 0.0f));
}

}  // namespace matmul
