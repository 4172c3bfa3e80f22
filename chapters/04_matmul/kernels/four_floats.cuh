// Moving four floats with one instruction. The address must be a multiple of 16 bytes.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace matmul {

// Whether every row of the matrix starts at a multiple of 16 bytes.
inline bool rows_are_aligned(const float* matrix, std::size_t columns) {
  return reinterpret_cast<std::uintptr_t>(matrix) % sizeof(float4) == 0 && columns % 4 == 0;
}

__device__ __forceinline__ void load_four(float* registers, const float* memory) {
  const float4 four = *reinterpret_cast<const float4*>(memory);
  registers[0] = four.x;
  registers[1] = four.y;
  registers[2] = four.z;
  registers[3] = four.w;
}

}  // namespace matmul
