// cp.async. A copy reads its source at once, and its destination holds poison until the thread
// waits for it.
#include "machine/core.h"
#include "machine/gather.h"
#include "machine/instructions/families.h"
#include "platform/text.h"

namespace emulator {
namespace {

using ptx::Type;

struct Copy {
  Request store;
  Row addresses[2], values[4];
};

// Operands: the destination, the source, and the bytes to read or whether to read none.
struct Form {
  std::int64_t source_offset;
  bool may_ignore_source;
};

// Lanes that read only some bytes fill the rest with zeros.
void read_source(Warp& warp, const Instruction& instruction, Request load) {
  const Form& form = instruction.details_as<Form>();
  load.addresses = warp.rows(instruction.operands[1]);
  load.offset = form.source_offset;
  for (const unsigned lane : Each{warp.active}) {
    const std::uint32_t given = warp.rows(instruction.operands[2])->words[lane];
    const std::uint32_t bytes = !form.may_ignore_source ? given : given != 0 ? 0 : load.bytes;
    if (bytes >= load.bytes) continue;
    load.lanes &= ~(1U << lane);
    if (bytes == 0) continue;
    const std::uint64_t address =
        get<std::uint64_t>(load.addresses, lane) + static_cast<std::uint64_t>(load.offset);
    unsigned char padded[16] = {};
    if (const unsigned char* source =
            touch(warp, lane, load.site, address, bytes, Operation::kLoad))
      std::memcpy(padded, source, bytes);
    to_values(load, lane, padded);
  }
  perform(warp, load);
}

void begin_copy(Warp& warp, const Instruction& instruction) {
  const auto copy = std::make_shared<Copy>();
  Request& request = copy->store;
  request.bytes = instruction.variant;
  request.lanes = warp.active;
  request.site = warp.site_of(instruction);
  request.values = copy->values;
  read_source(warp, instruction, request);

  Row poisoned[] = {row_of(kPoison), row_of(kPoison), row_of(kPoison), row_of(kPoison)};
  assign(copy->addresses, warp.rows(instruction.operands[0]), 2, kAllLanes);
  request.operation = Operation::kStore;
  request.manner = Manner::kPending;
  request.lanes = warp.active;
  request.addresses = copy->addresses;
  request.offset = instruction.offset;
  request.values = poisoned;
  perform(warp, request);

  request.manner = Manner::kLanded;
  request.values = copy->values;
  request.is_counted = false;
  if (warp.active == 0) return;
  warp.copies.add(warp.active, [&warp, copy](Lanes lanes) {
    copy->store.lanes = lanes;
    perform(warp, copy->store);
  });
}

void commit(Warp& warp, const Instruction& /*instruction*/) { warp.copies.commit(warp.active); }

void wait_for_groups(Warp& warp, const Instruction& instruction) {
  warp.copies.wait(warp.active, warp.rows(instruction.operands[0])->words[first_of(warp.active)]);
}

void decode_copy(Decoder& decoder) {
  const bool has_policy = decoder.take("L2::cache_hint");
  decoder.take_cache_hints();
  const MemoryOperand to = decoder.address(0, decoder.take_state_space());
  const MemoryOperand from = decoder.address(1, decoder.take_state_space());
  const std::int64_t bytes = decoder.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16)
    decoder.refuse(text("it copies 4, 8 or 16 bytes, not ", bytes));
  const ptx::Operand& limit =
      decoder.operand(decoder.operand_count() > (has_policy ? 4 : 3) ? 3 : 2);
  const bool is_predicate = limit.kind == ptx::Operand::Kind::kRegister &&
                            decoder.routine().function->registers[limit.index].type == Type::kPred;
  Instruction& instruction =
      decoder.emit(begin_copy, {to.base, from.base, decoder.source(limit, Type::kU32)});
  instruction.variant = static_cast<std::uint32_t>(bytes);
  instruction.offset = to.offset;
  instruction.details = decoder.keep(Form{from.offset, is_predicate});
}

}  // namespace

void add_async_copies(InstructionSet& set) {
  set["cp.async"] = decode_copy;
  set["cp.async.commit_group"] = [](Decoder& decoder) { decoder.emit(commit); };
  set["cp.async.wait_group"] = [](Decoder& decoder) {
    decoder.emit(wait_for_groups, {decoder.source(0, Type::kU32)});
  };
  set["cp.async.wait_all"] = [](Decoder& decoder) {
    decoder.emit(commit);
    decoder.emit(wait_for_groups, {decoder.constant(0)});
  };
}

}  // namespace emulator
