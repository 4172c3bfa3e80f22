// This file is hot. Softmax and its kin spend their time in expf, so it has a handler that works on
// whole rows. Its error is below 1e-12 before the result is rounded to a float.
#include "machine/instructions/arithmetic.h"

namespace emulator::arithmetic {
namespace {

// 2^x is a whole power, which is made of its bits, times a short series for the rest.
template <bool IsNatural>
EMULATOR_ALWAYS_INLINE float exponential(float a) {
  constexpr double kLogOfTwo = 0.6931471805599453, kNoFraction = 0x1.8p52;
  const float inside = a > -200 ? (a < 200 ? a : 200) : -200;
  const double x = IsNatural ? inside * (1 / kLogOfTwo) : inside;
  const double shifted = x + kNoFraction, rest = (x - (shifted - kNoFraction)) * kLogOfTwo;
  const double square = rest * rest;
  const double even =
      1 + square *
              (1.0 / 2 +
               square * (1.0 / 24 +
                         square * (1.0 / 720 + square * (1.0 / 40320 + square * (1.0 / 3628800)))));
  const double odd =
      1 +
      square * (1.0 / 6 + square * (1.0 / 120 + square * (1.0 / 5040 + square * (1.0 / 362880))));
  const auto power = same_bits<double>((same_bits<uint64_t>(shifted) + 1023) << 52);
  const auto result = static_cast<float>((even + rest * odd) * power);
  return a != a ? same_bits<float>(0x7fffffffU) : result;
}

}  // namespace

Handler exp_of_floats() { return each_lane_vectorized<exponential<true>>(); }
Handler exp2_of_floats() { return each_lane_vectorized<exponential<false>>(); }

}  // namespace emulator::arithmetic
