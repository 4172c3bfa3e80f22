// Binary floating point in any format and any rounding mode, without touching the processor's own
// mode. A double holds every value of every format exactly, so operands are doubles, and results
// are the bits of their format.
#pragma once

#include <cstdint>

namespace emulator {

struct Format {
  int exponent_bits, fraction_bits;
  bool has_infinity = true;  // without it, the top exponent holds numbers too, and a single NaN

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr std::uint64_t sign() const { return 1ULL << (exponent_bits + fraction_bits); }
  constexpr std::uint64_t smallest_normal() const { return 1ULL << fraction_bits; }
  constexpr std::uint64_t one() const { return smallest_normal() * static_cast<unsigned>(bias()); }
  constexpr std::uint64_t largest() const {
    return sign() - (has_infinity ? smallest_normal() : 1) - 1;
  }
  // The NaN that a GPU makes.
  constexpr std::uint64_t nan() const {
    return exponent_bits == 11 ? 0xfff8000000000000 : sign() - 1;
  }
  constexpr bool is_nan(std::uint64_t bits) const {
    return (bits & (sign() - 1)) > largest() + (has_infinity ? 1 : 0);
  }
  constexpr std::uint64_t flushed(std::uint64_t bits) const {
    return (bits & (sign() - 1)) < smallest_normal() ? bits & sign() : bits;
  }
};
constexpr Format kDouble{11, 52}, kSingle{8, 23}, kHalf{5, 10}, kBfloat16{8, 7}, kTf32{8, 10},
    kE4m3{4, 3, false}, kE5m2{5, 2};

// In the order of PTX's rn, rz, rm, rp and rna.
enum class Rounding : std::uint8_t { kNearest, kTowardZero, kDown, kUp, kNearestAway };

double value_of(std::uint64_t bits, const Format& format);

// Each of these rounds once. Any NaN becomes Format::nan().
std::uint64_t rounded(double value, const Format& format, Rounding rounding = Rounding::kNearest);
// The value is magnitude * 2^exponent.
std::uint64_t rounded(bool is_negative, std::uint64_t magnitude, int exponent, const Format& format,
                      Rounding rounding);
// The operands are values of `format`.
std::uint64_t rounded_fma(double a, double b, double c, const Format& format, Rounding rounding);
std::uint64_t rounded_quotient(double a, double b, const Format& format, Rounding rounding);
std::uint64_t rounded_root(double a, const Format& format, Rounding rounding);

double fused_exactly(double a, double b, double c);  // std::fma, which MinGW rounds twice

double whole_number(double value, Rounding rounding);

// Two helpers that the integer instructions share.
int highest_bit(std::uint64_t value);  // -1 for 0
std::uint64_t high_product(std::uint64_t a, std::uint64_t b);

}  // namespace emulator
