// This file is hot. It holds integer arithmetic. The low 16 bits of a sum or a product depend on
// nothing above them, so those instructions use their 32-bit handlers for 16 bits too.
#include <algorithm>

#include "machine/instructions/arithmetic.h"

namespace emulator::arithmetic {
namespace {

uint32_t add32(uint32_t a, uint32_t b) { return a + b; }
uint32_t subtract32(uint32_t a, uint32_t b) { return a - b; }
uint32_t multiply32(uint32_t a, uint32_t b) { return a * b; }
uint32_t multiply_add32(uint32_t a, uint32_t b, uint32_t c) { return a * b + c; }
template <class T>
T minimum32(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T maximum32(T a, T b) {
  return a < b ? b : a;
}

Words add64(Words a, Words b) {
  const uint32_t low = a.low + b.low;
  return {low, a.high + b.high + static_cast<uint32_t>(low < a.low)};
}
Words subtract64(Words a, Words b) {
  return {a.low - b.low, a.high - b.high - static_cast<uint32_t>(a.low < b.low)};
}
uint32_t high_unsigned(uint32_t a, uint32_t b) {
  return static_cast<uint32_t>(uint64_t{a} * b >> 32);
}
uint32_t high_signed(uint32_t a, uint32_t b) {
  return high_unsigned(a, b) - ((0U - (a >> 31)) & b) - ((0U - (b >> 31)) & a);
}
Words wide_unsigned(uint32_t a, uint32_t b) { return {a * b, high_unsigned(a, b)}; }
Words wide_signed(uint32_t a, uint32_t b) { return {a * b, high_signed(a, b)}; }
Words multiply64(Words a, Words b) {
  return {a.low * b.low, high_unsigned(a.low, b.low) + a.low * b.high + a.high * b.low};
}

// An index times the size of an element: mul.wide by 2^variant.
template <class T>
EMULATOR_ALWAYS_INLINE void scale_index(Warp& warp, const Instruction& instruction) {
  const Row& indices = *warp.rows(instruction.operands[1]);
  const uint32_t left = instruction.variant, right = 32 - left;
  Row result[2];
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    result[0].words[lane] = indices.words[lane] << left;
    result[1].words[lane] = static_cast<uint32_t>(static_cast<T>(indices.words[lane]) >> right);
  }
  warp.write(instruction.operands[0], result, 2);
}

// A GPU does not trap on division by zero. An H100 gives all ones for both results.
template <class T, bool IsRemainder>
T divide(T a, T b) {
  using Unsigned = std::make_unsigned_t<T>;
  if (b == 0) return static_cast<T>(-1);
  if (std::is_signed_v<T> && b == static_cast<T>(-1))
    return IsRemainder ? 0 : static_cast<T>(Unsigned{0} - static_cast<Unsigned>(a));
  return static_cast<T>(IsRemainder ? a % b : a / b);
}

// A double has bits enough for its truncated quotient to be exact, and doubles divide in vectors.
// For unsigned numbers, whose conversions are slow, the top bit is moved out of the way.
double as_double(uint32_t a) { return static_cast<int32_t>(a ^ 1U << 31) + 0x1p31; }
uint32_t quotient_of(uint32_t a, uint32_t b) {
  const double quotient = as_double(a) / as_double(std::max(b, 2U));
  const auto whole = static_cast<uint32_t>(static_cast<int32_t>(quotient));
  return b == 1 ? a : whole;
}
template <bool IsSigned, bool IsRemainder>
uint32_t divide32(uint32_t a, uint32_t b) {
  const uint32_t a_sign = IsSigned ? 0U - (a >> 31) : 0, b_sign = IsSigned ? 0U - (b >> 31) : 0;
  const uint32_t size = quotient_of((a ^ a_sign) - a_sign, (b ^ b_sign) - b_sign);
  const uint32_t quotient = (size ^ a_sign ^ b_sign) - (a_sign ^ b_sign);
  return (IsRemainder ? a - quotient * b : quotient) | (b == 0 ? ~0U : 0U);
}

uint64_t saturated32(uint64_t value) {
  return static_cast<uint64_t>(std::clamp<int64_t>(as_signed(value), INT32_MIN, INT32_MAX));
}

bool is_less(const Form& form, uint64_t a, uint64_t b) {
  return form.is_signed() ? as_signed(a) < as_signed(b) : a < b;
}

uint64_t high_half(const Form& form, uint64_t a, uint64_t b) {
  if (form.bits() < 64) return static_cast<uint64_t>(as_signed(a * b) >> form.bits());
  const uint64_t high = high_product(a, b);
  return form.is_signed() ? high - (a >> 63) * b - (b >> 63) * a : high;
}

enum Part : unsigned { kLow, kHigh, kWide };

uint64_t multiply_add(const Form& form, Inputs in) {
  const uint64_t sum = (form.variant == kHigh ? high_half(form, in.a, in.b) : in.a * in.b) + in.c;
  return form.saturates ? saturated32(sum) : sum;
}

uint64_t multiply_add24(const Form& form, Inputs in) {
  const auto extended = form.is_signed() ? sign_extended : low_bits;
  const int64_t product = as_signed(extended(in.a, 24) * extended(in.b, 24));
  const uint64_t sum =
      static_cast<uint64_t>(form.variant == kHigh ? product >> 16 : product) + in.c;
  return form.saturates ? saturated32(sum) : sum;
}

// add.cc, addc and their kin. A subtraction adds the complement, and its flag means "no borrow".
struct Chain {
  enum Term { kAdd, kSubtract, kLowProduct, kHighProduct } term;
  Form form;
  bool takes_carry, gives_carry;
};

void add_with_carry(Warp& warp, const Instruction& instruction) {
  const Chain& chain = instruction.details_as<Chain>();
  const unsigned bits = chain.form.bits();
  for (const unsigned lane : Each{warp.active}) {
    const auto input = [&](unsigned index) -> uint64_t {
      const Row* const rows = warp.rows(instruction.operands[index]);
      if (bits == 64) return get<uint64_t>(rows, lane);
      return chain.form.is_signed() ? sign_extended(rows->words[lane], 32) : rows->words[lane];
    };
    uint64_t a = input(1), b = input(2);
    if (chain.term == Chain::kSubtract) b = ~b;
    if (chain.term >= Chain::kLowProduct) {
      a = chain.term == Chain::kLowProduct ? a * b : high_half(chain.form, a, b);
      b = input(3);
    }
    const bool carry =
        chain.takes_carry ? warp.carry.words[lane] != 0 : chain.term == Chain::kSubtract;
    a = low_bits(a, bits);
    const uint64_t sum = low_bits(a + b + (carry ? 1 : 0), bits);
    if (chain.gives_carry) warp.carry.words[lane] = (carry ? sum <= a : sum < a) ? 1 : 0;
    Row* const result = warp.rows(instruction.operands[0]);
    bits == 64 ? set(result, lane, sum) : set(result, lane, static_cast<uint32_t>(sum));
  }
}

Form take_form(Decoder& decoder) {
  Form form;
  form.saturates = decoder.take("sat");
  form.type = decoder.take_type();
  if (ptx::is_float(form.type) || form.type == Type::kB128) decoder.refuse();
  return form;
}

Part take_part(Decoder& decoder) {
  const int part = decoder.take_one_of({"lo", "hi", "wide"});
  if (part < 0) decoder.refuse("it needs .lo, .hi or .wide");
  return static_cast<Part>(part);
}

void emit_chain(Decoder& decoder, Chain::Term term, bool takes_carry, bool gives_carry) {
  const Form form = take_form(decoder);
  const Slot a = decoder.source(1, form.type), b = decoder.source(2, form.type);
  const Slot c = term >= Chain::kLowProduct ? decoder.source(3, form.type) : b;
  const Slot result = decoder.destination(std::size_t{0}, form.type);
  decoder.emit(add_with_carry, {result, a, b, c}).details =
      decoder.keep(Chain{term, form, takes_carry, gives_carry});
}

Chain::Term take_product_term(Decoder& decoder) {
  return take_part(decoder) == kHigh ? Chain::kHighProduct : Chain::kLowProduct;
}

Handler adder(unsigned bits) {
  return bits == 64 ? each_lane_vectorized<add64>() : each_lane_vectorized<add32>();
}
Handler subtracter(unsigned bits) {
  return bits == 64 ? each_lane_vectorized<subtract64>() : each_lane_vectorized<subtract32>();
}

void decode_integer_add(Decoder& decoder) {
  if (decoder.take("cc")) return emit_chain(decoder, Chain::kAdd, false, true);
  const Form form = take_form(decoder);
  if (!form.saturates && element_of(form.type) == form.type)
    return emit_alike(decoder, adder(form.bits()), form.type, 2);
  const Scalar add = [](const Form& f, Inputs in) {
    return f.saturates ? saturated32(in.a + in.b) : in.a + in.b;
  };
  emit_scalar(decoder, add, form, 2);
}

void decode_integer_sub(Decoder& decoder) {
  if (decoder.take("cc")) return emit_chain(decoder, Chain::kSubtract, false, true);
  const Form form = take_form(decoder);
  if (element_of(form.type) != form.type) decoder.refuse();
  if (!form.saturates) return emit_alike(decoder, subtracter(form.bits()), form.type, 2);
  const Scalar subtract = [](const Form&, Inputs in) { return saturated32(in.a - in.b); };
  emit_scalar(decoder, subtract, form, 2);
}

void decode_integer_neg(Decoder& decoder) {
  const Form form = take_form(decoder);
  const Slot value = decoder.source(1, form.type);
  decoder.emit(subtracter(form.bits()),
               {decoder.destination(std::size_t{0}, form.type), decoder.constant(0), value});
}

Type result_of(const Form& form) {
  if (form.variant != kWide) return form.type;
  if (form.bits() == 16) return form.is_signed() ? Type::kS32 : Type::kU32;
  return form.is_signed() ? Type::kS64 : Type::kU64;
}

// Null where the product is left to multiply_add().
Handler multiplier(const Form& form) {
  if (form.variant == kLow)
    return form.bits() == 64 ? each_lane_vectorized<multiply64>()
                             : each_lane_vectorized<multiply32>();
  if (form.bits() != 32 || form.saturates) return nullptr;
  if (form.variant == kHigh)
    return form.is_signed() ? each_lane_vectorized<high_signed>()
                            : each_lane_vectorized<high_unsigned>();
  return form.is_signed() ? each_lane_vectorized<wide_signed>()
                          : each_lane_vectorized<wide_unsigned>();
}

void emit_product(Decoder& decoder, const Form& form, Slot result) {
  const Slot a = decoder.source(1, form.type);
  const ptx::Operand& factor = decoder.operand(2);
  const int power = highest_bit(static_cast<uint64_t>(factor.value));
  if (form.variant == kWide && factor.kind == ptx::Operand::Kind::kInteger && power > 0 &&
      power < 31 && factor.value == int64_t{1} << power) {
    const Handler scale =
        form.is_signed() ? vectorized<scale_index<int32_t>>() : vectorized<scale_index<uint32_t>>();
    decoder.emit(scale, {result, a}).variant = static_cast<uint32_t>(power);
  } else {
    decoder.emit(multiplier(form), {result, a, decoder.source(2, form.type)});
  }
}

void decode_integer_mul(Decoder& decoder) {
  Form form = take_form(decoder);
  form.variant = take_part(decoder);
  if (multiplier(form) == nullptr)
    return emit_scalar(decoder, multiply_add, form, result_of(form), {form.type, form.type});
  emit_product(decoder, form, decoder.destination(std::size_t{0}, result_of(form)));
}

void decode_mad(Decoder& decoder) {
  if (decoder.take("cc")) return emit_chain(decoder, take_product_term(decoder), false, true);
  Form form = take_form(decoder);
  form.variant = take_part(decoder);
  const Type type = form.type, result = result_of(form);
  if (form.variant == kLow && form.bits() < 64)
    return emit_alike(decoder, each_lane_vectorized<multiply_add32>(), type, 3);
  if (multiplier(form) == nullptr)
    return emit_scalar(decoder, multiply_add, form, result, {type, type, result});
  const Slot product = decoder.scratch();
  emit_product(decoder, form, product);
  const Slot addend = decoder.source(3, result);
  decoder.emit(adder(8 * ptx::bytes_of(result)),
               {decoder.destination(std::size_t{0}, result), product, addend});
}

template <unsigned InputCount>
void decode_24_bits(Decoder& decoder) {
  Form form = take_form(decoder);
  form.variant = take_part(decoder);
  emit_scalar(decoder, multiply_add24, form, InputCount);
}

// The variant is the width of the divisor, in bits.
void warn_of_zero_divisor(Warp& warp, const Instruction& instruction) {
  const Row* const divisor = warp.rows(instruction.operands[0]);
  Lanes nonzero = nonzero_lanes(divisor[0]);
  if (instruction.variant == 64) nonzero |= nonzero_lanes(divisor[1]);
  const Lanes active = warp.active;
  if ((active & ~nonzero) == 0) return;
  warp.active &= ~nonzero;
  warp.report(instruction, {"division-by-zero", "a thread divides an integer by zero",
                            "A GPU does not stop here as a CPU does, but goes on with a "
                            "meaningless result. Test the divisor first.",
                            true});
  warp.active = active;
}

// The driver puts this before each division of checked code.
void decode_divisor_check(Decoder& decoder) {
  const Form form = take_form(decoder);
  decoder.emit(warn_of_zero_divisor, {decoder.source(0, form.type)}).variant = form.bits();
}

template <bool IsRemainder>
void decode_division(Decoder& decoder) {
  const Form form = take_form(decoder);
  Handler handler = nullptr;
  if (form.bits() == 64) {
    handler = form.is_signed() ? each_lane<divide<int64_t, IsRemainder>>()
                               : each_lane<divide<uint64_t, IsRemainder>>();
  } else if (form.bits() == 32) {
    handler = form.is_signed() ? each_lane_vectorized<divide32<true, IsRemainder>>()
                               : each_lane_vectorized<divide32<false, IsRemainder>>();
  } else {
    const Scalar narrow = [](const Form&, Inputs in) {
      return static_cast<uint64_t>(divide<int64_t, IsRemainder>(as_signed(in.a), as_signed(in.b)));
    };
    return emit_scalar(decoder, narrow, form, 2);
  }
  emit_alike(decoder, handler, form.type, 2);
}

uint64_t extreme(const Form& form, Inputs in) {
  const uint64_t chosen = is_less(form, in.a, in.b) == (form.variant != 0) ? in.b : in.a;
  return form.has_relu && as_signed(chosen) < 0 ? 0 : chosen;
}

template <bool IsMaximum>
void decode_integer_extreme(Decoder& decoder) {
  Form form = take_form(decoder);
  form.has_relu = decoder.take("relu");
  form.variant = IsMaximum ? 1 : 0;
  if (form.has_relu || (form.type != Type::kS32 && form.type != Type::kU32))
    return emit_scalar(decoder, extreme, form, 2);
  constexpr auto kSigned = IsMaximum ? maximum32<int32_t> : minimum32<int32_t>;
  constexpr auto kUnsigned = IsMaximum ? maximum32<uint32_t> : minimum32<uint32_t>;
  emit_alike(decoder,
             form.is_signed() ? each_lane_vectorized<kSigned>() : each_lane_vectorized<kUnsigned>(),
             form.type, 2);
}

uint32_t absolute32(uint32_t a) { return a >> 31 != 0 ? 0 - a : a; }

void decode_integer_abs(Decoder& decoder) {
  const Scalar absolute = [](const Form&, Inputs in) {
    return as_signed(in.a) < 0 ? 0 - in.a : in.a;
  };
  const Form form = take_form(decoder);
  if (form.type == Type::kS32) return emit_alike(decoder, each_lane<absolute32>(), form.type, 1);
  emit_scalar(decoder, absolute, form, 1);
}

void decode_sad(Decoder& decoder) {
  const Scalar sum = [](const Form& form, Inputs in) {
    return in.c + (is_less(form, in.a, in.b) ? in.b - in.a : in.a - in.b);
  };
  emit_scalar(decoder, sum, take_form(decoder), 3);
}

}  // namespace

const Shared kOnIntegers{decode_integer_add,          decode_integer_sub,
                         decode_integer_mul,          decode_mad,
                         decode_division<false>,      decode_integer_abs,
                         decode_integer_neg,          decode_integer_extreme<false>,
                         decode_integer_extreme<true>};

void add_integers(InstructionSet& set) {
  set["rem"] = decode_division<true>;
  set["emulator.check_divisor"] = decode_divisor_check;
  set["mul24"] = decode_24_bits<2>;
  set["mad24"] = decode_24_bits<3>;
  set["sad"] = decode_sad;
  set["addc"] = [](Decoder& d) { emit_chain(d, Chain::kAdd, true, d.take("cc")); };
  set["subc"] = [](Decoder& d) { emit_chain(d, Chain::kSubtract, true, d.take("cc")); };
  set["madc"] = [](Decoder& d) { emit_chain(d, take_product_term(d), true, d.take("cc")); };
}

}  // namespace emulator::arithmetic
