// This file is hot.
#include "machine/instructions/arithmetic.h"

#include "machine/instructions/families.h"

namespace emulator {
namespace arithmetic {
namespace {

struct Call {
  Scalar function;
  Form form;
  bool is_paired;
  unsigned result_bits, inputs;
  unsigned bits[4];
  bool is_signed[4];
};

void call_for_each_lane(Warp& warp, const Instruction& instruction) {
  const Call& call = instruction.details_as<Call>();
  uint64_t values[4][kWarpSize];
  for (unsigned i = 0; i < 4; ++i) {
    const Row* const rows = warp.rows(instruction.operands[1 + i]);
    const unsigned bits = i < call.inputs ? call.bits[i] : 0;
    const uint64_t mask = low_bits(~0ULL, bits), sign = call.is_signed[i] ? mask / 2 + 1 : 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      values[i][lane] = bits == 0    ? 0
                        : bits == 64 ? get<uint64_t>(rows, lane)
                                     : ((rows->words[lane] & mask) ^ sign) - sign;
    }
  }
  Row* const results = warp.rows(instruction.operands[0]);
  const bool is_signed = call.form.is_signed(), result_is_signed = ptx::is_signed(call.form.result);
  for (const unsigned lane : Each{warp.active}) {
    uint64_t result = 0;
    if (call.is_paired) {
      for (const unsigned shift : {0U, 16U}) {
        const auto element = [&](unsigned i) {
          const uint64_t bits = values[i][lane] >> shift & 0xffff;
          return is_signed ? sign_extended(bits, 16) : bits;
        };
        result |= (call.function(call.form, {element(0), element(1), element(2), 0}) & 0xffff)
                  << shift;
      }
    } else {
      result = call.function(call.form,
                             {values[0][lane], values[1][lane], values[2][lane], values[3][lane]});
      result = result_is_signed ? sign_extended(result, call.result_bits)
                                : low_bits(result, call.result_bits);
    }
    results[0].words[lane] = static_cast<uint32_t>(result);
    if (call.result_bits == 64) results[1].words[lane] = static_cast<uint32_t>(result >> 32);
  }
}

void emit_types(Decoder& decoder, Handler handler, const Type* types, std::size_t count,
                const void* details = nullptr) {
  if (decoder.operand_count() != count)
    decoder.refuse("it takes " + std::to_string(count) + " operands");
  Slot slots[5] = {};
  for (std::size_t i = 1; i < count; ++i) slots[i] = decoder.source(i, types[i]);
  slots[0] = decoder.destination(std::size_t{0}, types[0]);
  decoder.emit(handler, {slots[0], slots[1], slots[2], slots[3], slots[4]}).details = details;
}

bool is_16_bit_pair(Type type) { return element_of(type) != type && ptx::bytes_of(type) == 4; }

template <Decode Shared::*Member>
void by_type(Decoder& decoder) {
  const std::string_view opcode = decoder.statement().opcode;
  bool is_float = false;
  for (const char* type : {".f16", ".bf16", ".f32", ".f64"})
    is_float = is_float || opcode.find(type) != std::string_view::npos;
  ((is_float ? kOnFloats : kOnIntegers).*Member)(decoder);
}

}  // namespace

void emit_scalar(Decoder& decoder, Scalar function, Form form, Type result,
                 std::initializer_list<Type> inputs) {
  form.type = element_of(form.type);
  form.result = element_of(result);
  Call call{function, form, false, 8 * ptx::bytes_of(result), 0, {}, {}};
  call.is_paired = is_16_bit_pair(result) && is_16_bit_pair(*inputs.begin());
  Type types[5] = {result};
  for (const Type type : inputs) {
    call.bits[call.inputs] = 8 * ptx::bytes_of(type);
    call.is_signed[call.inputs] = ptx::is_signed(type);
    types[++call.inputs] = type;
  }
  emit_types(decoder, call_for_each_lane, types, 1 + call.inputs, decoder.keep(call));
}

void emit_scalar(Decoder& decoder, Scalar function, const Form& form, unsigned inputs) {
  const Type type = form.type;
  if (inputs == 1) return emit_scalar(decoder, function, form, type, {type});
  if (inputs == 2) return emit_scalar(decoder, function, form, type, {type, type});
  emit_scalar(decoder, function, form, type, {type, type, type});
}

void emit_typed(Decoder& decoder, Handler handler, std::initializer_list<Type> types) {
  emit_types(decoder, handler, types.begin(), types.size());
}

void emit_alike(Decoder& decoder, Handler handler, Type type, unsigned inputs) {
  const Type types[] = {type, type, type, type};
  emit_types(decoder, handler, types, 1 + inputs);
}

Type element_of(Type type) {
  switch (type) {
    case Type::kU16x2:
      return Type::kU16;
    case Type::kS16x2:
      return Type::kS16;
    case Type::kF16x2:
      return Type::kF16;
    case Type::kBf16x2:
      return Type::kBf16;
    case Type::kE4m3x2:
      return Type::kE4m3;
    case Type::kE5m2x2:
      return Type::kE5m2;
    default:
      return type;
  }
}

const Format& format_of(Type type) {
  switch (type) {
    case Type::kF16:
      return kHalf;
    case Type::kBf16:
      return kBfloat16;
    case Type::kTf32:
      return kTf32;
    case Type::kF64:
      return kDouble;
    case Type::kE4m3:
      return kE4m3;
    case Type::kE5m2:
      return kE5m2;
    default:
      return kSingle;
  }
}

Form take_float_form(Decoder& decoder) {
  Form form;
  const int rounding = decoder.take_one_of({"rn", "rz", "rm", "rp", "rna"});
  if (rounding > 0) form.rounding = static_cast<Rounding>(rounding);
  form.flushes = decoder.take("ftz");
  form.saturates = decoder.take("sat");
  form.has_relu = decoder.take("relu");
  form.type = decoder.take_type();
  return form;
}

double float_input(const Form& form, uint64_t bits) {
  const Format& format = format_of(form.type);
  return value_of(form.flushes ? format.flushed(bits) : bits, format);
}

uint64_t float_output(const Form& form, uint64_t bits) {
  const Format& format = format_of(form.result);
  if (format.is_nan(bits)) return form.saturates ? 0 : bits;
  if ((form.saturates || form.has_relu) && (bits & format.sign()) != 0) return 0;
  if (form.saturates && bits > format.one()) return format.one();
  return form.flushes ? format.flushed(bits) : bits;
}

}  // namespace arithmetic

void add_arithmetic(InstructionSet& set) {
  using namespace arithmetic;
  set["add"] = by_type<&Shared::add>;
  set["sub"] = by_type<&Shared::sub>;
  set["mul"] = by_type<&Shared::mul>;
  set["mad"] = by_type<&Shared::mad>;
  set["div"] = by_type<&Shared::div>;
  set["abs"] = by_type<&Shared::abs>;
  set["neg"] = by_type<&Shared::neg>;
  set["min"] = by_type<&Shared::min>;
  set["max"] = by_type<&Shared::max>;
  add_integers(set);
  add_packed_integers(set);
  add_library_functions(set);
  add_logic(set);
  add_comparisons(set);
  add_floats(set);
  add_conversions(set);
}

}  // namespace emulator
