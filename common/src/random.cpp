#include "workbook/random.h"

#include <cmath>

namespace workbook {
namespace {

// SplitMix64's scrambling of a counter. The standard's distributions differ between libraries, and
// its engines cannot hand each thread a different part of one stream.
std::uint64_t bits_at(std::uint64_t position) {
  std::uint64_t bits = (position + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

// From 0 up to 1, with as many random bits as a double holds.
double fraction_at(std::uint64_t position) {
  return static_cast<double>(static_cast<std::int64_t>(bits_at(position) >> 11)) * 0x1p-53;
}

}  // namespace

Random::Random(std::uint64_t seed) : position_(bits_at(seed)) {}

template <typename T, typename Convert>
std::vector<T> Random::take(std::size_t count, Convert convert) {
  std::vector<T> values(count);
  const auto end = static_cast<std::ptrdiff_t>(count);  // MSVC's OpenMP wants a signed index
#pragma omp parallel for if (count > (1 << 22))
  for (std::ptrdiff_t i = 0; i < end; ++i) values[i] = convert(fraction_at(position_ + i));
  position_ += count;
  return values;
}

double Random::uniform(double low, double high) {
  return low + (high - low) * fraction_at(position_++);
}

std::vector<float> Random::floats(std::size_t count, float low, float high) {
  const float highest = std::nextafter(high, low);  // rounding to float must not reach `high`
  return take<float>(count, [=](double fraction) {
    const auto value = static_cast<float>(low + (high - low) * fraction);
    return value < highest ? value : highest;
  });
}

std::vector<double> Random::doubles(std::size_t count, double low, double high) {
  return take<double>(count, [=](double fraction) { return low + (high - low) * fraction; });
}

std::vector<int> Random::ints(std::size_t count, int low, int high) {
  const double choices = static_cast<double>(high) - low + 1;
  return take<int>(count, [=](double fraction) {
    return static_cast<int>(low + static_cast<std::int64_t>(choices * fraction));
  });
}

}  // namespace workbook
