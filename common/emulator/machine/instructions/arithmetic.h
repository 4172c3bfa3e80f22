// What the families of arithmetic share. An instruction that inner loops are made of has a
// vectorized handler of its own. Every other one is a function of one lane's bits, which a single
// handler calls for each active lane: that is slower, but costs next to nothing to compile.
#pragma once

#include "machine/decoder.h"
#include "machine/lanewise.h"
#include "machine/rounding.h"

namespace emulator::arithmetic {

using ptx::Type;
using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;

// An instruction's type and modifiers.
struct Form {
  Type type{};  // of the last operand for cvt and set; of one element where they come in pairs
  Type result{};
  Rounding rounding = Rounding::kNearest;
  bool flushes = false, saturates = false, has_relu = false;
  unsigned variant = 0;  // means whatever the function likes

  unsigned bits() const { return 8 * ptx::bytes_of(type); }
  bool is_signed() const { return ptx::is_signed(type); }
};

// Each is extended to 64 bits as its type says. Those that an instruction lacks are 0.
struct Inputs {
  uint64_t a, b, c, d;
};
using Scalar = uint64_t (*)(const Form& form, Inputs in);

// Operand 0 gets the result, and the inputs follow it. If the result is a pair, such as f16x2, and
// so is the first input, the function is called for each element.
void emit_scalar(Decoder& decoder, Scalar function, Form form, Type result,
                 std::initializer_list<Type> inputs);
// The same, where the result and all the inputs have the form's type.
void emit_scalar(Decoder& decoder, Scalar function, const Form& form, unsigned inputs);
// For a handler of its own. The types are those of operand 0, 1 and so on.
void emit_typed(Decoder& decoder, Handler handler, std::initializer_list<Type> types);
void emit_alike(Decoder& decoder, Handler handler, Type type, unsigned inputs);

Type element_of(Type type);
const Format& format_of(Type type);
inline uint64_t low_bits(uint64_t value, unsigned count) {
  return count >= 64 ? value : value & ((1ULL << count) - 1);
}
inline uint64_t sign_extended(uint64_t value, unsigned count) {
  const uint64_t sign = count == 0 ? 0 : 1ULL << (count - 1);
  return (low_bits(value, count) ^ sign) - sign;
}
inline int64_t as_signed(uint64_t value) { return static_cast<int64_t>(value); }

// Takes the rounding mode, .ftz, .sat, .relu and the first type.
Form take_float_form(Decoder& decoder);
// An operand's value, after .ftz; and a result's bits, after .ftz, .sat and .relu.
double float_input(const Form& form, uint64_t bits);
uint64_t float_output(const Form& form, uint64_t bits);
// Emits what flushes a subnormal f32 to zero, and returns `to`.
Slot emit_flush(Decoder& decoder, Slot to, Slot from);

// False, with nothing emitted, unless it is a plain add, sub, mul or fma of f16 or bf16.
bool emit_on_halves(Decoder& decoder, const Form& form);

Handler exp_of_floats();
Handler exp2_of_floats();

// Integers and floats share these opcodes.
struct Shared {
  Decode add, sub, mul, mad, div, abs, neg, min, max;
};
extern const Shared kOnIntegers, kOnFloats;

void add_integers(InstructionSet& set);
void add_packed_integers(InstructionSet& set);
void add_library_functions(InstructionSet& set);
void add_logic(InstructionSet& set);
void add_comparisons(InstructionSet& set);
void add_floats(InstructionSet& set);
void add_conversions(InstructionSet& set);

// A 64-bit value as it lies in its two rows. Code that keeps the words apart needs no shuffles.
struct Words {
  uint32_t low, high;
};

}  // namespace emulator::arithmetic

namespace emulator {

template <>
EMULATOR_ALWAYS_INLINE arithmetic::Words get(const Row* rows, unsigned lane) {
  return {rows[0].words[lane], rows[1].words[lane]};
}
template <>
EMULATOR_ALWAYS_INLINE void set(Row* rows, unsigned lane, arithmetic::Words value) {
  rows[0].words[lane] = value.low;
  rows[1].words[lane] = value.high;
}

}  // namespace emulator
