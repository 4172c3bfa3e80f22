// This file is hot.
#include "machine/lanes.h"

namespace emulator {

namespace {

EMULATOR_ALWAYS_INLINE void blend_rows(Row* to, const Row* from, unsigned rows, Lanes lanes) {
  for (unsigned row = 0; row < rows; ++row) {
    EMULATOR_LANES_ARE_INDEPENDENT
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const std::uint32_t keep =
          0U - static_cast<std::uint32_t>((lanes & kLaneBits.words[lane]) == 0);
      to[row].words[lane] = (to[row].words[lane] & keep) | (from[row].words[lane] & ~keep);
    }
  }
}

EMULATOR_WIDE void blend_wide(Row* to, const Row* from, unsigned rows, Lanes lanes) {
  blend_rows(to, from, rows, lanes);
}

// A launch from a global's constructor may find this still false, which is only slower.
const bool kBlendsWide = has_wide_vectors();

}  // namespace

void blend(Row* to, const Row* from, unsigned rows, Lanes lanes) {
  if (kBlendsWide) return blend_wide(to, from, rows, lanes);
  blend_rows(to, from, rows, lanes);
}

bool has_wide_vectors() {
#ifdef EMULATOR_CHOOSES_VECTORS
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

}  // namespace emulator
