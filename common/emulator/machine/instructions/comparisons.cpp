// This file is hot. It holds comparison and selection. Two values stand in one of four orders, and
// a comparison is the set of those for which it is true, so one handler serves each type of float.
#include <cmath>
#include <utility>

#include "machine/instructions/arithmetic.h"

namespace emulator::arithmetic {
namespace {

enum : uint32_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

uint32_t take_orders(Decoder& decoder) {
  // The position of each of the first 14, plus one, is its set of orders.
  const int index =
      decoder.take_one_of({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu",
                           "gtu", "neu", "geu", "lo", "ls", "hi", "hs"});
  if (index < 0) decoder.refuse("it names no comparison");
  constexpr uint32_t kUnsigned[] = {kLess, kLess | kEqual, kGreater, kGreater | kEqual};
  return index < 14 ? static_cast<uint32_t>(index) + 1 : kUnsigned[index - 14];
}

template <class T>
uint32_t compare(T a, T b, uint32_t orders) {
  uint32_t order = a > b ? kGreater : kUnordered;
  order = a == b ? kEqual : order;
  order = a < b ? kLess : order;
  return (orders & order) != 0 ? 1 : 0;
}

// Integers are never unordered, so each comparison is one of these, or its opposite.
template <class T>
uint32_t equal(T a, T b, uint32_t opposite) {
  return (a == b ? 1 : 0) ^ opposite;
}
template <class T>
uint32_t less(T a, T b, uint32_t opposite) {
  return (a < b ? 1 : 0) ^ opposite;
}
uint32_t equal64(Words a, Words b, uint32_t opposite) {
  return equal((a.low ^ b.low) | (a.high ^ b.high), 0U, opposite);
}
template <class High>
uint32_t less64(Words a, Words b, uint32_t opposite) {
  const uint32_t by_low = less(a.low, b.low, opposite);
  const uint32_t by_high = less(static_cast<High>(a.high), static_cast<High>(b.high), opposite);
  return a.high == b.high ? by_low : by_high;
}

// Bit 0 of the result is for the low elements, and bit 1 for the high ones.
void compare_small_floats(Warp& warp, const Instruction& instruction) {
  const Form& form = instruction.details_as<Form>();
  const Row &a = *warp.rows(instruction.operands[1]), &b = *warp.rows(instruction.operands[2]);
  for (const unsigned lane : Each{warp.active}) {
    const auto at = [&](unsigned shift) {
      return compare(float_input(form, a.words[lane] >> shift & 0xffff),
                     float_input(form, b.words[lane] >> shift & 0xffff), form.variant);
    };
    warp.rows(instruction.operands[0])->words[lane] =
        at(0) | (instruction.variant != 0 ? at(16) << 1 : 0);
  }
}

Handler comparer_of_integers(Type type, bool tests_equality) {
  const bool is_signed = ptx::is_signed(type);
  if (ptx::bytes_of(type) == 8) {
    if (tests_equality) return each_lane_vectorized<equal64>();
    return is_signed ? each_lane_vectorized<less64<int32_t>>()
                     : each_lane_vectorized<less64<uint32_t>>();
  }
  if (ptx::bytes_of(type) == 4) {
    if (tests_equality) return each_lane_vectorized<equal<uint32_t>>();
    return is_signed ? each_lane_vectorized<less<int32_t>>()
                     : each_lane_vectorized<less<uint32_t>>();
  }
  if (tests_equality) return each_lane<equal<std::uint16_t>>();
  return is_signed ? each_lane<less<std::int16_t>>() : each_lane<less<std::uint16_t>>();
}

void emit_on_integers(Decoder& decoder, Type type, uint32_t orders, Slot result, Slot a, Slot b) {
  if (orders >= (kLess | kEqual | kGreater)) decoder.refuse("only floats can be unordered");
  const bool is_opposite = (orders & (orders - 1)) != 0;  // it is true for two of the three orders
  const uint32_t order = is_opposite ? orders ^ (kLess | kEqual | kGreater) : orders;
  if (order == kGreater) std::swap(a, b);
  decoder.emit(comparer_of_integers(type, order == kEqual),
               {result, a, b, decoder.constant(is_opposite ? 1 : 0)});
}

bool is_pair(Type type) { return element_of(type) != type; }

void emit_comparison(Decoder& decoder, Type type, Slot result) {
  Form form;
  form.type = element_of(type);
  form.flushes = decoder.take("ftz");
  form.variant = take_orders(decoder);
  Slot a = decoder.source(1, type), b = decoder.source(2, type);
  if (!ptx::is_float(type)) return emit_on_integers(decoder, type, form.variant, result, a, b);
  if (form.type == Type::kF16 || form.type == Type::kBf16) {
    Instruction& instruction = decoder.emit(compare_small_floats, {result, a, b});
    instruction.details = decoder.keep(form);
    instruction.variant = is_pair(type) ? 1 : 0;
    return;
  }
  if (form.flushes && type == Type::kF32) {
    a = emit_flush(decoder, decoder.scratch(1), a);
    b = emit_flush(decoder, decoder.scratch(1), b);
  }
  decoder.emit(
      type == Type::kF32 ? each_lane_vectorized<compare<float>>() : each_lane<compare<double>>(),
      {result, a, b, decoder.constant(form.variant)});
}

// What setp and set make of a comparison. Operands: two results, the comparison, and a predicate.
struct Outcome {
  int operation;  // and, or, xor; or -1
  bool is_pair;
  uint32_t first_if_true, second_if_true;
  bool is_packed;  // both results go into the first operand
};

void combine(Warp& warp, const Instruction& instruction) {
  const Outcome& outcome = instruction.details_as<Outcome>();
  for (const unsigned lane : Each{warp.active}) {
    const auto word = [&](unsigned index) -> uint32_t& {
      return warp.rows(instruction.operands[index])->words[lane];
    };
    uint32_t both =
        outcome.is_pair ? word(2) : 2 - word(2);  // the second is otherwise the opposite
    const uint32_t other = word(3) != 0 ? 3 : 0;
    if (outcome.operation == 0) both &= other;
    if (outcome.operation == 1) both |= other;
    if (outcome.operation == 2) both ^= other;
    const uint32_t first = (both & 1) * outcome.first_if_true;
    const uint32_t second = (both >> 1) * outcome.second_if_true;
    word(1) = second;
    word(0) = outcome.is_packed ? first | second : first;
  }
}

void emit_outcome(Decoder& decoder, Type type, const Outcome& outcome, Slot first, Slot second) {
  const Slot comparison = decoder.scratch(1);
  emit_comparison(decoder, type, comparison);
  const Slot other = outcome.operation < 0 ? comparison : decoder.source(3, Type::kPred);
  decoder.emit(combine, {first, second, comparison, other}).details = decoder.keep(outcome);
}

void decode_setp(Decoder& decoder) {
  const Type type = decoder.take_type();
  const int operation = decoder.take_one_of({"and", "or", "xor"});
  const std::vector<ptx::Operand> results = decoder.parts(0);
  if (results.empty()) decoder.refuse();
  const Slot first = decoder.destination(results[0], Type::kPred);
  if (operation < 0 && results.size() == 1 && !is_pair(type))
    return emit_comparison(decoder, type, first);
  const Slot second =
      results.size() > 1 ? decoder.destination(results[1], Type::kPred) : decoder.scratch(1);
  emit_outcome(decoder, type, {operation, is_pair(type), 1, 1, false}, first, second);
}

void decode_set(Decoder& decoder) {
  const Type result = decoder.take_type(), type = decoder.take_type();
  uint32_t truth = is_pair(type) ? 0xffff : 0xffffffff;
  if (ptx::is_float(result)) truth = static_cast<uint32_t>(format_of(element_of(result)).one());
  const Outcome outcome{decoder.take_one_of({"and", "or", "xor"}), is_pair(type), truth,
                        truth << 16, is_pair(type)};
  emit_outcome(decoder, type, outcome, decoder.destination(std::size_t{0}, result),
               decoder.scratch(1));
}

uint32_t select32(uint32_t a, uint32_t b, uint32_t is_first) { return is_first != 0 ? a : b; }
Words select64(Words a, Words b, uint32_t is_first) {
  return {select32(a.low, b.low, is_first), select32(a.high, b.high, is_first)};
}

void decode_selp(Decoder& decoder) {
  const Type type = decoder.take_type();
  const Handler select = ptx::bytes_of(type) == 8 ? each_lane_vectorized<select64>()
                                                  : each_lane_vectorized<select32>();
  emit_typed(decoder, select, {type, type, type, Type::kPred});
}

void decode_slct(Decoder& decoder) {
  Form form = take_float_form(decoder);
  const Type result = form.type;
  form.type = decoder.take_type();
  const Scalar select = [](const Form& f, Inputs in) {
    return (f.is_signed() ? as_signed(in.c) >= 0 : float_input(f, in.c) >= 0) ? in.a : in.b;
  };
  emit_scalar(decoder, select, form, result, {result, result, form.type});
}

// PTX counts zero as a normal number.
uint64_t has_property(const Form& form, Inputs in) {
  const double value = float_input(form, in.a);
  const bool is_subnormal = format_of(form.type).flushed(in.a) != in.a;
  const bool answers[] = {std::isfinite(value),
                          std::isinf(value),
                          !std::isnan(value),
                          std::isnan(value),
                          std::isfinite(value) && !is_subnormal,
                          is_subnormal};
  return answers[form.variant] ? 1 : 0;
}

void decode_testp(Decoder& decoder) {
  const int property =
      decoder.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (property < 0) decoder.refuse("it names no property");
  Form form = take_float_form(decoder);
  form.variant = static_cast<unsigned>(property);
  emit_scalar(decoder, has_property, form, Type::kPred, {form.type});
}

}  // namespace

void add_comparisons(InstructionSet& set) {
  set["setp"] = decode_setp;
  set["set"] = decode_set;
  set["selp"] = decode_selp;
  set["slct"] = decode_slct;
  set["testp"] = decode_testp;
}

}  // namespace emulator::arithmetic
