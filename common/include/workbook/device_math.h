/// \file
/// Arithmetic whose best form depends on the card. For .cu files only.
///
/// `__CUDA_ARCH__` is the compute capability being compiled for, times 100. The emulator leaves it
/// undefined, so it takes the `#else` branches.
#pragma once

#include <cuda_runtime.h>

namespace workbook {

/// 1 / sqrt(x) in one instruction, good to 22 bits. rsqrtf() spends three more instructions on
/// making denormal numbers (those below 1e-38) work; here they count as 0.
__device__ inline float rough_rsqrt(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return rsqrtf(x);
#endif
}

/// The first 20 or so bits of 1 / sqrt(x), in one instruction. The caller refines them.
__device__ inline double rough_rsqrt(double x) {
#ifdef __CUDA_ARCH__
  double result;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(result) : "d"(x));
  return result;
#else
  // As rough as a GPU's, so that a caller who forgets to refine it fails here too.
  return (1 - 1e-6) * rsqrt(x);
#endif
}

/// atomicAdd(), under a name that also takes doubles on every card.
__device__ inline void atomic_add(float* total, float value) { atomicAdd(total, value); }

/// Cards before compute capability 6.0 cannot add doubles atomically. There, swap the sum in only
/// if the total is still the one that it was computed from, and try again if not.
__device__ inline void atomic_add(double* total, double value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
  auto* bits = reinterpret_cast<unsigned long long*>(total);
  unsigned long long found = *bits;
  unsigned long long assumed;
  do {
    assumed = found;
    found = atomicCAS(bits, assumed, __double_as_longlong(__longlong_as_double(assumed) + value));
  } while (found != assumed);
#else
  atomicAdd(total, value);
#endif
}

}  // namespace workbook
