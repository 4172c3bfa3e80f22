// This file is hot.
#include "machine/gather.h"

namespace emulator {
namespace {

template <unsigned Bytes>
void gather_sized(Row* values, const unsigned char* data, const Row& offsets, Lanes lanes) {
  for (const unsigned lane : Each{lanes}) {
    const unsigned char* bytes = data + get<std::int32_t>(&offsets, lane);
    if (Bytes < 4) values->words[lane] = Bytes == 1 ? bytes[0] : bytes[0] | unsigned{bytes[1]} << 8;
    for (std::size_t row = 0; row != Bytes / 4; ++row)
      std::memcpy(&values[row].words[lane], bytes + 4 * row, 4);
  }
}

template <unsigned Bytes>
void scatter_sized(const Row* values, unsigned char* data, const Row& offsets, Lanes lanes) {
  for (const unsigned lane : Each{lanes}) {
    unsigned char* bytes = data + get<std::int32_t>(&offsets, lane);
    if (Bytes < 4) bytes[0] = static_cast<unsigned char>(values->words[lane]);
    if (Bytes == 2) bytes[1] = static_cast<unsigned char>(values->words[lane] >> 8);
    for (std::size_t row = 0; row != Bytes / 4; ++row)
      std::memcpy(bytes + 4 * row, &values[row].words[lane], 4);
  }
}

// A lane has `Count` elements, each of which takes a row.
template <class Element, unsigned Count>
void gather_run(Row* values, const unsigned char* data) {
  Element elements[kWarpSize][Count];
  std::memcpy(elements, data, sizeof elements);
  for (unsigned row = 0; row < Count; ++row) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) values[row].words[lane] = elements[lane][row];
  }
}

template <class Element, unsigned Count>
void scatter_run(const Row* values, unsigned char* data) {
  Element elements[kWarpSize][Count];
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    for (unsigned row = 0; row < Count; ++row)
      elements[lane][row] = static_cast<Element>(values[row].words[lane]);
  }
  std::memcpy(data, elements, sizeof elements);
}

constexpr Row kNoOffsets{};

}  // namespace

void gather(const Request& request, const unsigned char* data, const Row& offsets, Lanes lanes) {
  static constexpr decltype(&gather_sized<1>) kBySize[] = {
      gather_sized<1>, gather_sized<2>, gather_sized<4>, gather_sized<8>, gather_sized<16>};
  kBySize[first_of(request.bytes)](request.values, data, offsets, lanes);
}

void scatter(const Request& request, unsigned char* data, const Row& offsets, Lanes lanes) {
  static constexpr decltype(&scatter_sized<1>) kBySize[] = {
      scatter_sized<1>, scatter_sized<2>, scatter_sized<4>, scatter_sized<8>, scatter_sized<16>};
  kBySize[first_of(request.bytes)](request.values, data, offsets, lanes);
}

void gather_neighbours(const Request& request, const unsigned char* data) {
  static constexpr decltype(&gather_run<std::uint8_t, 1>) kBySize[] = {
      gather_run<std::uint8_t, 1>, gather_run<std::uint16_t, 1>, gather_run<std::uint32_t, 1>,
      gather_run<std::uint32_t, 2>, gather_run<std::uint32_t, 4>};
  kBySize[first_of(request.bytes)](request.values, data);
}

void scatter_neighbours(const Request& request, unsigned char* data) {
  static constexpr decltype(&scatter_run<std::uint8_t, 1>) kBySize[] = {
      scatter_run<std::uint8_t, 1>, scatter_run<std::uint16_t, 1>, scatter_run<std::uint32_t, 1>,
      scatter_run<std::uint32_t, 2>, scatter_run<std::uint32_t, 4>};
  kBySize[first_of(request.bytes)](request.values, data);
}

void to_values(const Request& request, unsigned lane, const unsigned char* bytes) {
  gather(request, bytes, kNoOffsets, 1U << lane);
}

void from_values(const Request& request, unsigned lane, unsigned char* bytes) {
  scatter(request, bytes, kNoOffsets, 1U << lane);
}

}  // namespace emulator
