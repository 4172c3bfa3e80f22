// This file is hot: half arithmetic rounds here for each lane.
#include "machine/rounding.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "machine/lanes.h"

namespace emulator {
namespace {

using std::uint64_t;

// A finite value without its sign: magnitude * 2^exponent, where bit 52 is the highest one set.
struct Parts {
  uint64_t magnitude;
  int exponent;
};

Parts parts_of(double value) {
  const uint64_t bits = same_bits<uint64_t>(value) & (kDouble.sign() - 1);
  const int biased = static_cast<int>(bits >> 52);
  if (biased != 0) return {(bits & ((1ULL << 52) - 1)) | 1ULL << 52, biased - 1075};
  const int shift = 52 - highest_bit(bits);
  return {bits << shift, -1074 - shift};
}

struct Wide {
  uint64_t high, low;
};

// The lowest bit remembers whether anything was lost, which is all that rounding needs to know.
Wide shifted_right(Wide value, int count) {
  for (count = std::min(count, 128); count > 0; count -= 32) {
    const int step = std::min(count, 32);
    const uint64_t lost = value.low << (64 - step) != 0 ? 1 : 0;
    value = {value.high >> step, value.high << (64 - step) | value.low >> step | lost};
  }
  return value;
}

uint64_t exact_zero(const Format& format, Rounding rounding) {
  return rounding == Rounding::kDown ? format.sign() : 0;
}

// Rounds a value that lies a little beside `nearest`, on the side that the sign of `error` gives.
uint64_t rounded_beside(double nearest, double error, int exponent, const Format& format,
                        Rounding rounding) {
  const Parts parts = parts_of(nearest);
  uint64_t magnitude = parts.magnitude << 4;
  if (error != 0) magnitude = (error > 0) == (nearest > 0) ? magnitude + 1 : magnitude - 1;
  return rounded(nearest < 0, magnitude, parts.exponent - 4 + exponent, format, rounding);
}

// The operands are finite, and the product is not zero.
uint64_t fma_of_doubles(double a, double b, double c, Rounding rounding) {
  const Parts x = parts_of(a), y = parts_of(b), z = parts_of(c);
  const uint64_t left = x.magnitude << 10, right = y.magnitude << 10;
  Wide larger{high_product(left, right), left * right}, smaller{z.magnitude << 9, 0};
  const int of_product = x.exponent + y.exponent - 20;
  const int of_addend = c == 0 ? of_product : z.exponent - 73;
  const int exponent = std::max(of_product, of_addend);
  larger = shifted_right(larger, exponent - of_product);
  smaller = shifted_right(smaller, exponent - of_addend);

  bool is_negative = (a < 0) != (b < 0);
  const bool subtracts = is_negative != (c < 0);
  if (std::pair(larger.high, larger.low) < std::pair(smaller.high, smaller.low)) {
    std::swap(larger, smaller);
    is_negative = c < 0;
  }
  Wide sum{};
  if (subtracts) {
    sum = {larger.high - smaller.high - (larger.low < smaller.low ? 1 : 0),
           larger.low - smaller.low};
  } else {
    sum.low = larger.low + smaller.low;
    sum.high = larger.high + smaller.high + (sum.low < larger.low ? 1 : 0);
  }
  if ((sum.high | sum.low) == 0) return exact_zero(kDouble, rounding);
  const int excess = highest_bit(sum.high) + 1;
  return rounded(is_negative, shifted_right(sum, excess).low, exponent + excess, kDouble, rounding);
}

bool is_ordinary(double value) { return std::isfinite(value) && value != 0; }

}  // namespace

int highest_bit(uint64_t value) {
  if (value == 0) return -1;
#ifdef _MSC_VER
  unsigned long bit = 0;
  _BitScanReverse64(&bit, value);
  return static_cast<int>(bit);
#else
  return 63 - __builtin_clzll(value);
#endif
}

uint64_t high_product(uint64_t a, uint64_t b) {
  constexpr uint64_t kLow = 0xffffffff;
  const uint64_t first = (a >> 32) * (b & kLow) + ((a & kLow) * (b & kLow) >> 32);
  const uint64_t second = (a & kLow) * (b >> 32) + (first & kLow);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

double value_of(uint64_t bits, const Format& format) {
  if (format.exponent_bits == kDouble.exponent_bits) return same_bits<double>(bits);
  const uint64_t rest = bits & (format.sign() - 1);
  double value = format.is_nan(bits) ? NAN : HUGE_VAL;
  if (rest <= format.largest()) {
    const int biased = static_cast<int>(rest >> format.fraction_bits);
    const uint64_t magnitude =
        (rest & (format.smallest_normal() - 1)) | (biased != 0 ? format.smallest_normal() : 0);
    const int exponent = std::max(biased, 1) - format.bias() - format.fraction_bits;
    value = static_cast<int>(magnitude) *
            same_bits<double>(static_cast<uint64_t>(exponent + kDouble.bias()) << 52);
  }
  return (bits & format.sign()) != 0 ? -value : value;
}

uint64_t rounded(bool is_negative, uint64_t magnitude, int exponent, const Format& format,
                 Rounding rounding) {
  const uint64_t sign = is_negative ? format.sign() : 0;
  if (magnitude == 0) return sign;
  const int lowest = 1 - format.bias();
  const int leading = std::max(exponent + highest_bit(magnitude), lowest);
  const int dropped = leading - format.fraction_bits - exponent;
  uint64_t kept = 0, rest = dropped == 64 ? magnitude : 1;  // the rest, as a fraction of 2^64
  if (dropped <= 0) {
    kept = magnitude << -dropped;
    rest = 0;
  } else if (dropped < 64) {
    kept = magnitude >> dropped;
    rest = magnitude << (64 - dropped);
  }

  constexpr uint64_t kOneHalf = 1ULL << 63;
  const bool is_nearest = rounding == Rounding::kNearest || rounding == Rounding::kNearestAway;
  const bool is_outward = rounding == (is_negative ? Rounding::kDown : Rounding::kUp);
  const bool tie_goes_out = rounding == Rounding::kNearestAway || (kept & 1) != 0;
  if (is_nearest ? rest > kOneHalf || (rest == kOneHalf && tie_goes_out) : is_outward && rest != 0)
    ++kept;

  // The leading bit of `kept` adds one to the exponent's field, as does a carry out of it.
  const int field = std::min(leading - lowest, 2 * format.bias() + 1);
  const uint64_t bits = (static_cast<uint64_t>(field) << format.fraction_bits) + kept;
  return sign | std::min(bits, format.largest() + (is_nearest || is_outward ? 1 : 0));
}

uint64_t rounded(double value, const Format& format, Rounding rounding) {
  if (std::isnan(value)) return format.nan();
  if (std::isinf(value)) return (value < 0 ? format.sign() : 0) | (format.largest() + 1);
  const Parts parts = parts_of(value);
  return rounded(std::signbit(value), parts.magnitude, parts.exponent, format, rounding);
}

uint64_t rounded_fma(double a, double b, double c, const Format& format, Rounding rounding) {
  if (is_ordinary(a) && is_ordinary(b)) {
    if (!std::isfinite(c)) return rounded(c, format);
    if (format.exponent_bits == kDouble.exponent_bits) return fma_of_doubles(a, b, c, rounding);
  }
  // The product is exact here, and Knuth's two-sum finds the error of the sum.
  const double product = a * b, sum = product + c;
  if (sum == 0 && std::signbit(product) != std::signbit(c)) return exact_zero(format, rounding);
  if (!is_ordinary(sum)) return rounded(sum, format);
  const double of_c = sum - product;
  return rounded_beside(sum, (product - (sum - of_c)) + (c - of_c), 0, format, rounding);
}

uint64_t rounded_quotient(double a, double b, const Format& format, Rounding rounding) {
  if (!is_ordinary(a) || !is_ordinary(b)) return rounded(a / b, format);
  const Parts x = parts_of(a), y = parts_of(b);
  uint64_t quotient = 0, rest = x.magnitude;
  for (int step = 0; step < 6; ++step) {  // long division, ten bits at a time
    quotient = (quotient << 10) + (rest << 10) / y.magnitude;
    rest = (rest << 10) % y.magnitude;
  }
  return rounded((a < 0) != (b < 0), quotient | (rest != 0 ? 1 : 0), x.exponent - y.exponent - 60,
                 format, rounding);
}

uint64_t rounded_root(double a, const Format& format, Rounding rounding) {
  if (!is_ordinary(a) || a < 0) return rounded(std::sqrt(a), format);
  const int half_exponent = std::ilogb(a) / 2;
  const double scaled = std::scalbn(a, -2 * half_exponent), root = std::sqrt(scaled);
  const double error = value_of(fma_of_doubles(-root, root, scaled, Rounding::kNearest), kDouble);
  return rounded_beside(root, error, half_exponent, format, rounding);
}

double fused_exactly(double a, double b, double c) {
#ifdef __MINGW32__
  return value_of(rounded_fma(a, b, c, kDouble, Rounding::kNearest), kDouble);
#else
  return std::fma(a, b, c);
#endif
}

double whole_number(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kTowardZero:
      return std::trunc(value);
    case Rounding::kDown:
      return std::floor(value);
    case Rounding::kUp:
      return std::ceil(value);
    case Rounding::kNearestAway:
      return std::round(value);
    default:
      return std::nearbyint(value);
  }
}

}  // namespace emulator
