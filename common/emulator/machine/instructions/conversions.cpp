// This file is hot. It holds cvt. In a Form, `type` is what is converted and `result` its new type.
#include <algorithm>
#include <cmath>

#include "machine/instructions/arithmetic.h"
#include "machine/small_floats.h"

namespace emulator::arithmetic {
namespace {

// Both extend the bits under `mask`, whose top bit is `sign` if it is a sign, and 0 if not.
uint32_t extend32(uint32_t a, uint32_t mask, uint32_t sign) { return ((a & mask) ^ sign) - sign; }
Words extend64(uint32_t a, uint32_t mask, uint32_t sign) {
  return {extend32(a, mask, sign), (a & sign) != 0 ? ~0U : 0U};
}

template <class To, class From>
To converted(From a) {
  return static_cast<To>(a);
}
int32_t truncated(float a) {
  const auto inside = static_cast<int32_t>(std::fabs(a) < 0x1p31F ? a : 0.0F);
  return a >= 0x1p31F ? INT32_MAX : a <= -0x1p31F ? INT32_MIN : inside;
}
uint32_t truncated_unsigned(float a) {
  const auto inside = static_cast<uint32_t>(static_cast<int64_t>(a > 0 && a < 0x1p32F ? a : 0.0F));
  return a >= 0x1p32F ? UINT32_MAX : inside;
}
int32_t truncated_double(double a) {
  const auto inside = static_cast<int32_t>(std::fabs(a) < 0x1p31 ? a : 0.0);
  return a >= 0x1p31 ? INT32_MAX : a > -0x1p31 ? inside : INT32_MIN;
}

// Adding 2^23 leaves no bits for a fraction.
template <Rounding Mode>
float whole32(float a) {
  const float size = std::fabs(a);
  float whole = size < 0x1p23F ? (size + 0x1p23F) - 0x1p23F : size;
  const bool goes_out = Mode == Rounding::kUp ? a > 0 : Mode == Rounding::kDown && a < 0;
  if constexpr (Mode != Rounding::kNearest) {
    whole -= whole > size ? 1.0F : 0.0F;
    whole += goes_out && whole < size ? 1.0F : 0.0F;
  }
  return std::isnan(a) ? same_bits<float>(0x7fffffffU) : std::copysign(whole, a);
}
double widened_after_flush(float a) { return std::isnan(a) ? same_bits<float>(0x7fffffffU) : a; }
uint32_t to_half(float a) { return float_to_half(a); }
uint32_t to_bfloat16(float a) { return float_to_bfloat16(a); }

uint64_t clamped(uint64_t value, bool is_negative, unsigned bits, bool to_signed) {
  const uint64_t highest = low_bits(~0ULL, to_signed ? bits - 1 : bits);
  if (!is_negative) return std::min(value, highest);
  return to_signed ? std::max(value, ~highest) : 0;
}

uint64_t integer_to_integer(const Form& form, Inputs in) {
  if (!form.saturates) return in.a;
  return clamped(in.a, form.is_signed() && as_signed(in.a) < 0, 8 * ptx::bytes_of(form.result),
                 ptx::is_signed(form.result));
}

uint64_t integer_to_float(const Form& form, Inputs in) {
  const bool is_negative = form.is_signed() && as_signed(in.a) < 0;
  return float_output(form, rounded(is_negative, is_negative ? 0 - in.a : in.a, 0,
                                    format_of(form.result), form.rounding));
}

// Here .ftz concerns only f32, and not on its way to f16.
double input_of(const Form& form, uint64_t bits) {
  return form.type == Type::kF32 && form.result != Type::kF16
             ? float_input(form, bits)
             : value_of(bits, format_of(form.type));
}

uint64_t float_to_integer(const Form& form, Inputs in) {
  const double value = whole_number(input_of(form, in.a), form.rounding);
  const unsigned bits = 8 * ptx::bytes_of(form.result);
  if (std::isnan(value)) return bits == 64 || form.type == Type::kF64 ? 1ULL << (bits - 1) : 0;
  uint64_t whole = value >= 0x1p64 ? ~0ULL : 1ULL << 63;
  if (value >= 0 && value < 0x1p64) whole = static_cast<uint64_t>(value);
  if (value < 0 && value > -0x1p63) whole = 0 - static_cast<uint64_t>(-value);
  return clamped(whole, value < 0, bits, ptx::is_signed(form.result));
}

enum : unsigned { kToWholeNumber = 1, kStaysFinite = 2 };

// A conversion between f64 and the 16-bit or 32-bit types keeps a NaN's sign and the top of its
// payload.
uint64_t converted_nan(const Form& form, uint64_t bits) {
  const Format from = format_of(form.type), to = format_of(form.result);
  if (form.rounding == Rounding::kNearestAway)  // it merely cuts the fraction short
    return (bits >> 13) - ((form.variant & kStaysFinite) != 0 ? 1 : 0);
  if (to.sign() <= 0x80 || (form.type != Type::kF64 && form.result != Type::kF64)) return to.nan();
  if (form.flushes && form.type == Type::kF32) bits = from.nan();
  const uint64_t payload = bits << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
  return ((bits & from.sign()) != 0 ? to.sign() : 0) | (to.largest() + 1) |
         to.smallest_normal() / 2 | payload;
}

uint64_t float_to_float(const Form& form, Inputs in) {
  double value = input_of(form, in.a);
  if ((form.variant & kToWholeNumber) != 0) value = whole_number(value, form.rounding);
  const Format& format = format_of(form.result);
  uint64_t bits = (form.variant & kStaysFinite) != 0 ? rounded_finite(value, format, form.rounding)
                                                     : rounded(value, format, form.rounding);
  if (std::isnan(value)) bits = converted_nan(form, in.a);
  Form output = form;
  output.flushes = form.flushes && form.result == Type::kF32;
  bits = float_output(output, bits);
  return form.result == Type::kTf32 ? bits << 13 : bits;
}

// The first input becomes the high element.
uint64_t floats_to_pair(const Form& form, Inputs in) {
  return float_to_float(form, {in.a, 0, 0, 0}) << 8 * ptx::bytes_of(form.result) |
         float_to_float(form, {in.b, 0, 0, 0});
}

uint64_t pair_to_pair(const Form& form, Inputs in) {
  return floats_to_pair(form, {in.a >> form.bits(), low_bits(in.a, form.bits()), 0, 0});
}

// A register that is wider than the result gets it extended as its own type says.
void emit_between_integers(Decoder& decoder, const Form& form) {
  const unsigned from = form.bits(), to = 8 * ptx::bytes_of(form.result);
  const bool loses_sign = form.is_signed() && !ptx::is_signed(form.result) && from < to && to < 32;
  if (form.saturates || loses_sign || (from == 64 && to == 64))
    return emit_scalar(decoder, integer_to_integer, form, form.result, {form.type});
  const uint64_t mask = low_bits(~0ULL, std::min(from, to));
  const bool is_signed = ptx::is_signed(from < to ? form.type : form.result);
  const Slot value = decoder.source(1, form.type);
  if (to == 32 && from >= 32) {
    decoder.emit(copy_rows(1), {decoder.destination(std::size_t{0}, form.result), value});
    return;
  }
  decoder.emit(to == 64 ? each_lane_vectorized<extend64>() : each_lane_vectorized<extend32>(),
               {decoder.destination(std::size_t{0}, form.result), value, decoder.constant(mask),
                decoder.constant(is_signed ? mask / 2 + 1 : 0)});
}

// Between f32 and f64, every processor treats a NaN as the GPU does.
Handler common_conversion(const Form& form) {
  if (form.flushes || form.saturates || form.has_relu) return nullptr;
  const auto is = [&](Type to, Type from) { return form.result == to && form.type == from; };
  if (is(Type::kS32, Type::kF64) && form.rounding == Rounding::kTowardZero)
    return each_lane<truncated_double>();
  if (form.rounding != Rounding::kNearest || form.variant != 0) return nullptr;
  if (is(Type::kF32, Type::kS32)) return each_lane<converted<float, int32_t>>();
  if (is(Type::kF32, Type::kU32)) return each_lane<converted<float, uint32_t>>();
  if (is(Type::kF32, Type::kU16)) return each_lane<converted<float, std::uint16_t>>();
  if (is(Type::kF32, Type::kS16)) return each_lane<converted<float, std::int16_t>>();
  if (is(Type::kF32, Type::kU64)) return each_lane<converted<float, uint64_t>>();
  if (is(Type::kF32, Type::kS64)) return each_lane<converted<float, int64_t>>();
  if (is(Type::kF64, Type::kU64)) return each_lane<converted<double, uint64_t>>();
  if (is(Type::kF64, Type::kS64)) return each_lane<converted<double, int64_t>>();
  if (is(Type::kF64, Type::kU32)) return each_lane<converted<double, uint32_t>>();
  if (is(Type::kF64, Type::kS32)) return each_lane<converted<double, int32_t>>();
  if (is(Type::kF64, Type::kF32)) return each_lane<converted<double, float>>();
  if (is(Type::kF32, Type::kF64)) return each_lane<converted<float, double>>();
  if (is(Type::kF32, Type::kF16)) return each_lane_vectorized<half_to_float>();
  if (is(Type::kF16, Type::kF32)) return each_lane_vectorized<to_half>();
  if (is(Type::kF32, Type::kBf16)) return each_lane_vectorized<bfloat16_to_float>();
  if (is(Type::kBf16, Type::kF32)) return each_lane_vectorized<to_bfloat16>();
  return nullptr;
}

// False, with nothing emitted, unless it makes a whole number of an f32, in 32 bits.
bool emit_whole_number(Decoder& decoder, const Form& form) {
  const bool is_float = form.result == Type::kF32;
  if (form.type != Type::kF32 || form.variant != kToWholeNumber || form.saturates ||
      form.has_relu || (!is_float && form.result != Type::kS32 && form.result != Type::kU32))
    return false;
  const Handler by_rounding[] = {each_lane_vectorized<whole32<Rounding::kNearest>>(),
                                 each_lane_vectorized<whole32<Rounding::kTowardZero>>(),
                                 each_lane_vectorized<whole32<Rounding::kDown>>(),
                                 each_lane_vectorized<whole32<Rounding::kUp>>()};
  const Handler make_whole = by_rounding[static_cast<int>(form.rounding)];
  Slot value = decoder.source(1, form.type);
  if (form.flushes) value = emit_flush(decoder, decoder.scratch(1), value);
  if (!is_float && form.rounding != Rounding::kTowardZero) {
    const Slot whole = decoder.scratch(1);
    decoder.emit(make_whole, {whole, value});
    value = whole;
  }
  const Handler last = is_float                    ? make_whole
                       : form.result == Type::kS32 ? each_lane<truncated>()
                                                   : each_lane<truncated_unsigned>();
  decoder.emit(last, {decoder.destination(std::size_t{0}, form.result), value});
  return true;
}

// The same for .ftz between f32 and f64, which --use_fast_math puts on each such conversion.
bool emit_flushing(Decoder& decoder, const Form& form) {
  if (!form.flushes || form.saturates || form.rounding != Rounding::kNearest || form.variant != 0)
    return false;
  if (form.result == Type::kF64 && form.type == Type::kF32) {
    const Slot value = emit_flush(decoder, decoder.scratch(1), decoder.source(1, form.type));
    decoder.emit(each_lane<widened_after_flush>(),
                 {decoder.destination(std::size_t{0}, form.result), value});
    return true;
  }
  if (form.result != Type::kF32 || form.type != Type::kF64) return false;
  const Slot value = decoder.source(1, form.type), narrow = decoder.scratch(1);
  decoder.emit(each_lane<converted<float, double>>(), {narrow, value});
  emit_flush(decoder, decoder.destination(std::size_t{0}, form.result), narrow);
  return true;
}

void decode_cvt(Decoder& decoder) {
  Form form = take_float_form(decoder);
  const Type to = form.result = form.type, from = form.type = decoder.take_type();
  if (const int whole = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"}); whole >= 0) {
    form.rounding = static_cast<Rounding>(whole);
    form.variant = kToWholeNumber;
  }
  if (decoder.take("satfinite")) form.variant |= kStaysFinite;

  if (!ptx::is_float(to) && !ptx::is_float(from)) return emit_between_integers(decoder, form);
  if (emit_whole_number(decoder, form) || emit_flushing(decoder, form)) return;
  if (const Handler handler = common_conversion(form))
    return emit_typed(decoder, handler, {to, from});
  if (element_of(to) != to && element_of(from) == from)
    return emit_scalar(decoder, floats_to_pair, form, to, {from, from});
  Scalar convert = element_of(to) != to ? pair_to_pair : float_to_float;
  if (!ptx::is_float(from)) convert = integer_to_float;
  if (!ptx::is_float(to)) convert = float_to_integer;
  emit_scalar(decoder, convert, form, to, {from});
}

// The variant is the position of the elements' type in decode_pack().
uint64_t pack(const Form& form, Inputs in) {
  const unsigned bits = 2U << form.variant / 2;
  const auto element = [&](uint64_t value) {
    return low_bits(clamped(value, as_signed(value) < 0, bits, form.variant % 2 != 0), bits);
  };
  return (in.c << bits | element(in.a)) << bits | element(in.b);
}

void decode_pack(Decoder& decoder) {
  const int element = decoder.take_one_of({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  decoder.take("pack");
  if (element < 0 || !decoder.take("sat") || !decoder.take("s32")) decoder.refuse();
  Form form;
  form.variant = static_cast<unsigned>(element);
  if (decoder.take("b32"))
    return emit_scalar(decoder, pack, form, Type::kU32, {Type::kS32, Type::kS32, Type::kB32});
  emit_scalar(decoder, pack, form, Type::kU32, {Type::kS32, Type::kS32});
}

}  // namespace

void add_conversions(InstructionSet& set) {
  set["cvt"] = decode_cvt;
  set["cvt.pack"] = decode_pack;
}

}  // namespace emulator::arithmetic
