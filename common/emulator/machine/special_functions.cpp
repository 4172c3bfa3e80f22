#include <cmath>

#include "emulator/math_special.h"
#include "machine/rounding.h"

namespace emulator::special {
namespace {

constexpr double kPi = 3.14159265358979323846, kRootOfPi = 1.77245385090551602730;
constexpr double kRootOfTwo = 1.41421356237309504880, kRestOfRootOfTwo = -9.667293313452913e-17;

// e^(x * x), without the error of rounding the square, which the exponential would magnify.
double exp_of_square(double x) {
  const double high = std::trunc(x * 0x1p20) * 0x1p-20;
  return std::exp(high * high) * std::exp((x - high) * (x + high));
}

// I0 or I1: the power series, and for large x the asymptotic one.
double modified_bessel(int order, double x) {
  if (!std::isfinite(x)) return x;
  double term = 1, sum = 1;
  if (x < 30) {
    for (int k = 1; term > sum * 0x1p-60; ++k) sum += term *= x * x / (4 * k * (k + order));
    return order == 0 ? sum : sum * x / 2;
  }
  for (int k = 1; k < 30; ++k) sum += term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * x);
  return std::exp(x / 2) * (sum / std::sqrt(2 * kPi) / std::sqrt(x)) * std::exp(x / 2);
}

}  // namespace

double rsqrt(double x) { return 1 / std::sqrt(x); }
double rcbrt(double x) { return 1 / std::cbrt(x); }
double exp10(double x) { return std::pow(10.0, x); }

// Whole turns are removed exactly, so multiples of one half give exact results.
double sinpi(double x) {
  const double turn = std::remainder(x, 2.0), size = std::fabs(turn);
  if (size == 0 || size == 1) return std::copysign(0.0, x);
  const double folded = size > 0.5 ? 1 - size : size;
  return std::copysign(folded > 0.25 ? std::cos(kPi * (0.5 - folded)) : std::sin(kPi * folded),
                       turn);
}

double cospi(double x) {
  const double size = std::fabs(std::remainder(x, 2.0));
  return size < 0.25 ? std::cos(kPi * size) : sinpi(0.5 - size);
}

double erfcx(double x) {
  if (x < -27) return HUGE_VAL;
  if (x < 26) return exp_of_square(x) * std::erfc(x);
  double term = 1, sum = 1;
  for (int k = 1; k < 10; ++k) sum += term *= (0.5 - k) / x / x;
  return sum / kRootOfPi / x;
}

// Both inverses use Newton's method. The logarithm of erfc is concave, so it cannot go astray.
double erfinv(double x) {
  if (!(std::fabs(x) < 0.5)) return std::copysign(erfcinv(1 - std::fabs(x)), x);
  double root = x * (kRootOfPi / 2);
  for (int step = 0; step < 5 && std::fabs(x) > 0x1p-30; ++step)
    root -= (std::erf(root) - x) * (kRootOfPi / 2) * std::exp(root * root);
  return root;
}

double erfcinv(double x) {
  if (!(x > 0 && x < 2)) return x == 0 ? HUGE_VAL : x == 2 ? -HUGE_VAL : NAN;
  if (x > 0.5) return x < 1.5 ? erfinv(1 - x) : -erfcinv(2 - x);
  double root = std::sqrt(-std::log(x));
  for (int step = 0; step < 8; ++step) {
    const double scaled = erfcx(root);
    root += (std::log(scaled) - root * root - std::log(x)) * scaled * (kRootOfPi / 2);
  }
  return root;
}

double normcdf(double x) {
  const double argument = -x / kRootOfTwo, value = std::erfc(argument) / 2;
  if (!(x < -1 && x > -40)) return value;
  // Far out, erfc magnifies the error of the division, so its first-order effect is taken back.
  const double error =
      (fused_exactly(-argument, kRootOfTwo, -x) - argument * kRestOfRootOfTwo) / kRootOfTwo;
  return value - value * (2 * argument * error);
}

double normcdfinv(double x) { return 0 - kRootOfTwo * erfcinv(2 * x); }
double cyl_bessel_i0(double x) { return modified_bessel(0, std::fabs(x)); }
double cyl_bessel_i1(double x) { return std::copysign(modified_bessel(1, std::fabs(x)), x); }

}  // namespace emulator::special
