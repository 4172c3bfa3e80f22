// The machine runs a warp at a time, so a register holds the values of 32 lanes side by side.
#pragma once

#include <bitset>
#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef _MSC_VER
#include <intrin.h>
#define EMULATOR_ALWAYS_INLINE __forceinline
#define EMULATOR_NEVER_INLINE __declspec(noinline)
#else
#define EMULATOR_ALWAYS_INLINE inline __attribute__((always_inline))
#define EMULATOR_NEVER_INLINE __attribute__((noinline))
#endif

// Before a loop in which each iteration touches only its own lane, though the rows may overlap.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"  // not every such loop can be vectorized
#define EMULATOR_LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define EMULATOR_LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#else
#define EMULATOR_LANES_ARE_INDEPENDENT __pragma(loop(ivdep))
#endif

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace emulator {

constexpr unsigned kWarpSize = 32, kMaxThreads = 1024;

// A set of lanes, one bit each.
using Lanes = std::uint32_t;
constexpr Lanes kAllLanes = 0xffffffffU;

inline bool has(Lanes lanes, unsigned lane) { return (lanes >> lane & 1U) != 0; }
inline unsigned count_of(Lanes lanes) {
  return lanes == kAllLanes ? kWarpSize : static_cast<unsigned>(std::bitset<32>(lanes).count());
}
inline unsigned first_of(Lanes lanes) {
#ifdef _MSC_VER
  unsigned long lane = 0;
  _BitScanForward(&lane, lanes);
  return lane;
#else
  return static_cast<unsigned>(__builtin_ctz(lanes));
#endif
}

// For `for (const unsigned lane : Each{lanes})`.
struct Each {
  Lanes rest;
  Each begin() const { return *this; }
  static Each end() { return {0}; }
  unsigned operator*() const { return first_of(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator!=(Each other) const { return rest != other.rest; }
};

// The same, with a loop that can be unrolled or vectorized when it is for all the lanes.
template <class Function>
EMULATOR_ALWAYS_INLINE void for_each_lane(Lanes lanes, Function function) {
  if (lanes == kAllLanes) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) function(lane);
  } else {
    for (const unsigned lane : Each{lanes}) function(lane);
  }
}

// One 32-bit word of each lane. A 64-bit value takes two neighbouring rows, the low words first.
// Narrower values and predicates (0 or 1) take one. Local memory is made of rows too, as on a GPU.
struct alignas(32) Row {
  std::uint32_t words[kWarpSize];
};

// Lane l has bit l. Loops that use it in place of a shift can be vectorized for any processor.
inline constexpr Row kLaneBits = [] {
  Row row{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) row.words[lane] = 1U << lane;
  return row;
}();

template <class To, class From>
EMULATOR_ALWAYS_INLINE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
constexpr unsigned kRowsOf = sizeof(T) == 8 ? 2 : 1;

// T is bool, an integer, float or double. Reading ignores the bits above a narrow type, and writing
// extends it according to its sign.
template <class T>
EMULATOR_ALWAYS_INLINE T get(const Row* rows, unsigned lane) {
  if constexpr (sizeof(T) == 8) {
    return same_bits<T>(std::uint64_t{rows[1].words[lane]} << 32 | rows[0].words[lane]);
  } else if constexpr (sizeof(T) == 4) {
    return same_bits<T>(rows->words[lane]);
  } else {
    return static_cast<T>(rows->words[lane]);
  }
}

template <class T>
EMULATOR_ALWAYS_INLINE void set(Row* rows, unsigned lane, T value) {
  if constexpr (sizeof(T) == 8) {
    const auto bits = same_bits<std::uint64_t>(value);
    rows[0].words[lane] = static_cast<std::uint32_t>(bits);
    rows[1].words[lane] = static_cast<std::uint32_t>(bits >> 32);
  } else if constexpr (sizeof(T) == 4) {
    rows->words[lane] = same_bits<std::uint32_t>(value);
  } else {
    rows->words[lane] = static_cast<std::uint32_t>(value);  // NOLINT(bugprone-signed-char-misuse)
  }
}

// Loops over lanes are compiled for any processor, and the busiest also for AVX2 where there may be
// one. Both give the same results. (GCC for Windows misaligns such vectors on the stack.)
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define EMULATOR_CHOOSES_VECTORS
#define EMULATOR_WIDE __attribute__((target("avx2,fma")))
#else
#define EMULATOR_WIDE
#endif
bool has_wide_vectors();

// A plain copy goes 16 bytes at a time, and a wider load of what it has just stored stalls.
template <unsigned Count>
EMULATOR_ALWAYS_INLINE void copy_words(void* to, const void* from) {
#ifdef __GNUC__
  typedef std::uint32_t Octet  // NOLINT(modernize-use-using): an alias would lose the alignment
      __attribute__((vector_size(32), aligned(1), may_alias));
  for (unsigned i = 0; i < Count / 8; ++i)
    static_cast<Octet*>(to)[i] = static_cast<const Octet*>(from)[i];
#else
  std::memmove(to, from, 4 * Count);
#endif
}

// Lanes that have parted use the same rows for different things, so nothing may ever change the
// words of a lane that is not running.
void blend(Row* to, const Row* from, unsigned rows, Lanes lanes);
EMULATOR_ALWAYS_INLINE void assign(Row* to, const Row* from, unsigned rows, Lanes lanes) {
  if (lanes != kAllLanes) return blend(to, from, rows, lanes);
  for (unsigned row = 0; row < rows; ++row) copy_words<kWarpSize>(to + row, from + row);
}

EMULATOR_ALWAYS_INLINE Row row_of(std::uint32_t word) {
  Row row;
  for (std::uint32_t& each : row.words) each = word;
  return row;
}

EMULATOR_ALWAYS_INLINE void fill(Row* to, std::uint32_t word, Lanes lanes) {
  if (lanes == kAllLanes) {
    for (std::uint32_t& each : to->words) each = word;
  } else {
    const Row row = row_of(word);
    blend(to, &row, 1, lanes);
  }
}

EMULATOR_ALWAYS_INLINE Lanes nonzero_lanes(const Row& row) {
#if defined(__SSE2__) || defined(_M_X64)
  // Packing saturates, so a word that is not zero becomes a byte that is not zero.
  const auto* quads = reinterpret_cast<const __m128i*>(&row);
  Lanes zeros = 0;
  for (unsigned first = 0; first < kWarpSize; first += 16, quads += 4) {
    const __m128i bytes =
        _mm_packs_epi16(_mm_packs_epi32(quads[0], quads[1]), _mm_packs_epi32(quads[2], quads[3]));
    zeros |= static_cast<Lanes>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, __m128i{}))) << first;
  }
  return ~zeros;
#else
  Lanes lanes = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    lanes |= kLaneBits.words[lane] & (0U - static_cast<Lanes>(row.words[lane] != 0));
  return lanes;
#endif
}

}  // namespace emulator
