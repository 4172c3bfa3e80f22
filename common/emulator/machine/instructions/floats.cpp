// This file is hot. It holds floating-point arithmetic. An approximate instruction gives a
// result within its stated error, but not always the H100's last bits.
#include <algorithm>
#include <cmath>

#include "emulator/math_special.h"
#include "machine/instructions/arithmetic.h"

namespace emulator::arithmetic {
namespace {

constexpr uint64_t kQuiet = 1ULL << 51;

// A GPU has one NaN for f32. An f64 operation passes on the NaN of an operand, made quiet.
EMULATOR_ALWAYS_INLINE float checked(float result, float /*a*/, float /*b*/, float /*c*/ = 0) {
  return std::isnan(result) ? same_bits<float>(0x7fffffffU) : result;
}
EMULATOR_ALWAYS_INLINE double checked(double result, double a, double b, double c = 0) {
  auto nan = same_bits<double>(kDouble.nan());
  nan = std::isnan(a) ? a : nan;
  nan = std::isnan(c) ? c : nan;
  nan = std::isnan(b) ? b : nan;
  return std::isnan(result) ? same_bits<double>(same_bits<uint64_t>(nan) | kQuiet) : result;
}

template <class T>
T add(T a, T b) {
  return checked(a + b, a, b);
}
template <class T>
T subtract(T a, T b) {
  return checked(a - b, a, b);
}
template <class T>
T multiply(T a, T b) {
  return checked(a * b, a, b);
}
template <class T>
T divide(T a, T b) {
  return checked(a / b, b, a);
}
template <class T>
T square_root(T a) {
  return checked(std::sqrt(a), a, a);
}
template <class T>
T reciprocal(T a) {
  return checked(1 / a, a, a);
}
template <class T>
T fused(T a, T b, T c) {
  return checked(std::fma(a, b, c), a, b, c);
}
float negate(float a) { return checked(-a, a, a); }
float absolute(float a) { return checked(std::fabs(a), a, a); }
double negate64(double a) { return checked(-a, a, a); }
double absolute64(double a) { return checked(std::fabs(a), a, a); }

// A NaN loses to a number, and -0 is less than +0.
template <bool IsMaximum>
float extreme32(float a, float b) {
  const auto x = same_bits<uint32_t>(a), y = same_bits<uint32_t>(b);
  float result = (IsMaximum ? a > b : a < b) ? a : b;
  result = a == b ? same_bits<float>(IsMaximum ? x & y : x | y) : result;
  return checked(std::isnan(b) ? a : result, a, b);
}

uint32_t flush(uint32_t bits) { return (bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits; }

// For processors without a fused multiply-add, where the C library's is slow or, in MinGW, inexact.
// The sum is rounded to an odd double, from which a second rounding cannot go wrong.
[[maybe_unused]] float fused_in_doubles(float a, float b, float c) {
  const double product = double{a} * b, sum = product + c, of_c = sum - product;
  const double error = (product - (sum - of_c)) + (c - of_c);
  auto bits = same_bits<uint64_t>(sum);
  if (error < 0 || error > 0) bits = (bits - ((error < 0) != (sum < 0) ? 1 : 0)) | 1;
  return checked(static_cast<float>(same_bits<double>(bits)), a, b);
}

// Null leaves it to the exact, slow function.
Handler fuser(Type type) {
  const bool is_single = type == Type::kF32;
#if defined(__aarch64__) || defined(_M_ARM64)
  return is_single ? each_lane<fused<float>>() : each_lane<fused<double>>();
#else
#ifdef EMULATOR_CHOOSES_VECTORS
  if (has_wide_vectors())
    return is_single ? Handler{lanewise::wide<lanewise::run<fused<float>>>}
                     : Handler{lanewise::wide<lanewise::run<fused<double>>>};
#endif
  return is_single ? each_lane<fused_in_doubles>() : nullptr;
#endif
}

// The same operations for every other format and rounding mode.

uint64_t finish(const Form& form, uint64_t bits, Inputs in) {
  if (form.type == Type::kF64) {
    bits = same_bits<uint64_t>(checked(same_bits<double>(bits), same_bits<double>(in.a),
                                       same_bits<double>(in.b), same_bits<double>(in.c)));
  }
  return float_output(form, bits);
}

uint64_t any_fma(const Form& form, double a, double b, double c, Inputs in) {
  const Format& format = format_of(form.type);
  uint64_t bits = rounded_fma(a, b, c, format, form.rounding);
  // .ftz also flushes what reaches the smallest normal number only by rounding as a subnormal.
  if (form.flushes && (bits & ~format.sign()) == format.smallest_normal() &&
      (rounded_fma(2 * a, b, 2 * c, format, form.rounding) & ~format.sign()) <
          2 * format.smallest_normal()) {
    bits &= format.sign();
  }
  return finish(form, bits, in);
}
uint64_t any_add(const Form& form, Inputs in) {
  return any_fma(form, float_input(form, in.a), 1, float_input(form, in.b), in);
}
uint64_t any_subtract(const Form& form, Inputs in) {
  return any_fma(form, float_input(form, in.a), 1, -float_input(form, in.b), in);
}
uint64_t any_multiply(const Form& form, Inputs in) {
  const double keeps_every_zero = form.rounding == Rounding::kDown ? 0.0 : -0.0;
  return any_fma(form, float_input(form, in.a), float_input(form, in.b), keeps_every_zero, in);
}
uint64_t any_fused(const Form& form, Inputs in) {
  return any_fma(form, float_input(form, in.a), float_input(form, in.b), float_input(form, in.c),
                 in);
}
uint64_t any_divide(const Form& form, Inputs in) {
  const double a = float_input(form, in.a), b = float_input(form, in.b);
  return finish(form, rounded_quotient(a, b, format_of(form.type), form.rounding),
                {in.b, in.a, 0, 0});
}
uint64_t any_reciprocal(const Form& form, Inputs in) {
  return any_divide(form, {format_of(form.type).one(), in.a, 0, 0});
}
uint64_t any_root(const Form& form, Inputs in) {
  return finish(form, rounded_root(float_input(form, in.a), format_of(form.type), form.rounding),
                in);
}
uint64_t any_negate(const Form& form, Inputs in) {
  return finish(form, rounded(-float_input(form, in.a), format_of(form.type)), in);
}
uint64_t any_absolute(const Form& form, Inputs in) {
  return finish(form, rounded(std::fabs(float_input(form, in.a)), format_of(form.type)), in);
}

enum : unsigned { kIsMaximum = 1, kKeepsNan = 2, kMultipliesSigns = 4 };

uint64_t any_extreme(const Form& form, Inputs in) {
  double a = float_input(form, in.a), b = float_input(form, in.b);
  const Format& format = format_of(form.type);
  uint64_t sign = 0;
  if ((form.variant & kMultipliesSigns) != 0) {
    sign = (in.a ^ in.b) & format.sign();
    a = std::fabs(a);
    b = std::fabs(b);
  }
  const bool a_is_less = a < b || (a == b && std::signbit(a));
  double result = a_is_less == ((form.variant & kIsMaximum) != 0) ? b : a;
  if (std::isnan(a) || std::isnan(b))
    result = std::isnan(a) == ((form.variant & kKeepsNan) != 0) ? a : b;
  return finish(form, rounded(result, format) | (std::isnan(result) ? 0 : sign), in);
}

// The hardware multiplies by a reciprocal, which is zero for a divisor beyond 2^126.
float divide_approximately(float a, float b) {
  const float product = a * std::copysign(0.0F, b), quotient = a / b;
  return checked(std::fabs(b) > 0x1p126F ? product : quotient, a, b);
}

struct Exact {
  Scalar function;
  Form form;
};

// The size of a number, doubled, less one: zero wraps around, and so becomes the largest.
uint32_t rank_of_size(uint32_t bits) { return (bits << 1) - 1; }

// Makes the result of an f32 instruction with .ftz from operand 4, which was computed without it.
// The few lanes with a subnormal input, or with the smallest normal result, are computed again.
EMULATOR_ALWAYS_INLINE void flush_result(Warp& warp, const Instruction& instruction) {
  constexpr uint32_t kSmallestNormal = 1U << 23;
  const auto operand = [&](int index) { return warp.rows(instruction.operands[index])->words; };
  const uint32_t *a = operand(1), *b = operand(2), *c = operand(3), *results = operand(4);
  Row flushed, is_doubtful;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    flushed.words[lane] = flush(results[lane]);
    const uint32_t least =
        std::min(std::min(rank_of_size(a[lane]), rank_of_size(b[lane])), rank_of_size(c[lane]));
    is_doubtful.words[lane] = (least < rank_of_size(kSmallestNormal) ? 1 : 0) |
                              (results[lane] << 1 == kSmallestNormal << 1 ? 1 : 0);
  }
  const Exact& exact = instruction.details_as<Exact>();
  for (const unsigned lane : Each{nonzero_lanes(is_doubtful) & warp.active}) {
    flushed.words[lane] =
        static_cast<uint32_t>(exact.function(exact.form, {a[lane], b[lane], c[lane], 0}));
  }
  warp.write(instruction.operands[0], &flushed, 1);
}

// The handlers are for f32 and f64 when they round to nearest, and either may be null.
void emit_float(Decoder& decoder, const Form& form, unsigned inputs, Scalar any, Handler for_f32,
                Handler for_f64 = nullptr) {
  if (emit_on_halves(decoder, form)) return;
  Handler handler = form.type == Type::kF32 ? for_f32 : nullptr;
  if (form.type == Type::kF64 && !form.flushes) handler = for_f64;
  if (handler == nullptr || form.rounding != Rounding::kNearest || form.saturates || form.has_relu)
    return emit_scalar(decoder, any, form, inputs);
  if (!form.flushes) return emit_alike(decoder, handler, form.type, inputs);
  const Slot zero = decoder.constant(0), unflushed = decoder.scratch(1);
  Slot in[3] = {zero, zero, zero};
  for (unsigned i = 0; i < inputs; ++i) in[i] = decoder.source(1 + i, form.type);
  const Slot result = decoder.destination(std::size_t{0}, form.type);
  decoder.emit(handler, {unflushed, in[0], in[1], in[2]});
  Exact exact{any, form};
  exact.form.result = form.type;
  decoder.emit(vectorized<flush_result>(), {result, in[0], in[1], in[2], unflushed}).details =
      decoder.keep(exact);
}

void decode_add(Decoder& decoder) {
  emit_float(decoder, take_float_form(decoder), 2, any_add, each_lane_vectorized<add<float>>(),
             each_lane_vectorized<add<double>>());
}
void decode_sub(Decoder& decoder) {
  emit_float(decoder, take_float_form(decoder), 2, any_subtract,
             each_lane_vectorized<subtract<float>>(), each_lane_vectorized<subtract<double>>());
}
void decode_mul(Decoder& decoder) {
  emit_float(decoder, take_float_form(decoder), 2, any_multiply,
             each_lane_vectorized<multiply<float>>(), each_lane_vectorized<multiply<double>>());
}
void decode_fma(Decoder& decoder) {
  const Form form = take_float_form(decoder);
  emit_float(decoder, form, 3, any_fused, fuser(Type::kF32), fuser(Type::kF64));
}
void decode_div(Decoder& decoder) {
  const bool is_approximate = decoder.take_one_of({"approx", "full"}) == 0;
  emit_float(decoder, take_float_form(decoder), 2, any_divide,
             is_approximate ? each_lane_vectorized<divide_approximately>()
                            : each_lane_vectorized<divide<float>>(),
             each_lane<divide<double>>());
}
void decode_abs(Decoder& decoder) {
  emit_float(decoder, take_float_form(decoder), 1, any_absolute, each_lane<absolute>(),
             each_lane<absolute64>());
}
void decode_neg(Decoder& decoder) {
  emit_float(decoder, take_float_form(decoder), 1, any_negate, each_lane<negate>(),
             each_lane<negate64>());
}

template <bool IsMaximum>
void decode_extreme(Decoder& decoder) {
  Form form = take_float_form(decoder);
  if (decoder.take("NaN")) form.variant |= kKeepsNan;
  if (decoder.take("xorsign") && decoder.take("abs")) form.variant |= kMultipliesSigns;
  const Handler plain = form.variant == 0 ? each_lane_vectorized<extreme32<IsMaximum>>() : nullptr;
  if (IsMaximum) form.variant |= kIsMaximum;
  emit_float(decoder, form, 2, any_extreme, plain);
}

// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 see only the high word, and give only that.
template <Scalar Function>
uint64_t on_high_word(const Form& form, Inputs in) {
  constexpr uint64_t kHighWord = 0xffffffff00000000;
  const uint64_t result = Function(form, {in.a & kHighWord, 0, 0, 0});
  return (kDouble.is_nan(result) ? kDouble.sign() - 1 : result) & kHighWord;
}

void decode_rcp(Decoder& decoder) {
  const bool is_approximate = decoder.take("approx");
  const Form form = take_float_form(decoder);
  if (is_approximate && form.type == Type::kF64)
    return emit_scalar(decoder, on_high_word<any_reciprocal>, form, 1);
  emit_float(decoder, form, 1, any_reciprocal, each_lane<reciprocal<float>>(),
             each_lane<reciprocal<double>>());
}

void decode_sqrt(Decoder& decoder) {
  decoder.take("approx");
  emit_float(decoder, take_float_form(decoder), 1, any_root, each_lane<square_root<float>>(),
             each_lane<square_root<double>>());
}

template <double (*Function)(double)>
uint64_t approximation(const Form& form, Inputs in) {
  return finish(form, rounded(Function(float_input(form, in.a)), format_of(form.type)), in);
}

template <double (*Function)(double)>
float approximation32(float a) {
  return checked(static_cast<float>(Function(a)), a, a);
}

template <double (*Function)(double)>
void decode_approximation(Decoder& decoder) {
  decoder.take("approx");
  emit_float(decoder, take_float_form(decoder), 1, approximation<Function>,
             each_lane<approximation32<Function>>());
}

double inverse_root(double x) { return 1 / std::sqrt(x); }
// The hardware first makes the angle a float's worth of turns, so its error grows with the angle.
double half_turns(double x) {
  return 2 * value_of(rounded(x * double{0.159154943F}, kSingle, Rounding::kTowardZero), kSingle);
}
double sine(double x) { return special::sinpi(half_turns(x)); }
double cosine(double x) { return special::cospi(half_turns(x)); }
double power_of_two(double x) { return std::exp2(x); }
double logarithm(double x) { return std::log2(x); }
double hyperbolic_tangent(double x) { return std::tanh(x); }

void decode_rsqrt(Decoder& decoder) {
  decoder.take("approx");
  const Form form = take_float_form(decoder);
  const bool is_coarse = form.type == Type::kF64 && form.flushes;
  if (is_coarse) return emit_scalar(decoder, on_high_word<approximation<inverse_root>>, form, 1);
  emit_float(decoder, form, 1, approximation<inverse_root>,
             each_lane<approximation32<inverse_root>>());
}

// The sign comes from the first operand, the reverse of C's order.
uint32_t with_sign_of(uint32_t a, uint32_t b) { return (a & 0x80000000) | (b & 0x7fffffff); }

void decode_copysign(Decoder& decoder) {
  const Scalar copy = [](const Form& form, Inputs in) {
    const uint64_t sign = format_of(form.type).sign();
    return (in.a & sign) | (in.b & ~sign);
  };
  const Form form = take_float_form(decoder);
  if (form.type == Type::kF32) return emit_alike(decoder, each_lane<with_sign_of>(), form.type, 2);
  emit_scalar(decoder, copy, form, 2);
}

}  // namespace

Slot emit_flush(Decoder& decoder, Slot to, Slot from) {
  decoder.emit(each_lane_vectorized<flush>(), {to, from});
  return to;
}

const Shared kOnFloats{decode_add,          decode_sub, decode_mul, decode_fma,
                       decode_div,          decode_abs, decode_neg, decode_extreme<false>,
                       decode_extreme<true>};

void add_floats(InstructionSet& set) {
  set["fma"] = decode_fma;
  set["rcp"] = decode_rcp;
  set["sqrt"] = decode_sqrt;
  set["rsqrt"] = decode_rsqrt;
  set["copysign"] = decode_copysign;
  set["sin"] = decode_approximation<sine>;
  set["cos"] = decode_approximation<cosine>;
  set["ex2"] = [](Decoder& decoder) {
    decoder.take("approx");
    emit_float(decoder, take_float_form(decoder), 1, approximation<power_of_two>, exp2_of_floats());
  };
  set["lg2"] = decode_approximation<logarithm>;
  set["tanh"] = decode_approximation<hyperbolic_tangent>;
}

}  // namespace emulator::arithmetic
