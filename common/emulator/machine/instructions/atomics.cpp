// This file is hot. It holds atom and red, and the fences. Lanes take their turns in order.
#include <cmath>

#include "machine/core.h"
#include "machine/gather.h"
#include "machine/instructions/families.h"
#include "machine/rounding.h"

namespace emulator {
namespace {

using ptx::Type;
using std::uint32_t;
using std::uint64_t;

enum class Update { kAdd, kMin, kMax, kInc, kDec, kAnd, kOr, kXor, kExch, kCas };

struct Atomic {
  Update update;
  Type type;
};

float flushed(float value) {
  return same_bits<float>(static_cast<uint32_t>(kSingle.flushed(same_bits<uint32_t>(value))));
}

// In global memory, the adder has no subnormal floats.
uint32_t add_floats(uint32_t a, uint32_t b, bool is_global) {
  const auto x = same_bits<float>(a);
  const auto y = same_bits<float>(b);
  const float sum = is_global ? flushed(flushed(x) + flushed(y)) : x + y;
  return std::isnan(sum) ? 0x7fffffff : same_bits<uint32_t>(sum);
}

// A NaN is passed on, and in shared memory also made quiet.
uint64_t add_doubles(uint64_t old, uint64_t value, bool is_global) {
  const uint64_t nan = kDouble.is_nan(value) ? value : old;
  if (kDouble.is_nan(nan)) return is_global ? nan : nan | 1ULL << 51;
  const double sum = same_bits<double>(old) + same_bits<double>(value);
  return std::isnan(sum) ? kDouble.nan() : same_bits<uint64_t>(sum);
}

// A NaN loses to a number, and -0 is less than +0.
uint64_t updated_small_floats(const Atomic& atomic, uint64_t old, uint64_t value) {
  const Format format =
      atomic.type == Type::kF16 || atomic.type == Type::kF16x2 ? kHalf : kBfloat16;
  const auto part = [&](int shift) {
    const double a = value_of(old >> shift, format), b = value_of(value >> shift, format);
    const bool a_is_less = a < b || (a == b && std::signbit(a));
    const bool keeps_a =
        !std::isnan(a) && (std::isnan(b) || a_is_less == (atomic.update == Update::kMin));
    return rounded(atomic.update == Update::kAdd ? a + b : keeps_a ? a : b, format) << shift;
  };
  return part(0) | part(16);
}

bool is_small_float(Type type) { return type >= Type::kF16 && type <= Type::kBf16x2; }

EMULATOR_ALWAYS_INLINE uint64_t sum_of(uint64_t old, uint64_t value, Type type, bool is_global) {
  if (!ptx::is_float(type)) return old + value;
  if (type == Type::kF64) return add_doubles(old, value, is_global);
  return add_floats(static_cast<uint32_t>(old), static_cast<uint32_t>(value), is_global);
}

EMULATOR_ALWAYS_INLINE uint64_t updated(const Atomic& atomic, uint64_t old, uint64_t value,
                                        bool is_global) {
  if (is_small_float(atomic.type)) return updated_small_floats(atomic, old, value);
  const uint64_t sign =
      ptx::is_signed(atomic.type) ? uint64_t{1} << (8 * ptx::bytes_of(atomic.type) - 1) : 0;
  switch (atomic.update) {
    case Update::kAdd:
      return sum_of(old, value, atomic.type, is_global);
    case Update::kMin:
      return (value ^ sign) < (old ^ sign) ? value : old;
    case Update::kMax:
      return (value ^ sign) > (old ^ sign) ? value : old;
    case Update::kInc:
      return old >= value ? 0 : old + 1;
    case Update::kDec:
      return old == 0 || old > value ? value : old - 1;
    case Update::kAnd:
      return old & value;
    case Update::kOr:
      return old | value;
    case Update::kXor:
      return old ^ value;
    default:
      return value;
  }
}

template <unsigned Bytes>
void read_lane(const Row* rows, unsigned lane, uint64_t* into) {
  uint32_t words[4];
  for (unsigned row = 0; row < (Bytes + 3) / 4; ++row) words[row] = rows[row].words[lane];
  std::memcpy(into, words, Bytes);
}

// Operands: the old value, the address, the value, and for cas the new value.
template <unsigned Bytes>
EMULATOR_ALWAYS_INLINE bool update_lanes(const Access& access, Atomic atomic) {
  const Slot* operands = access.request.instruction->operands;
  const Row *values = access.warp.rows(operands[2]), *swaps = access.warp.rows(operands[3]);
  bool has_changed = false;
  for (const unsigned lane : Each{access.shape.lanes}) {
    unsigned char* memory = access.data + access.shape.offset_of(lane);
    uint64_t old[2] = {}, value[2] = {};
    std::memcpy(old, memory, Bytes);
    read_lane<Bytes>(values, lane, value);
    const bool fails = atomic.update == Update::kCas && std::memcmp(old, value, Bytes) != 0;
    if (atomic.update == Update::kCas) {
      read_lane<Bytes>(swaps, lane, value);
    } else if (atomic.update != Update::kExch) {
      value[0] = updated(atomic, old[0], value[0], access.region != nullptr);
    }
    gather<Bytes>(access.request.values, memory, kNoOffsets, 1U << lane);
    if (fails || std::memcmp(old, value, Bytes) == 0) continue;
    std::memcpy(memory, value, Bytes);
    has_changed = true;
  }
  return has_changed;
}

template <unsigned Bytes>
bool update_any(const Access& access) {
  return update_lanes<Bytes>(access, access.request.instruction->details_as<Atomic>());
}

// Histograms are made of this one, so it gets a loop in which nothing is left to decide.
bool add_words(const Access& access) { return update_lanes<4>(access, {Update::kAdd, Type::kU32}); }

void run_atomic(Warp& warp, const Instruction& instruction) {
  const auto& atomic = instruction.details_as<Atomic>();
  Request request =
      request_of(warp, instruction, Operation::kAtomic, Manner::kAtomic, instruction.variant);
  with_size(request.bytes, [&](auto bytes) { request.update = update_any<bytes()>; });
  if (atomic.update == Update::kAdd && (atomic.type == Type::kU32 || atomic.type == Type::kS32))
    request.update = add_words;
  request.instruction = &instruction;
  for (const Update update : {Update::kCas, Update::kMin, Update::kMax, Update::kAnd, Update::kOr})
    request.validates_guess |= atomic.update == update;
  perform(warp, request);
}

template <bool ReturnsOld>
void decode_atomic(Decoder& decoder) {
  take_memory_order(decoder);
  const uint64_t window = decoder.take_state_space();
  decoder.take_cache_hints();
  decoder.take("noftz");
  decoder.take_one_of({"v2", "v4", "v8"});
  const int update =
      decoder.take_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  const Atomic atomic{static_cast<Update>(update), decoder.take_type()};
  const bool only_moves = atomic.update == Update::kExch || atomic.update == Update::kCas;
  if (update < 0 || (atomic.type == Type::kB128 && !only_moves) ||
      (ptx::is_float(atomic.type) && !only_moves &&
       atomic.update > (is_small_float(atomic.type) ? Update::kMax : Update::kAdd))) {
    decoder.refuse();
  }
  const std::size_t first = ReturnsOld ? 1 : 0;
  const MemoryOperand address = decoder.address(first, window);
  const std::vector<ptx::Operand> values = decoder.parts(first + 1);
  const std::vector<ptx::Operand> results =
      ReturnsOld ? decoder.parts(0) : std::vector<ptx::Operand>(values.size());
  if (results.size() != values.size()) decoder.refuse("its vectors differ in length");
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Slot value = decoder.source(values[i], atomic.type);
    const Slot swap =
        atomic.update == Update::kCas ? decoder.source(first + 2, atomic.type) : value;
    Instruction& instruction = decoder.emit(
        run_atomic, {decoder.destination(results[i], atomic.type), address.base, value, swap});
    instruction.offset = address.offset + static_cast<std::int64_t>(i * ptx::bytes_of(atomic.type));
    instruction.variant = ptx::bytes_of(atomic.type);
    instruction.details = decoder.keep(atomic);
  }
}

void fence(Warp& warp, const Instruction& /*instruction*/) {
  for (Observer* observer : warp.core.observers) observer->on_fence(warp);
}

// Fences between proxies order the copy engine and the tensor cores, not other threads.
void decode_fence(Decoder& decoder) {
  const bool orders_threads = !decoder.take("proxy") && !decoder.take("mbarrier_init");
  while (!decoder.take_starting_with("").empty()) continue;
  if (orders_threads) emit_fence(decoder);
}

}  // namespace

void emit_fence(Decoder& decoder) { decoder.emit(fence); }

bool take_memory_order(Decoder& decoder) {
  const int order = decoder.take_one_of({"relaxed", "acquire", "release", "acq_rel"});
  decoder.take_one_of({"cta", "cluster", "gpu", "sys"});
  if (order >= 2) emit_fence(decoder);
  return order >= 0;
}

void add_atomics(InstructionSet& set) {
  set["atom"] = decode_atomic<true>;
  set["red"] = decode_atomic<false>;
  set["fence"] = set["membar"] = decode_fence;
}

}  // namespace emulator
