// Hopper's tensor-core instruction, wgmma. Four warps in a row, a warpgroup, issue it together. It
// reads A and B straight from shared memory, and runs while the warps carry on.
#pragma once

#include <cstdint>

#include "kernels/hopper/barrier.cuh"

namespace tensor_cores::hopper {

// One thread's share of a warpgroup's 64 x 256 sums. Warp w holds rows 16 w to 16 w + 15. Of every
// eight columns a lane holds four sums: two neighbours in row lane / 4, from column 2 * (lane % 4),
// and the two that lie eight rows below them.
constexpr int sums_per_thread = 128;
using Sums = float[sums_per_thread];

// A descriptor tells wgmma where an operand lies. Ours are made of strips: rows of 128 bytes, one
// after another, with the 128-byte swizzle. `strip_bytes` leads to the next strip on the right.
__device__ inline std::uint64_t describe(const void* start, unsigned strip_bytes) {
  constexpr std::uint64_t eight_rows_bytes = 8 * 128;
  constexpr std::uint64_t swizzle_128_bytes = 1;
  const std::uint64_t address = shared_address(start) & 0x3FFFF;  // within this block
  // Addresses and distances are given in units of 16 bytes.
  return address / 16 | std::uint64_t{strip_bytes / 16} << 16 | eight_rows_bytes / 16 << 32 |
         swizzle_128_bytes << 62;
}

// The same layout, starting `bytes` further on.
__device__ inline std::uint64_t advance(std::uint64_t descriptor, unsigned bytes) {
  return descriptor + bytes / 16;
}

// Comes before a batch of wgmma: earlier uses of the sums' registers must be over.
__device__ inline void begin_batch() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

__device__ inline void end_batch() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// PTX has no arrays of registers, so all 128 must be named as operands.
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4((i) + 4), SUMS_4((i) + 8), SUMS_4((i) + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16((i) + 16), SUMS_16((i) + 32), SUMS_16((i) + 48)

// Starts sums (64 x 256) = A (64 x 16) * B (16 x 256), plus the old sums if `accumulate`.
// The closing 1, 1, 0, 1 say: negate neither operand; A's rows run along k; B's run across it.
__device__ inline void wgmma(Sums& sums, std::uint64_t a, std::uint64_t b, bool accumulate) {
  asm volatile(
      "{ .reg .pred accumulate;\n"
      "  setp.ne.b32 accumulate, %130, 0;\n"
      "  wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16\n"
      "  {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,\n"
      "   %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,\n"
      "   %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,\n"
      "   %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63,\n"
      "   %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79,\n"
      "   %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95,\n"
      "   %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, "
      "%111,\n"
      "   %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, "
      "%126, %127},\n"
      "  %128, %129, accumulate, 1, 1, 0, 1; }"
      : SUMS_64(0), SUMS_64(64)
      : "l"(a), "l"(b), "r"(int{accumulate}));
}

// Waits until this warp's wgmma have read their operands and written the sums. Naming the sums
// tells the compiler that they change here, so that it cannot read them any earlier.
__device__ inline void wait_for_products(Sums& sums) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(64) : : "memory");
}

#undef SUMS_64
#undef SUMS_16
#undef SUMS_4

// A whole warpgroup gives registers back to its block, or takes some that were given back.
template <int per_thread>
__device__ void lower_registers_to() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(per_thread));
}

template <int per_thread>
__device__ void raise_registers_to() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(per_thread));
}

}  // namespace tensor_cores::hopper
