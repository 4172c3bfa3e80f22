// ld and st, and the pseudo-instructions that the driver puts in place of memcpy and memset.
// This file is hot.
#include <algorithm>

#include "machine/core.h"
#include "machine/instructions/families.h"
#include "machine/lanewise.h"

namespace emulator {
namespace {

using ptx::Type;

// Operand 0 is the values, operand 1 the addresses, and `variant` the bytes of each lane.
template <Operation Does, Manner How>
void move(Warp& warp, const Instruction& instruction) {
  perform(warp, request_of(warp, instruction, Does, How, instruction.variant));
}

template <Operation Does>
Handler plain_move(const Decoder& decoder, unsigned bytes) {
  return decoder.program().is_optimized() ? move_by_shortcut(Does, bytes)
                                          : move<Does, Manner::kPlain>;
}

// Parameters that are named directly need no address and no check.
template <bool Loads>
void move_parameter(Warp& warp, const Instruction& instruction) {
  Row* parameter = warp.local_rows() + warp.frame().first_local_row + instruction.offset / 4;
  Row* values = warp.rows(instruction.operands[0]);
  assign(Loads ? values : parameter, Loads ? parameter : values, instruction.variant / 4,
         warp.active);
}

void load_argument(Warp& warp, const Instruction& instruction) {
  for (unsigned row = 0; row < instruction.variant / 4; ++row) {
    std::uint32_t word = 0;
    std::memcpy(&word, warp.core.grid.arguments.data() + instruction.offset + 4 * row, 4);
    fill(warp.rows(instruction.operands[0]) + row, word, warp.active);
  }
}

// Emits the access if it is to whole words of a parameter.
bool emit_for_parameter(Decoder& decoder, std::size_t index, Slot values, unsigned bytes,
                        bool loads) {
  const ptx::Operand& address = decoder.operand(index);
  if (address.kind != ptx::Operand::Kind::kAddress ||
      address.parts[0].kind != ptx::Operand::Kind::kVariable)
    return false;
  const ptx::Function& function = *decoder.routine().function;
  const std::uint32_t number = address.parts[0].index;
  const ptx::Variable& variable = function.variables[number];
  const bool is_argument = function.is_kernel && number < function.parameters;
  if (variable.space != ptx::StateSpace::kParam || (bytes | address.value) % 4 != 0 ||
      address.value < 0 || static_cast<std::size_t>(address.value) + bytes > variable.bytes ||
      (is_argument && !loads)) {
    return false;
  }
  const Handler handler = is_argument ? vectorized<load_argument>()
                          : loads     ? vectorized<move_parameter<true>>()
                                      : vectorized<move_parameter<false>>();
  Instruction& instruction = decoder.emit(handler, {values});
  instruction.variant = bytes;
  instruction.offset = decoder.routine().variable_offsets[number] + address.value;
  return true;
}

struct Form {
  Type type;
  unsigned element_bytes, bytes;
  std::uint64_t window;
  bool is_volatile, is_ordered;
};

Form take_form(Decoder& decoder, std::size_t elements) {
  Form form{};
  form.is_volatile = decoder.take("volatile");
  form.is_ordered = take_memory_order(decoder);
  form.window = decoder.take_state_space();
  decoder.take_cache_hints();
  decoder.take_one_of({"weak", "mmio"});
  decoder.take(elements == 2 ? "v2" : elements == 4 ? "v4" : "v8");
  form.type = decoder.take_type();
  form.element_bytes = ptx::bytes_of(form.type);
  form.bytes = form.element_bytes * static_cast<unsigned>(elements);
  if (form.bytes > 16 || (form.bytes & (form.bytes - 1)) != 0 || elements == 0) decoder.refuse();
  return form;
}

void emit_move(Decoder& decoder, Handler handler, std::size_t index, Slot values,
               const Form& form) {
  const MemoryOperand address = decoder.address(index, form.window);
  Instruction& instruction = decoder.emit(handler, {values, address.base});
  instruction.variant = form.bytes;
  instruction.offset = address.offset;
}

// Whether these are registers of whole words that follow each other, as a vector's mostly do. They
// are then loaded or stored in place.
bool are_neighbours(const Decoder& decoder, const std::vector<ptx::Operand>& parts,
                    const Form& form) {
  const std::vector<ptx::Register>& registers = decoder.routine().function->registers;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].kind != ptx::Operand::Kind::kRegister || parts[i].index != parts[0].index + i ||
        ptx::bytes_of(registers[parts[i].index].type) != form.element_bytes)
      return false;
  }
  return form.element_bytes >= 4;
}

