// What host code needs for cuda_fp16.h, cuda_bf16.h and cuda_fp8.h.
#include "machine/small_floats.h"

#include <cfloat>
#include <cmath>

#include "emulator/small_float_host.h"

namespace emulator::detail {
namespace {

constexpr Format kFormats[] = {kHalf, kBfloat16, kE4m3, kE5m2};

Format format_of(SmallFormat format) { return kFormats[static_cast<int>(format)]; }

unsigned short from_whole(bool is_negative, std::uint64_t magnitude, SmallFormat format, int mode) {
  return static_cast<unsigned short>(
      rounded(is_negative, magnitude, 0, format_of(format), static_cast<Rounding>(mode)));
}

}  // namespace

unsigned short narrow(double value, SmallFormat format, int mode) {
  // Programs fill large arrays from floats.
  if (mode == 0 && std::fabs(value) <= FLT_MAX && static_cast<float>(value) == value) {
    if (format == SmallFormat::kHalf) return float_to_half(static_cast<float>(value));
    if (format == SmallFormat::kBfloat16) return float_to_bfloat16(static_cast<float>(value));
  }
  return static_cast<unsigned short>(
      rounded(value, format_of(format), static_cast<Rounding>(mode)));
}
unsigned short narrow(long long value, SmallFormat format, int mode) {
  const auto bits = static_cast<std::uint64_t>(value);
  return from_whole(value < 0, value < 0 ? 0 - bits : bits, format, mode);
}
unsigned short narrow(unsigned long long value, SmallFormat format, int mode) {
  return from_whole(false, value, format, mode);
}
unsigned short narrow_to_finite(double value, SmallFormat format) {
  return static_cast<unsigned short>(rounded_finite(value, format_of(format)));
}

float widen(unsigned short bits, SmallFormat format) {
  if (format == SmallFormat::kHalf) return half_to_float(bits);
  if (format == SmallFormat::kBfloat16) return bfloat16_to_float(bits);
  return static_cast<float>(value_of(bits, format_of(format)));
}

unsigned long long to_integer(float value, unsigned bits, bool is_signed, int mode) {
  if (value != value) return bits == 64 ? 1ULL << 63 : 0;
  const double whole = whole_number(value, static_cast<Rounding>(mode));
  const unsigned long long highest = ~0ULL >> (64 - bits + (is_signed ? 1 : 0));
  if (whole >= static_cast<double>(highest)) return highest;
  if (whole >= 0) return static_cast<unsigned long long>(whole);
  if (!is_signed) return 0;
  return -whole > static_cast<double>(highest) ? ~highest
                                               : 0 - static_cast<unsigned long long>(-whole);
}

}  // namespace emulator::detail
