// This file is hot. It holds logic, shifts, and the instructions that count or move bits.
#include <algorithm>

#include "machine/instructions/arithmetic.h"

namespace emulator::arithmetic {
namespace {

uint32_t and32(uint32_t a, uint32_t b) { return a & b; }
uint32_t or32(uint32_t a, uint32_t b) { return a | b; }
uint32_t xor32(uint32_t a, uint32_t b) { return a ^ b; }
template <uint32_t (*Function)(uint32_t, uint32_t)>
Words on_both_words(Words a, Words b) {
  return {Function(a.low, b.low), Function(a.high, b.high)};
}

template <uint32_t (*Function)(uint32_t, uint32_t)>
Handler bitwise(Type type) {
  return ptx::bytes_of(type) == 8 ? each_lane_vectorized<on_both_words<Function>>()
                                  : each_lane_vectorized<Function>();
}

template <uint32_t (*Function)(uint32_t, uint32_t)>
void decode_bitwise(Decoder& decoder) {
  const Type type = decoder.take_type();
  emit_alike(decoder, bitwise<Function>(type), type, 2);
}

void decode_not(Decoder& decoder) {
  const Type type = decoder.take_type();
  const Slot value = decoder.source(1, type);
  decoder.emit(bitwise<xor32>(type), {decoder.destination(std::size_t{0}, type), value,
                                      decoder.constant(type == Type::kPred ? 1 : ~0ULL)});
}

// A count beyond the width shifts everything out. The 64-bit shifts rely on that, also for the
// counts that have wrapped below zero.
uint32_t left32(uint32_t a, uint32_t count) { return count < 32 ? a << (count & 31) : 0; }
uint32_t right32(uint32_t a, uint32_t count) { return count < 32 ? a >> (count & 31) : 0; }
int32_t signed_right32(int32_t a, uint32_t count) { return a >> (count < 31 ? count : 31); }
Words left64(Words a, uint32_t count) {
  return {left32(a.low, count),
          left32(a.high, count) | right32(a.low, 32 - count) | left32(a.low, count - 32)};
}
Words right64(Words a, uint32_t count) {
  return {right32(a.low, count) | left32(a.high, 32 - count) | right32(a.high, count - 32),
          right32(a.high, count)};
}
Words signed_right64(Words a, uint32_t count) {
  const uint32_t sign = 0U - (a.high >> 31);
  const Words shifted = right64({a.low ^ sign, a.high ^ sign}, count);
  return {shifted.low ^ sign, shifted.high ^ sign};
}

void decode_shl(Decoder& decoder) {
  const Type type = decoder.take_type();
  const Handler shift =
      ptx::bytes_of(type) == 8 ? each_lane_vectorized<left64>() : each_lane_vectorized<left32>();
  emit_typed(decoder, shift, {type, type, Type::kU32});
}

uint32_t right16(uint32_t a, uint32_t count) { return right32(a & 0xffff, count); }
int32_t signed_right16(std::int16_t a, uint32_t count) { return signed_right32(a, count); }

void decode_shr(Decoder& decoder) {
  const Type type = decoder.take_type();
  const bool is_signed = ptx::is_signed(type);
  Handler shift = is_signed ? each_lane<signed_right16>() : each_lane<right16>();
  if (ptx::bytes_of(type) == 4)
    shift = is_signed ? each_lane_vectorized<signed_right32>() : each_lane_vectorized<right32>();
  if (ptx::bytes_of(type) == 8)
    shift = is_signed ? each_lane_vectorized<signed_right64>() : each_lane_vectorized<right64>();
  emit_typed(decoder, shift, {type, type, Type::kU32});
}

Form form_of(Decoder& decoder, int variant = 0) {
  Form form;
  form.type = decoder.take_type();
  form.variant = static_cast<unsigned>(variant);
  return form;
}

// With .clamp, which is kept in Form::saturates, a count stops at 32. With .wrap it wraps.
Form form_with_count(Decoder& decoder, int variant = 0) {
  Form form = form_of(decoder, variant);
  form.saturates = decoder.take_one_of({"wrap", "clamp"}) == 1;
  return form;
}
unsigned count_in(const Form& form, uint64_t count) {
  count = low_bits(count, 32);
  return static_cast<unsigned>(form.saturates ? std::min<uint64_t>(count, 32) : count & 31);
}

uint64_t funnel_shift(const Form& form, Inputs in) {
  const unsigned count = count_in(form, in.c);
  return (in.b << 32 | in.a) >> (form.variant != 0 ? 32 - count : count);
}

uint64_t bit_mask(const Form& form, Inputs in) {
  return low_bits(~0ULL, count_in(form, in.b)) << count_in(form, in.a);
}

uint64_t extend_field(const Form& form, Inputs in) {
  return (form.is_signed() ? sign_extended : low_bits)(in.a, count_in(form, in.b));
}

uint64_t look_up_table(const Form& /*form*/, Inputs in) {
  uint64_t result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if ((in.d >> row & 1) == 0) continue;
    result |= ((row & 4) != 0 ? in.a : ~in.a) & ((row & 2) != 0 ? in.b : ~in.b) &
              ((row & 1) != 0 ? in.c : ~in.c);
  }
  return result;
}

uint64_t count_ones(const Form& /*form*/, Inputs in) { return std::bitset<64>(in.a).count(); }

uint64_t count_leading_zeros(const Form& form, Inputs in) {
  return form.bits() - static_cast<unsigned>(highest_bit(in.a) + 1);
}

uint64_t find_highest(const Form& form, Inputs in) {
  const int bit = highest_bit(form.is_signed() && as_signed(in.a) < 0 ? ~in.a : in.a);
  if (bit < 0) return ~0ULL;
  return form.variant != 0 ? form.bits() - 1 - static_cast<unsigned>(bit)
                           : static_cast<unsigned>(bit);
}

uint64_t find_nth_set(const Form& /*form*/, Inputs in) {
  int64_t left = as_signed(sign_extended(in.c, 32));
  if (left == 0) return in.b < 32 && (in.a >> in.b & 1) != 0 ? in.b : ~0ULL;
  const int step = left > 0 ? 1 : -1;
  for (uint64_t bit = in.b; bit < 32; bit += static_cast<uint64_t>(step)) {
    if ((in.a >> bit & 1) != 0) left -= step;
    if (left == 0) return bit;
  }
  return ~0ULL;
}

uint64_t reverse_bits(const Form& form, Inputs in) {
  uint64_t mask = ~0ULL;
  for (unsigned width = 32; width > 0; width /= 2) {
    mask ^= mask << width;
    in.a = (in.a >> width & mask) | (in.a & mask) << width;
  }
  return in.a >> (64 - form.bits());
}

uint64_t extract_field(const Form& form, Inputs in) {
  const auto start = static_cast<unsigned>(in.b & 0xff),
             length = static_cast<unsigned>(in.c & 0xff);
  if (!form.is_signed()) return start < 64 ? low_bits(in.a >> start, length) : 0;
  return sign_extended(static_cast<uint64_t>(as_signed(in.a) >> std::min(start, 63U)),
                       std::min(length, 64U));
}

uint32_t extract32(uint32_t a, uint32_t start, uint32_t length) {
  return right32(a, start & 0xff) & ~left32(~0U, length & 0xff);
}
uint32_t extract_signed32(int32_t a, uint32_t start, uint32_t length) {
  const uint32_t unused = 32 - std::min(length & 0xff, 32U);
  const uint32_t on_top = left32(static_cast<uint32_t>(signed_right32(a, start & 0xff)), unused);
  return static_cast<uint32_t>(signed_right32(static_cast<int32_t>(on_top), unused));
}
uint32_t insert32(uint32_t a, uint32_t b, uint32_t start, uint32_t length) {
  const uint32_t field = left32(~left32(~0U, length & 0xff), start & 0xff);
  return (b & ~field) | (left32(a, start & 0xff) & field);
}
uint32_t count_ones32(uint32_t a) {
  a -= a >> 1 & 0x55555555;
  a = (a & 0x33333333) + (a >> 2 & 0x33333333);
  return ((a + (a >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

// Once the highest bit is copied into all those below it, the ones can be counted.
uint32_t significant_bits32(uint32_t a) {
  a |= a >> 1, a |= a >> 2, a |= a >> 4, a |= a >> 8, a |= a >> 16;
  return count_ones32(a);
}
uint32_t count_leading_zeros32(uint32_t a) { return 32 - significant_bits32(a); }
uint32_t find_highest32(uint32_t a) { return significant_bits32(a) - 1; }

uint64_t insert_field(const Form& /*form*/, Inputs in) {
  const auto start = static_cast<unsigned>(in.c & 0xff),
             length = static_cast<unsigned>(in.d & 0xff);
  if (start >= 64) return in.b;
  const uint64_t field = low_bits(~0ULL, length) << start;
  return (in.b & ~field) | (in.a << start & field);
}

uint64_t permute_bytes(const Form& form, Inputs in) {
  // The selectors that the two low bits stand for in the modes f4e, b4e, rc8, ecl, ecr and rc16.
  static constexpr std::uint16_t kModes[6][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  const uint64_t selectors = form.variant == 0 ? in.c : kModes[form.variant - 1][in.c & 3];
  uint64_t result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const uint64_t selector = selectors >> 4 * i;
    const uint64_t byte = (in.b << 32 | in.a) >> 8 * (selector & 7) & 0xff;
    result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

void emit_count(Decoder& decoder, Scalar count, int variant = 0) {
  const Form form = form_of(decoder, variant);
  emit_scalar(decoder, count, form, Type::kU32, {form.type});
}

}  // namespace

void add_logic(InstructionSet& set) {
  set["and"] = decode_bitwise<and32>;
  set["or"] = decode_bitwise<or32>;
  set["xor"] = decode_bitwise<xor32>;
  set["not"] = decode_not;
  set["cnot"] = [](Decoder& d) {
    const Scalar is_zero = [](const Form&, Inputs in) -> uint64_t { return in.a == 0 ? 1 : 0; };
    emit_scalar(d, is_zero, form_of(d), 1);
  };
  set["lop3"] = [](Decoder& d) {
    const Form form = form_of(d);
    emit_scalar(d, look_up_table, form, form.type, {form.type, form.type, form.type, Type::kU32});
  };
  set["shl"] = decode_shl;
  set["shr"] = decode_shr;
  set["shf"] = [](Decoder& d) {
    emit_scalar(d, funnel_shift, form_with_count(d, d.take_one_of({"r", "l"})), 3);
  };
  set["bmsk"] = [](Decoder& d) { emit_scalar(d, bit_mask, form_with_count(d), 2); };
  set["szext"] = [](Decoder& d) { emit_scalar(d, extend_field, form_with_count(d), 2); };
  set["popc"] = [](Decoder& d) {
    if (d.take("b32")) return emit_alike(d, each_lane_vectorized<count_ones32>(), Type::kB32, 1);
    emit_count(d, count_ones);
  };
  set["clz"] = [](Decoder& d) {
    if (d.take("b32"))
      return emit_alike(d, each_lane_vectorized<count_leading_zeros32>(), Type::kB32, 1);
    emit_count(d, count_leading_zeros);
  };
  set["bfind"] = [](Decoder& d) {
    if (d.take("shiftamt")) return emit_count(d, find_highest, 1);
    if (d.take("u32")) return emit_alike(d, each_lane_vectorized<find_highest32>(), Type::kU32, 1);
    emit_count(d, find_highest);
  };
  set["fns"] = [](Decoder& d) { emit_scalar(d, find_nth_set, form_of(d), 3); };
  set["brev"] = [](Decoder& d) { emit_scalar(d, reverse_bits, form_of(d), 1); };
  set["bfe"] = [](Decoder& d) {
    const Form form = form_of(d);
    if (form.bits() == 32)
      return emit_alike(d,
                        form.is_signed() ? each_lane_vectorized<extract_signed32>()
                                         : each_lane_vectorized<extract32>(),
                        form.type, 3);
    emit_scalar(d, extract_field, form, form.type, {form.type, Type::kU32, Type::kU32});
  };
  set["bfi"] = [](Decoder& d) {
    const Form form = form_of(d);
    if (form.bits() == 32)
      return emit_typed(d, each_lane_vectorized<insert32>(),
                        {form.type, form.type, form.type, Type::kU32, Type::kU32});
    emit_scalar(d, insert_field, form, form.type, {form.type, form.type, Type::kU32, Type::kU32});
  };
  set["prmt"] = [](Decoder& d) {
    const int mode = d.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    emit_scalar(d, permute_bytes, form_of(d, mode + 1), 3);
  };
}

}  // namespace emulator::arithmetic