void decode_ld(Decoder& decoder) {
  const std::vector<ptx::Operand> parts = decoder.parts(0);
  const Form form = take_form(decoder, parts.size());
  const bool is_direct = parts.size() == 1 ? form.bytes >= 4 || !ptx::is_signed(form.type)
                                           : are_neighbours(decoder, parts, form);
  const Slot values = is_direct ? decoder.destination(parts[0], form.type) : decoder.scratch(4);
  if (!emit_for_parameter(decoder, 1, values, form.bytes, true)) {
    emit_move(decoder,
              form.is_volatile || form.is_ordered
                  ? move<Operation::kLoad, Manner::kVolatile>
                  : plain_move<Operation::kLoad>(decoder, form.bytes),
              1, values, form);
  }
  for (unsigned i = 0; i < parts.size() && !is_direct; ++i)
    emit_extract(decoder, decoder.destination(parts[i], form.type), values, i * form.element_bytes,
                 form.type);
}

void decode_st(Decoder& decoder) {
  const std::vector<ptx::Operand> parts = decoder.parts(1);
  const Form form = take_form(decoder, parts.size());
  const bool is_direct = parts.size() == 1 || are_neighbours(decoder, parts, form);
  const Slot values = is_direct ? decoder.source(parts[0], form.type) : decoder.scratch(4);
  for (unsigned i = 0; i < parts.size() && !is_direct; ++i)
    emit_insert(decoder, values, decoder.source(parts[i], form.type), i * form.element_bytes,
                form.type);
  if (emit_for_parameter(decoder, 0, values, form.bytes, false)) return;
  emit_move(decoder,
            form.is_ordered    ? move<Operation::kStore, Manner::kAtomic>
            : form.is_volatile ? move<Operation::kStore, Manner::kVolatile>
                               : plain_move<Operation::kStore>(decoder, form.bytes),
            0, values, form);
}

// Operands: the destination, the source or the byte, and the size. `variant` is the alignment.
template <bool Copies>
void move_object(Warp& warp, const Instruction& instruction) {
  const Row* to = warp.rows(instruction.operands[0]);
  const Row* from = warp.rows(instruction.operands[1]);
  const Row* sizes = warp.rows(instruction.operands[2]);
  const unsigned first = first_of(warp.active);
  std::uint64_t longest = get<std::uint64_t>(sizes, first);
  std::uint64_t odd_bits = longest | instruction.variant | 16;
  const bool is_uniform = instruction.operands[2].is_constant;
  for (const unsigned lane : Each{is_uniform ? 0 : warp.active}) {
    longest = std::max(longest, get<std::uint64_t>(sizes, lane));
    odd_bits |= get<std::uint64_t>(sizes, lane);
  }
  Row values[4];
  for (unsigned lane = 0; lane < kWarpSize && !Copies; ++lane)
    values[0].words[lane] = (from->words[lane] & 0xff) * 0x01010101;
  if (!Copies) values[1] = values[2] = values[3] = values[0];

  Request request;
  request.bytes = static_cast<std::uint32_t>(odd_bits & (0 - odd_bits));
  request.site = warp.site_of(instruction);
  request.values = values;
  request.object_bytes = static_cast<std::uint32_t>(longest);
  const bool overlaps =
      Copies && get<std::uint64_t>(to, first) - get<std::uint64_t>(from, first) < longest;
  for (std::uint64_t done = 0; done < longest && warp.active != 0; done += request.bytes) {
    const std::uint64_t offset = overlaps ? longest - request.bytes - done : done;
    request.offset = static_cast<std::int64_t>(offset);
    request.object_offset = static_cast<std::uint32_t>(offset);
    request.lanes = warp.active;
    for (const unsigned lane : Each{is_uniform ? 0 : warp.active})
      request.lanes &= ~(offset < get<std::uint64_t>(sizes, lane) ? 0 : 1U << lane);
    if (Copies) {
      request.operation = Operation::kLoad;
      request.addresses = from;
      perform(warp, request);
    }
    request.operation = Operation::kStore;
    request.lanes &= warp.active;
    request.addresses = to;
    perform(warp, request);
    ++warp.block.steps;
  }
}

template <bool Copies>
void decode_object(Decoder& decoder) {
  const Slot to = decoder.source(0, Type::kU64);
  const Slot from = decoder.source(1, Copies ? Type::kU64 : Type::kU8);
  const Slot bytes = decoder.source(2, Type::kU64);
  decoder.emit(move_object<Copies>, {to, from, bytes}).variant =
      static_cast<std::uint32_t>(decoder.operand(3).value);
}

// The emulator has no caches to steer.
void decode_hint(Decoder& decoder) {
  while (!decoder.take_starting_with("").empty()) continue;
}

}  // namespace

void add_loads_and_stores(InstructionSet& set) {
  set["ld"] = set["ldu"] = decode_ld;
  set["st"] = decode_st;
  set["emulator.copy"] = decode_object<true>;
  set["emulator.fill"] = decode_object<false>;
  for (const char* hint : {"prefetch", "prefetchu", "applypriority", "discard", "createpolicy",
                           "pmevent", "griddepcontrol"})
    set[hint] = decode_hint;
}

}  // namespace emulator
