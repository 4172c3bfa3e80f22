// The device's versions of <math.h>, and the functions that CUDA adds to it. Most are a
// pseudo-instruction, such as emulator.sin.f32, which the machine computes.
#pragma once

#include "math_intrinsics.h"

namespace emulator::detail {
// It stands in for std::enable_if, as no header of the C++ library may be included yet.
template <bool kCondition, class T>
struct TypeIf {};
template <class T>
struct TypeIf<true, T> {
  using Type = T;
};
template <class T>
using DoubleForInteger = typename TypeIf<__is_integral(T), double>::Type;
}  // namespace emulator::detail

// C++ has an overload for float, and takes an integer as a double.
#define EMULATOR_OVERLOADS(Result, name)                              \
  EMULATOR_FORMULA(Result, name, (float x), name##f(x))               \
  template <class T, class = ::emulator::detail::DoubleForInteger<T>> \
  static EMULATOR_DEVICE auto name(T x)->decltype(name(0.0)) {        \
    return name(static_cast<double>(x));                              \
  }                                                                   \
  EMULATOR_IN_STD(name)
#define EMULATOR_IN_STD(name) \
  namespace std {             \
  using ::name;               \
  using ::name##f;            \
  }
#define EMULATOR_INSTRUCTION(Arity, name)                         \
  EMULATOR_##Arity(float, "f", name##f, "emulator." #name ".f32") \
      EMULATOR_##Arity(double, "d", name, "emulator." #name ".f64")
#define EMULATOR_STANDARD(name) EMULATOR_INSTRUCTION(UNARY, name) EMULATOR_OVERLOADS(float, name)
#define EMULATOR_EXTRA(name) \
  EMULATOR_INSTRUCTION(UNARY, name) EMULATOR_FORMULA(float, name, (float x), name##f(x))
#define EMULATOR_STANDARD_BINARY(name)                             \
  EMULATOR_INSTRUCTION(BINARY, name)                               \
  EMULATOR_FORMULA(float, name, (float x, float y), name##f(x, y)) \
  EMULATOR_IN_STD(name)
// The compiler knows these, and has a real instruction for each.
#define EMULATOR_BUILT_IN(name, built_in)                                 \
  EMULATOR_FORMULA(float, name##f, (float x), __builtin_##built_in##f(x)) \
  EMULATOR_FORMULA(double, name, (double x), __builtin_##built_in(x))     \
  EMULATOR_OVERLOADS(float, name)
#define EMULATOR_BUILT_IN_BINARY(name)                                            \
  EMULATOR_FORMULA(float, name##f, (float x, float y), __builtin_##name##f(x, y)) \
  EMULATOR_FORMULA(double, name, (double x, double y), __builtin_##name(x, y))    \
  EMULATOR_FORMULA(float, name, (float x, float y), name##f(x, y))                \
  EMULATOR_IN_STD(name)

// --use_fast_math puts the intrinsic in the place of the function for floats.
#ifdef __USE_FAST_MATH__
#define EMULATOR_FAST_OR_EXACT(name)                          \
  EMULATOR_FORMULA(float, name##f, (float x), __##name##f(x)) \
  EMULATOR_UNARY(double, "d", name, "emulator." #name ".f64")
EMULATOR_FORMULA(float, powf, (float x, float y), __powf(x, y))
EMULATOR_FORMULA(float, fdividef, (float x, float y), __fdividef(x, y))
#else
#define EMULATOR_FAST_OR_EXACT(name) EMULATOR_INSTRUCTION(UNARY, name)
EMULATOR_BINARY(float, "f", powf, "emulator.pow.f32")
EMULATOR_FORMULA(float, fdividef, (float x, float y), x / y)
#endif
#define EMULATOR_STANDARD_FAST(name) EMULATOR_FAST_OR_EXACT(name) EMULATOR_OVERLOADS(float, name)

// clang-format off
EMULATOR_STANDARD_FAST(sin) EMULATOR_STANDARD_FAST(cos) EMULATOR_STANDARD_FAST(tan)
EMULATOR_STANDARD_FAST(exp) EMULATOR_STANDARD_FAST(log) EMULATOR_STANDARD_FAST(log2)
EMULATOR_STANDARD_FAST(log10) EMULATOR_STANDARD_FAST(tanh) EMULATOR_STANDARD(asin)
EMULATOR_STANDARD(acos) EMULATOR_STANDARD(atan) EMULATOR_STANDARD(sinh) EMULATOR_STANDARD(cosh)
EMULATOR_STANDARD(asinh) EMULATOR_STANDARD(acosh) EMULATOR_STANDARD(atanh) EMULATOR_STANDARD(exp2)
EMULATOR_STANDARD(expm1) EMULATOR_STANDARD(log1p) EMULATOR_STANDARD(logb) EMULATOR_STANDARD(cbrt)
EMULATOR_STANDARD(erf) EMULATOR_STANDARD(erfc) EMULATOR_STANDARD(lgamma) EMULATOR_STANDARD(tgamma)
EMULATOR_STANDARD(round)

EMULATOR_BUILT_IN(sqrt, sqrt) EMULATOR_BUILT_IN(fabs, fabs) EMULATOR_BUILT_IN(floor, floor)
EMULATOR_BUILT_IN(ceil, ceil) EMULATOR_BUILT_IN(trunc, trunc) EMULATOR_BUILT_IN(rint, rint)
EMULATOR_BUILT_IN(nearbyint, rint) EMULATOR_BUILT_IN_BINARY(fmin) EMULATOR_BUILT_IN_BINARY(fmax)
EMULATOR_BUILT_IN_BINARY(copysign)

EMULATOR_STANDARD_BINARY(atan2) EMULATOR_STANDARD_BINARY(hypot) EMULATOR_STANDARD_BINARY(fmod)
EMULATOR_STANDARD_BINARY(remainder) EMULATOR_STANDARD_BINARY(fdim)
EMULATOR_STANDARD_BINARY(nextafter)

EMULATOR_EXTRA(rsqrt) EMULATOR_EXTRA(rcbrt) EMULATOR_EXTRA(sinpi) EMULATOR_EXTRA(cospi)
EMULATOR_EXTRA(erfinv) EMULATOR_EXTRA(erfcinv) EMULATOR_EXTRA(erfcx) EMULATOR_EXTRA(normcdf)
EMULATOR_EXTRA(normcdfinv) EMULATOR_EXTRA(j0) EMULATOR_EXTRA(j1) EMULATOR_EXTRA(y0)
EMULATOR_EXTRA(y1) EMULATOR_EXTRA(cyl_bessel_i0) EMULATOR_EXTRA(cyl_bessel_i1)
EMULATOR_FAST_OR_EXACT(exp10)

EMULATOR_FORMULA(float, exp10, (float x), exp10f(x))
EMULATOR_BINARY(double, "d", pow, "emulator.pow.f64")
EMULATOR_FORMULA(float, pow, (float x, float y), powf(x, y))
EMULATOR_FORMULA(double, fdivide, (double x, double y), x / y)
EMULATOR_FORMULA(float, fmaf, (float x, float y, float z), __builtin_fmaf(x, y, z))
EMULATOR_FORMULA(double, fma, (double x, double y, double z), __builtin_fma(x, y, z))
EMULATOR_FORMULA(float, fma, (float x, float y, float z), fmaf(x, y, z))
EMULATOR_FORMULA(float, nanf, (const char* /*tag*/), __int_as_float(0x7fffffff))
EMULATOR_FORMULA(double, nan, (const char* /*tag*/), __hiloint2double(0xfff80000, 0))

EMULATOR_FORMULA(int, abs, (int x), __builtin_elementwise_abs(x))
EMULATOR_FORMULA(long, labs, (long x), __builtin_elementwise_abs(x))
EMULATOR_FORMULA(long long, llabs, (long long x), __builtin_elementwise_abs(x))
EMULATOR_FORMULA(long, abs, (long x), labs(x))
EMULATOR_FORMULA(long long, abs, (long long x), llabs(x))
EMULATOR_FORMULA(float, abs, (float x), fabsf(x))
EMULATOR_FORMULA(double, abs, (double x), fabs(x))
// Functions with integers or pointers among their parameters, and those made of others. `f` is the
// suffix of the name. An integer reaches a pseudo-instruction as a double.
#define EMULATOR_ON_DOUBLES(name, x, y)                                                        \
  EMULATOR_PTX(double, "d", "emulator." #name ".f64 %0, %1, %2;", "d"(static_cast<double>(x)), \
               "d"(static_cast<double>(y)))
#define EMULATOR_COMPOSITES(T, f, word)                                                            \
  EMULATOR_FORMULA(T, ldexp##f, (T x, int n), EMULATOR_ON_DOUBLES(ldexp, x, n))                    \
  EMULATOR_FORMULA(T, scalbn##f, (T x, int n), EMULATOR_ON_DOUBLES(ldexp, x, n))                   \
  EMULATOR_FORMULA(T, scalbln##f, (T x, long n), EMULATOR_ON_DOUBLES(ldexp, x, n))                 \
  EMULATOR_FORMULA(T, jn##f, (int n, T x), EMULATOR_ON_DOUBLES(jn, n, x))                          \
  EMULATOR_FORMULA(T, yn##f, (int n, T x), EMULATOR_ON_DOUBLES(yn, n, x))                          \
  EMULATOR_FORMULA(int, ilogb##f, (T x), __double2int_rz(logb(static_cast<double>(x))))            \
  EMULATOR_FORMULA(long long, llrint##f, (T x), __##word##2ll_rn(x))                               \
  EMULATOR_FORMULA(long long, llround##f, (T x), __##word##2ll_rz(round##f(x)))                    \
  EMULATOR_FORMULA(long, lrint##f, (T x), sizeof(long) == 8 ? llrint##f(x) : __##word##2int_rn(x)) \
  EMULATOR_FORMULA(long, lround##f, (T x), lrint##f(round##f(x)))                                  \
  EMULATOR_FORMULA(T, rhypot##f, (T x, T y), 1 / EMULATOR_ON_DOUBLES(hypot, x, y))                 \
  EMULATOR_FORMULA(T, norm3d##f, (T x, T y, T z),                                                  \
                   EMULATOR_ON_DOUBLES(hypot, EMULATOR_ON_DOUBLES(hypot, x, y), z))                \
  EMULATOR_FORMULA(T, norm4d##f, (T x, T y, T z, T w),                                             \
                   hypot(EMULATOR_ON_DOUBLES(hypot, x, y), EMULATOR_ON_DOUBLES(hypot, z, w)))      \
  EMULATOR_FORMULA(T, rnorm3d##f, (T x, T y, T z), 1 / norm3d(x, y, z))                            \
  EMULATOR_FORMULA(T, rnorm4d##f, (T x, T y, T z, T w), 1 / norm4d(x, y, z, w))                    \
  static EMULATOR_DEVICE T norm##f(int count, const T* values) {                                   \
    double length = 0;                                                                             \
    for (int i = 0; i < count; ++i) length = EMULATOR_ON_DOUBLES(hypot, length, values[i]);        \
    return length;                                                                                 \
  }                                                                                                \
  EMULATOR_FORMULA(T, rnorm##f, (int count, const T* values), 1 / norm##f(count, values))          \
  static EMULATOR_DEVICE T frexp##f(T x, int* exponent) {                                          \
    const int power = __double2int_rz(EMULATOR_ON_DOUBLES(frexp_exponent, x, 0));                  \
    *exponent = power;                                                                             \
    return ldexp##f(x, -power);                                                                    \
  }                                                                                                \
  static EMULATOR_DEVICE T modf##f(T x, T* whole) {                                                \
    *whole = trunc(x);                                                                             \
    return EMULATOR_ON_DOUBLES(modf_fraction, x, 0);                                               \
  }                                                                                                \
  static EMULATOR_DEVICE T remquo##f(T x, T y, int* quotient) {                                    \
    *quotient = __double2int_rz(EMULATOR_ON_DOUBLES(remquo_quotient, x, y));                       \
    return remainder(x, y);                                                                        \
  }                                                                                                \
  static EMULATOR_DEVICE void sincos##f(T x, T* sine, T* cosine) {                                 \
    *sine = sin(x);                                                                                \
    *cosine = cos(x);                                                                              \
  }                                                                                                \
  static EMULATOR_DEVICE void sincospi##f(T x, T* sine, T* cosine) {                               \
    *sine = sinpi(x);                                                                              \
    *cosine = cospi(x);                                                                            \
  }
EMULATOR_COMPOSITES(double, , double)
EMULATOR_COMPOSITES(float, f, float) EMULATOR_OVERLOADS(int, ilogb) EMULATOR_OVERLOADS(long, lrint)
EMULATOR_OVERLOADS(long, lround) EMULATOR_OVERLOADS(long long, llrint)
EMULATOR_OVERLOADS(long long, llround)
EMULATOR_FORMULA(float, ldexp, (float x, int n), ldexpf(x, n))
EMULATOR_FORMULA(float, scalbn, (float x, int n), scalbnf(x, n))
EMULATOR_FORMULA(float, scalbln, (float x, long n), scalblnf(x, n))
EMULATOR_FORMULA(float, jn, (int n, float x), jnf(n, x))
EMULATOR_FORMULA(float, yn, (int n, float x), ynf(n, x))
EMULATOR_FORMULA(float, frexp, (float x, int* exponent), frexpf(x, exponent))
EMULATOR_FORMULA(float, modf, (float x, float* whole), modff(x, whole))
EMULATOR_FORMULA(float, remquo, (float x, float y, int* quotient), remquof(x, y, quotient))
EMULATOR_FORMULA(void, sincos, (float x, float* sine, float* cosine), sincosf(x, sine, cosine))
EMULATOR_FORMULA(void, sincospi, (float x, float* sine, float* cosine), sincospif(x, sine, cosine))

#define EMULATOR_CLASSIFY(name, test)            \
  EMULATOR_FORMULA(bool, name, (float x), test)  \
  EMULATOR_FORMULA(bool, name, (double x), test) \
  namespace std {                                \
  using ::name;                                  \
  }
EMULATOR_CLASSIFY(isnan, __builtin_isnan(x)) EMULATOR_CLASSIFY(isinf, __builtin_isinf(x))
EMULATOR_CLASSIFY(isfinite, __builtin_isfinite(x))
EMULATOR_CLASSIFY(signbit, __builtin_signbit(x))
// The C library's names for the same.
EMULATOR_FORMULA(int, __isnanf, (float x), isnan(x))
EMULATOR_FORMULA(int, __isnan, (double x), isnan(x))
EMULATOR_FORMULA(int, __isinff, (float x), isinf(x))
EMULATOR_FORMULA(int, __isinf, (double x), isinf(x))
EMULATOR_FORMULA(int, __finitef, (float x), isfinite(x))
EMULATOR_FORMULA(int, __finite, (double x), isfinite(x))
EMULATOR_FORMULA(int, __signbitf, (float x), signbit(x))
EMULATOR_FORMULA(int, __signbit, (double x), signbit(x))

EMULATOR_IN_STD(pow) EMULATOR_IN_STD(fma) EMULATOR_IN_STD(nan) EMULATOR_IN_STD(ldexp)
EMULATOR_IN_STD(scalbn) EMULATOR_IN_STD(scalbln) EMULATOR_IN_STD(frexp) EMULATOR_IN_STD(modf)
EMULATOR_IN_STD(remquo)
namespace std {
using ::abs;
using ::labs;
using ::llabs;
}  // namespace std

// C++ takes arguments of mixed types as doubles. Only in libstdc++ can a kernel call those overloads.
#if !__has_include(<bits/c++config.h>)
#define EMULATOR_MIXED(name)                                                             \
  template <class A, class B,                                                            \
            class = typename ::emulator::detail::TypeIf<                                 \
                __is_arithmetic(A) && __is_arithmetic(B) &&                              \
                    (__is_integral(A) || !__is_same(A, B)), void>::Type>                 \
  static EMULATOR_DEVICE double name(A x, B y) {                                         \
    return name(static_cast<double>(x), static_cast<double>(y));                         \
  }                                                                                      \
  EMULATOR_IN_STD(name)
EMULATOR_MIXED(pow) EMULATOR_MIXED(atan2) EMULATOR_MIXED(hypot) EMULATOR_MIXED(fmod)
EMULATOR_MIXED(remainder) EMULATOR_MIXED(fdim) EMULATOR_MIXED(nextafter) EMULATOR_MIXED(fmin)
EMULATOR_MIXED(fmax) EMULATOR_MIXED(copysign)
#undef EMULATOR_MIXED
#endif
// clang-format on

#undef EMULATOR_CLASSIFY
#undef EMULATOR_COMPOSITES
#undef EMULATOR_ON_DOUBLES
#undef EMULATOR_STANDARD_FAST
#undef EMULATOR_FAST_OR_EXACT
#undef EMULATOR_BUILT_IN_BINARY
#undef EMULATOR_BUILT_IN
#undef EMULATOR_STANDARD_BINARY
#undef EMULATOR_EXTRA
#undef EMULATOR_STANDARD
#undef EMULATOR_INSTRUCTION
#undef EMULATOR_IN_STD
#undef EMULATOR_OVERLOADS
