// Barriers in shared memory, which count arrivals and the bytes of asynchronous copies.
#include <utility>

#include "machine/core.h"
#include "machine/instructions/families.h"

namespace emulator {
namespace {

using ptx::Type;

// All have these operands: the result, the address, and a count or a phase.
std::uint64_t address_of_lane(const Warp& warp, const Instruction& instruction, unsigned lane) {
  return get<std::uint64_t>(warp.rows(instruction.operands[1]), lane) +
         static_cast<std::uint64_t>(instruction.offset);
}

std::uint32_t number_of_lane(const Warp& warp, const Instruction& instruction, unsigned lane) {
  return warp.rows(instruction.operands[2])->words[lane];
}

Block* owner_of(Warp& warp, std::uint64_t address) {
  const SharedAddress shared{static_cast<std::uint32_t>(address)};
  std::deque<Block>& blocks = warp.block.cluster.blocks;
  const bool is_valid = address == shared.generic() && address % 8 == 0 &&
                        shared.rank() < blocks.size() && shared.offset() >= 0 &&
                        shared.offset() + std::size_t{8} <= warp.block.shared.size();
  return is_valid ? &blocks[shared.rank()] : nullptr;
}

std::uint32_t offset_of(std::uint64_t address) {
  return static_cast<std::uint32_t>(SharedAddress{static_cast<std::uint32_t>(address)}.offset());
}

template <bool Creates>
void initialize(Warp& warp, const Instruction& instruction) {
  for (const unsigned lane : Each{warp.active}) {
    const std::uint64_t address = address_of_lane(warp, instruction, lane);
    Block* owner = owner_of(warp, address);
    if (owner == nullptr) return static_cast<void>(mbarrier_at(warp, instruction, address));
    owner->mbarriers.erase(offset_of(address));
    if (Creates)
      owner->mbarriers.emplace(offset_of(address), number_of_lane(warp, instruction, lane));
  }
}

enum : std::uint32_t { kDrops = 1, kNumberIsBytes = 2, kByParity = 1 };

// The state that it returns is the phase, with the pending count above it.
void arrive(Warp& warp, const Instruction& instruction) {
  const bool has_bytes = (instruction.variant & kNumberIsBytes) != 0;
  const Mbarrier* signalled = nullptr;
  for (const unsigned lane : Each{warp.active}) {
    Mbarrier* barrier = mbarrier_at(warp, instruction, address_of_lane(warp, instruction, lane));
    if (barrier == nullptr) return;
    if (std::exchange(signalled, barrier) != barrier) {
      for (Observer* observer : warp.core.observers)
        observer->on_signal(warp.block.cluster, &warp, barrier);
    }
    const std::uint32_t number = number_of_lane(warp, instruction, lane);
    set(warp.rows(instruction.operands[0]), lane,
        std::uint64_t{barrier->pending()} << 32 | static_cast<std::uint32_t>(barrier->phase()));
    if (has_bytes) barrier->expect_bytes(number);
    barrier->arrive(has_bytes ? 1 : number, (instruction.variant & kDrops) != 0);
  }
}

template <int Sign>
void count_bytes(Warp& warp, const Instruction& instruction) {
  for (const unsigned lane : Each{warp.active}) {
    Mbarrier* barrier = mbarrier_at(warp, instruction, address_of_lane(warp, instruction, lane));
    if (barrier == nullptr) return;
    barrier->expect_bytes(Sign * std::int64_t{number_of_lane(warp, instruction, lane)});
  }
}

void test(Warp& warp, const Instruction& instruction) {
  Mbarrier* barrier = nullptr;
  const Mbarrier* passed = nullptr;
  std::uint64_t last_address = 0;
  bool must_wait = false;
  for (const unsigned lane : Each{warp.active}) {
    const std::uint64_t address = address_of_lane(warp, instruction, lane);
    if (barrier == nullptr || address != last_address)
      barrier = mbarrier_at(warp, instruction, last_address = address);
    if (barrier == nullptr) return;
    const auto is_over = [&, awaited = number_of_lane(warp, instruction, lane)] {
      const std::uint32_t difference = static_cast<std::uint32_t>(barrier->phase()) ^ awaited;
      return (instruction.variant == kByParity ? difference % 2 : difference) != 0;
    };
    const bool result = is_over() || (barrier->land_copies() && is_over());
    set(warp.rows(instruction.operands[0]), lane, result);
    must_wait |= !result;
    if (!result || std::exchange(passed, barrier) == barrier) continue;
    for (Observer* observer : warp.core.observers) observer->on_wait(warp, barrier);
  }
  if (must_wait) warp.wait(Path::State::kYielding);
}

// The barrier gets an arrival once the lanes' earlier cp.async have landed.
void arrive_after_copies(Warp& warp, const Instruction& instruction) {
  for (const unsigned lane : Each{warp.active}) {
    Mbarrier* barrier = mbarrier_at(warp, instruction, address_of_lane(warp, instruction, lane));
    if (barrier == nullptr) return;
    if (instruction.variant != 0) barrier->expect_arrival();
    barrier->defer([&warp, barrier, land = warp.copies.take_all(1U << lane)] {
      land();
      for (Observer* observer : warp.core.observers)
        observer->on_signal(warp.block.cluster, &warp, barrier);
      barrier->arrive(1);
    });
  }
}

std::uint64_t take_modifiers(Decoder& decoder) {
  decoder.take_one_of({"release", "relaxed", "acquire"});
  decoder.take_one_of({"cta", "cluster"});
  const std::uint64_t window = decoder.take_state_space();
  decoder.take("b64");
  return window;
}

// With a `result`, operand 0 is the destination and the address follows it.
Instruction& emit_on_barrier(Decoder& decoder, Handler handler, std::optional<Type> result = {}) {
  const std::size_t first = result ? 1 : 0;
  const MemoryOperand address = decoder.address(first, take_modifiers(decoder));
  const Slot number = decoder.operand_count() > first + 1 ? decoder.source(first + 1, Type::kU32)
                                                          : decoder.constant(1);
  Instruction& instruction = decoder.emit(
      handler, {result ? decoder.destination(0, *result) : number, address.base, number});
  instruction.offset = address.offset;
  return instruction;
}

template <std::uint32_t Drops>
void decode_arrive(Decoder& decoder) {
  decoder.take("noComplete");
  const std::uint32_t variant = Drops | (decoder.take("expect_tx") ? kNumberIsBytes : 0U);
  emit_on_barrier(decoder, arrive, Type::kB64).variant = variant;
}

void decode_test(Decoder& decoder) {
  const std::uint32_t variant = decoder.take("parity") ? kByParity : 0U;
  emit_on_barrier(decoder, test, Type::kPred).variant = variant;
}

}  // namespace

void Mbarrier::complete_if_due() {
  if (pending_ > 0 || bytes_ != 0) return;
  ++phase_;
  pending_ += expected_;
}

void Mbarrier::arrive(unsigned count, bool drops) {
  if (drops) expected_ -= count;
  pending_ -= count;
  complete_if_due();
}

void Mbarrier::expect_bytes(std::int64_t bytes) {
  bytes_ += bytes;
  complete_if_due();
}

bool Mbarrier::land_copies() {
  if (in_flight_.empty()) return false;
  for (const std::function<void()>& land : std::exchange(in_flight_, {})) land();
  return true;
}

Mbarrier* mbarrier_at(Warp& warp, const Instruction& instruction, std::uint64_t address) {
  Block* owner = owner_of(warp, address);
  if (owner != nullptr) {
    const auto found = owner->mbarriers.find(offset_of(address));
    if (found != owner->mbarriers.end()) return &found->second;
  }
  warp.fail(
      instruction,
      owner != nullptr
          ? Problem{"uninitialized-shared",
                    "a thread uses an mbarrier that has not been initialized",
                    "One thread calls mbarrier.init. All who use the barrier must wait for that, "
                    "with __syncthreads(), or with the cluster's barrier if it is another block's."}
          : Problem{"shared-out-of-bounds", "this is not the address of an mbarrier",
                    "An mbarrier is 8 bytes of shared memory, at an address divisible by 8."},
      Error::kIllegalAddress);
  return nullptr;
}

void add_mbarriers(InstructionSet& set) {
  set["mbarrier.init"] = [](Decoder& decoder) { emit_on_barrier(decoder, initialize<true>); };
  set["mbarrier.inval"] = [](Decoder& decoder) { emit_on_barrier(decoder, initialize<false>); };
  set["mbarrier.expect_tx"] = [](Decoder& decoder) { emit_on_barrier(decoder, count_bytes<1>); };
  set["mbarrier.complete_tx"] = [](Decoder& decoder) { emit_on_barrier(decoder, count_bytes<-1>); };
  set["mbarrier.arrive"] = decode_arrive<0>;
  set["mbarrier.arrive_drop"] = decode_arrive<kDrops>;
  set["mbarrier.test_wait"] = set["mbarrier.try_wait"] = decode_test;
  set["mbarrier.pending_count.b64"] = [](Decoder& decoder) {
    const Slot state = decoder.source(1, Type::kB64);
    emit_extract(decoder, decoder.destination(0, Type::kU32), state, 4, Type::kU32);
  };
  set["cp.async.mbarrier.arrive"] = [](Decoder& decoder) {
    const std::uint32_t adds_arrival = decoder.take("noinc") ? 0 : 1;
    emit_on_barrier(decoder, arrive_after_copies).variant = adds_arrival;
  };
}

}  // namespace emulator
