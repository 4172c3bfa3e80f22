// Moves values between rows and memory. A lane has 1, 2, 4, 8 or 16 bytes, and takes one row for
// each word, or one for less than a word.
#pragma once

#include "machine/access.h"

namespace emulator {

// Calls a generic lambda with the number of bytes as a constant.
template <class Function>
EMULATOR_ALWAYS_INLINE void with_size(unsigned bytes, Function function) {
  if (bytes == 4) return function(std::integral_constant<unsigned, 4>());
  if (bytes == 8) return function(std::integral_constant<unsigned, 8>());
  if (bytes == 16) return function(std::integral_constant<unsigned, 16>());
  if (bytes == 2) return function(std::integral_constant<unsigned, 2>());
  function(std::integral_constant<unsigned, 1>());
}

inline constexpr Row kNoOffsets{};

// Each lane's bytes lie at its signed offset from `data`.
template <unsigned Bytes>
EMULATOR_ALWAYS_INLINE void gather(Row* values, const unsigned char* data, const Row& offsets,
                                   Lanes lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const unsigned char* bytes = data + get<std::int32_t>(&offsets, lane);
    if (Bytes < 4) values->words[lane] = Bytes == 1 ? bytes[0] : bytes[0] | unsigned{bytes[1]} << 8;
    for (std::size_t row = 0; row != Bytes / 4; ++row)
      std::memcpy(&values[row].words[lane], bytes + 4 * row, 4);
  });
}

template <unsigned Bytes>
EMULATOR_ALWAYS_INLINE void scatter(const Row* values, unsigned char* data, const Row& offsets,
                                    Lanes lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    unsigned char* bytes = data + get<std::int32_t>(&offsets, lane);
    if (Bytes < 4) bytes[0] = static_cast<unsigned char>(values->words[lane]);
    if (Bytes == 2) bytes[1] = static_cast<unsigned char>(values->words[lane] >> 8);
    for (std::size_t row = 0; row != Bytes / 4; ++row)
      std::memcpy(bytes + 4 * row, &values[row].words[lane], 4);
  });
}

// The same for `Count` lanes from `first` on, whose bytes lie side by side.
template <unsigned Bytes, unsigned Count>
struct Neighbours {
  using Element = std::conditional_t<Bytes == 1, std::uint8_t,
                                     std::conditional_t<Bytes == 2, std::uint16_t, std::uint32_t>>;
  static constexpr unsigned kRows = Bytes / sizeof(Element);

  EMULATOR_ALWAYS_INLINE static void gather(Row* values, unsigned first,
                                            const unsigned char* data) {
    if (Bytes == 4) return copy_words<Count>(values->words + first, data);
    EMULATOR_LANES_ARE_INDEPENDENT
    for (std::size_t lane = 0; lane < Count; ++lane) {
      for (std::size_t row = 0; row < kRows; ++row) {
        Element element = 0;
        std::memcpy(&element, data + Bytes * lane + 4 * row, sizeof element);
        values[row].words[first + lane] = element;
      }
    }
  }

  EMULATOR_ALWAYS_INLINE static void scatter(const Row* values, unsigned first,
                                             unsigned char* data) {
    if (Bytes == 4) return copy_words<Count>(data, values->words + first);
    EMULATOR_LANES_ARE_INDEPENDENT
    for (std::size_t lane = 0; lane < Count; ++lane) {
      for (std::size_t row = 0; row < kRows; ++row) {
        const auto element = static_cast<Element>(values[row].words[first + lane]);
        std::memcpy(data + Bytes * lane + 4 * row, &element, sizeof element);
      }
    }
  }
};

// These take the size from a request.

void gather(const Request& request, const unsigned char* data, const Row& offsets, Lanes lanes);
void scatter(const Request& request, unsigned char* data, const Row& offsets, Lanes lanes);

// For all 32 lanes.
void gather_neighbours(const Request& request, const unsigned char* data);
void scatter_neighbours(const Request& request, unsigned char* data);

// For one lane.
void to_values(const Request& request, unsigned lane, const unsigned char* bytes);
void from_values(const Request& request, unsigned lane, unsigned char* bytes);

}  // namespace emulator
