// mov, with its packing and unpacking, and the instructions that convert addresses.
// This file is hot.
#include "machine/core.h"
#include "machine/instructions/families.h"
#include "machine/lanewise.h"

namespace emulator {
namespace {

using ptx::Type;
using std::uint32_t;
using std::uint64_t;

template <unsigned Rows>
void copy(Warp& warp, const Instruction& instruction) {
  warp.write(instruction.operands[0], warp.rows(instruction.operands[1]), Rows);
}

template <bool IsSigned>
void extend(Warp& warp, const Instruction& instruction) {
  Row* rows = warp.rows(instruction.operands[0]);
  Row high;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    high.words[lane] = IsSigned ? 0U - (rows->words[lane] >> 31) : 0;
  assign(rows + 1, &high, 1, warp.active);
}

uint32_t negated(uint32_t predicate) { return predicate ^ 1; }
uint32_t field_of(uint32_t word, uint32_t shift, uint32_t mask, uint32_t sign) {
  return ((word >> shift & mask) ^ sign) - sign;
}
uint32_t with_field(uint32_t word, uint32_t field, uint32_t shift, uint32_t mask) {
  return (word & ~(mask << shift)) | (field & mask) << shift;
}

void address_in_frame(Warp& warp, const Instruction& instruction) {
  warp.write_to_all(instruction.operands[0], start_of(Window::kLocal) +
                                                 uint64_t{4} * warp.frame().first_local_row +
                                                 static_cast<uint64_t>(instruction.offset));
}

void address_in_block(Warp& warp, const Instruction& instruction) {
  warp.write_to_all(instruction.operands[0], SharedAddress::of(warp.block.rank, 0, 0).bits -
                                                 SharedAddress::of(0, 0, 0).bits +
                                                 static_cast<uint64_t>(instruction.offset));
}

// The windows' starts have no bits in the low word.
void move_window(Warp& warp, const Instruction& instruction) {
  const Row* from = warp.rows(instruction.operands[1]);
  Row* to = warp.rows(instruction.operands[0]);
  Row high;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    high.words[lane] = from[1].words[lane] + instruction.variant;
  assign(to, from, 1, warp.active);
  assign(to + 1, &high, 1, warp.active);
}

bool is_in_window(uint64_t address, uint32_t window) {
  return static_cast<uint32_t>(window_of(address)) == window;
}
uint32_t in_other_block(uint32_t address, uint32_t rank) {
  return SharedAddress{address}.in_block(rank).bits;
}
uint32_t rank_of(uint32_t address) { return SharedAddress{address}.rank(); }

Slot after(Slot slot, unsigned rows) { return {slot.is_constant, slot.row + rows}; }
unsigned rows_of(Type type) { return (ptx::bytes_of(type) + 3) / 4; }

Type part_of(Decoder& decoder, Type whole, std::size_t parts) {
  for (const Type type : {Type::kB8, Type::kB16, Type::kB32, Type::kB64}) {
    if (parts * ptx::bytes_of(type) == ptx::bytes_of(whole)) return type;
  }
  decoder.refuse("its parts do not add up to its type");
}

void decode_mov(Decoder& decoder) {
  const Type type = decoder.take_type();
  const std::vector<ptx::Operand> to = decoder.parts(0);
  const std::vector<ptx::Operand> from = decoder.parts(1);
  Slot whole{};
  if (from.size() == 1) {
    whole = decoder.source(from[0], type);
  } else {
    const Type part = part_of(decoder, type, from.size());
    whole = decoder.scratch(4);
    for (unsigned i = 0; i < from.size(); ++i)
      emit_insert(decoder, whole, decoder.source(from[i], part), i * ptx::bytes_of(part), part);
  }
  if (to.size() == 1) {
    decoder.emit(copy_rows(rows_of(type)), {decoder.destination(to[0], type), whole});
    return;
  }
  const Type part = part_of(decoder, type, to.size());
  for (unsigned i = 0; i < to.size(); ++i)
    emit_extract(decoder, decoder.destination(to[i], part), whole, i * ptx::bytes_of(part), part);
}

// Addresses in all state spaces but shared memory are generic already.
void decode_cvta(Decoder& decoder) {
  const bool leaves_generic = decoder.take("to");
  const auto window = static_cast<uint32_t>(decoder.take_state_space() >> 32);
  const Type type = decoder.take_type();
  const Slot from = decoder.source(1, type);
  const Slot to = decoder.destination(0, type);
  decoder.emit(rows_of(type) == 1 ? copy<1> : vectorized<move_window>(), {to, from}).variant =
      leaves_generic ? 0U - window : window;
}

void decode_isspacep(Decoder& decoder) {
  constexpr Window kWindows[] = {Window::kGlobal, Window::kLocal,  Window::kArguments,
                                 Window::kShared, Window::kShared, Window::kShared};
  const int space =
      decoder.take_one_of({"global", "local", "param", "shared", "shared::cta", "shared::cluster"});
  if (space < 0) decoder.refuse();
  const Slot address = decoder.source(1, Type::kU64);
  decoder.emit(each_lane<is_in_window>(),
               {decoder.destination(0, Type::kPred), address,
                decoder.constant(static_cast<uint64_t>(kWindows[space]))});
}

void decode_mapa(Decoder& decoder) {
  decoder.take_state_space();
  const Type type = decoder.take_type();
  const Slot from = decoder.source(1, type);
  const Slot rank = decoder.source(2, Type::kU32);
  const Slot to = decoder.destination(0, type);
  if (rows_of(type) == 2) decoder.emit(copy<1>, {after(to, 1), after(from, 1)});
  decoder.emit(each_lane<in_other_block>(), {to, from, rank});
}

void decode_getctarank(Decoder& decoder) {
  decoder.take_state_space();
  const Slot address = decoder.source(1, decoder.take_type());
  decoder.emit(each_lane<rank_of>(), {decoder.destination(0, Type::kU32), address});
}

}  // namespace

Handler copy_rows(unsigned rows) {
  return rows == 1 ? vectorized<copy<1>>() : rows == 2 ? vectorized<copy<2>>() : copy<4>;
}
Handler extend_to_64_bits(bool is_signed) { return is_signed ? extend<true> : extend<false>; }
Handler negate_predicate() { return each_lane<negated>(); }

void emit_extract(Decoder& decoder, Slot to, Slot whole, unsigned first_byte, Type type) {
  const unsigned bytes = ptx::bytes_of(type);
  const Slot from = after(whole, first_byte / 4);
  if (bytes >= 4) return static_cast<void>(decoder.emit(copy_rows(bytes / 4), {to, from}));
  decoder.emit(each_lane_vectorized<field_of>(),
               {to, from, decoder.constant(uint64_t{8} * (first_byte % 4)),
                decoder.constant((1U << 8 * bytes) - 1),
                decoder.constant(ptx::is_signed(type) ? 1U << (8 * bytes - 1) : 0)});
}

void emit_insert(Decoder& decoder, Slot whole, Slot from, unsigned first_byte, Type type) {
  const unsigned bytes = ptx::bytes_of(type);
  const Slot to = after(whole, first_byte / 4);
  if (bytes >= 4) return static_cast<void>(decoder.emit(copy_rows(bytes / 4), {to, from}));
  decoder.emit(each_lane_vectorized<with_field>(),
               {to, to, from, decoder.constant(uint64_t{8} * (first_byte % 4)),
                decoder.constant((1U << 8 * bytes) - 1)});
}

Slot local_address(Decoder& decoder, std::int64_t offset_in_frame) {
  const Slot slot = decoder.scratch();
  decoder.emit(vectorized<address_in_frame>(), {slot}).offset = offset_in_frame;
  return slot;
}

Slot shared_address(Decoder& decoder, uint64_t in_first_block) {
  const Slot slot = decoder.scratch();
  decoder.emit(vectorized<address_in_block>(), {slot}).offset =
      static_cast<std::int64_t>(in_first_block);
  return slot;
}

void add_moves(InstructionSet& set) {
  set["mov"] = decode_mov;
  set["cvta"] = decode_cvta;
  set["isspacep"] = decode_isspacep;
  set["mapa"] = decode_mapa;
  set["getctarank"] = decode_getctarank;
}

}  // namespace emulator
