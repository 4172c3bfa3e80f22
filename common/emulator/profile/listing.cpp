#include "profile/listing.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "machine/program.h"
#include "profile/registers.h"

namespace emulator {
namespace {

using ptx::Operand;
using ptx::Statement;

constexpr float kLongestPredicated = 7, kLongestUnrolled = 96;  // in instructions
constexpr unsigned kMostUnrolled = 16, kLongestPoll = 12;

class Assembler {
 public:
  Assembler(const Routine& routine, const Card& card)
      : function_(*routine.function), uses_(function_), steps_(function_.statements.size()) {
    for (std::uint32_t at = 0; at < steps_.size(); ++at) {
      Step& step = steps_[at];
      step.cost = cost_of(statement(at), card);
      for (const std::uint32_t read : uses_.statements[at].reads)
        if (!uses_.registers[read].is_constant) step.reads.push_back(routine.register_rows[read]);
      for (const std::uint32_t written : uses_.statements[at].writes)
        step.writes.push_back(routine.register_rows[written]);
      classify(at);
    }
  }

  std::vector<Step> finish(unsigned register_limit) {
    for (std::uint32_t at = 0; at < steps_.size(); ++at) fold(at);
    leave_tensor_maps_in_place();
    merge_shared_accesses();
    for (std::uint32_t at = 0; at < steps_.size(); ++at) predicate(at);
    for (const RegisterUses::Loop& loop : uses_.loops) unroll(loop);
    spill(register_limit);
    return std::move(steps_);
  }

 private:
  const Statement& statement(std::uint32_t at) const { return function_.statements[at]; }
  bool is(std::uint32_t at, std::string_view start) const {
    return statement(at).opcode.substr(0, start.size()) == start;
  }
  bool has(std::uint32_t at, std::string_view modifier) const {
    return has_modifier(statement(at), modifier);
  }
  bool ends_with_literal(std::uint32_t at) const {
    const std::vector<Operand>& operands = statement(at).operands;
    return !operands.empty() && operands.back().kind == Operand::Kind::kInteger;
  }
  const Operand* address(std::uint32_t at) const {
    for (const Operand& operand : statement(at).operands)
      if (operand.kind == Operand::Kind::kAddress && !operand.parts.empty()) return &operand;
    return nullptr;
  }
  bool varies(const Operand& operand) const {
    return operand.kind == Operand::Kind::kRegister && uses_.registers[operand.index].varies;
  }
  bool changes_in(const RegisterUses::Loop& loop, const Operand& operand) const {
    if (operand.kind != Operand::Kind::kRegister) return false;
    const std::vector<std::uint32_t>& writers = uses_.registers[operand.index].writers;
    return std::any_of(writers.begin(), writers.end(), [&](auto at) { return loop.holds(at); });
  }
  // Whether every statement that reads this one's result passes a test.
  template <class Test>
  bool only_feeds(std::uint32_t at, Test test) const {
    if (uses_.statements[at].writes.size() != 1) return false;
    const auto& readers = uses_.registers[uses_.statements[at].writes[0]].readers;
    return std::all_of(readers.begin(), readers.end(), test);
  }
  void make_free(std::uint32_t at) { steps_[at].cost = {steps_[at].cost.pipe}; }

  void classify(std::uint32_t at) {
    Step& step = steps_[at];
    const std::string_view name = statement(at).name();
    if (name == "bra" || name == "brx" || name == "call") step.kind = Step::Kind::kBranch;
    step.tests_mbarrier = is(at, "mbarrier.try_wait") || is(at, "mbarrier.test_wait");
    if (is(at, "wgmma.mma_async")) step.kind = Step::Kind::kGroupProduct;
    if (is(at, "wgmma.commit")) step.kind = Step::Kind::kGroupCommit;
    if (is(at, "wgmma.wait")) step.kind = Step::Kind::kGroupWait;
    if (is(at, "wgmma.wait") && ends_with_literal(at))
      step.count = static_cast<std::uint32_t>(statement(at).operands.back().value);
    if (step.cost.pipe != Pipe::kMemory) return;

    if (is(at, "cp.async.bulk") || is(at, "cp.reduce")) {
      step.kind = Step::Kind::kBulkCopy;
    } else if (name == "cp") {
      step.kind = is(at, "cp.async.wait")     ? Step::Kind::kWait
                  : is(at, "cp.async.commit") ? Step::Kind::kCommit
                                              : Step::Kind::kCopy;
      if (step.kind == Step::Kind::kWait && ends_with_literal(at))
        step.count = static_cast<std::uint32_t>(statement(at).operands.back().value);
    } else if (address(at) != nullptr) {
      step.kind = step.writes.empty() || name == "atom" ? Step::Kind::kStore : Step::Kind::kLoad;
      step.is_constant_load = has(at, "const");
      const RegisterUses::Loop* loop = uses_.innermost_loop(at);
      step.is_poll = loop != nullptr && loop->last - loop->first < kLongestPoll &&
                     !step.writes.empty() && !has(at, "cas") &&
                     !changes_in(*loop, address(at)->parts[0]);
      step.order = has(at, "nc") || step.is_constant_load        ? Step::Order::kNone
                   : has(at, "shared") || has(at, "shared::cta") ? Step::Order::kShared
                   : has(at, "local")                            ? Step::Order::kLocal
                                                                 : Step::Order::kGlobal;
    }
    if ((name == "atom" || name == "red") && address(at) != nullptr) {
      const std::string_view opcode = statement(at).opcode;
      step.is_float_atomic = opcode.find(".f") != opcode.npos || opcode.find(".bf") != opcode.npos;
      // If all lanes are known to aim at one integer, the warp combines their values first.
      step.is_combined_atomic = !step.is_float_atomic && !has(at, "cas") && !has(at, "exch") &&
                                !varies(address(at)->parts[0]);
      step.uses_result = !step.writes.empty() && !only_feeds(at, [](auto) { return false; });
      step.adds_one = has(at, "add") && is_one(statement(at).operands.back());
    }
  }

  bool is_one(const Operand& operand) const {
    if (operand.kind != Operand::Kind::kRegister)
      return operand.kind == Operand::Kind::kInteger && operand.value == 1;
    const RegisterUses::OfRegister& value = uses_.registers[operand.index];
    return value.is_constant && is(value.writers[0], "mov") &&
           is_one(statement(value.writers[0]).operands.back());
  }

  // Takes away what becomes part of another instruction.
  void fold(std::uint32_t at) {
    const auto is_access = [&](std::uint32_t reader) { return address(reader) != nullptr; };
    const auto is_sum = [&](std::uint32_t reader) { return is(reader, "add.s64"); };
    const auto is_scaling = [&](std::uint32_t reader) {
      return (is(reader, "mul.wide") || is(reader, "shl.b64")) && only_feeds(reader, is_sum);
    };
    const std::vector<std::uint32_t>& writes = uses_.statements[at].writes;
    const RegisterUses::Loop* loop = uses_.innermost_loop(at);

    if (is_scaling(at) || (!writes.empty() && uses_.registers[writes[0]].is_constant)) {
      make_free(at);
      if (steps_[at].is_constant_load) steps_[at].kind = Step::Kind::kPlain;
    } else if (is_sum(at) && only_feeds(at, is_access)) {
      steps_[at].cost = {Pipe::kFp32, 1, 2, 4.5};  // base + index * size is one multiply-add
    } else if (is(at, "add.s32") && ends_with_literal(at) && only_feeds(at, is_scaling)) {
      make_free(at);  // an access adds a literal to its address by itself
    } else if ((is(at, "div") || is(at, "rem")) && steps_[at].cost.pipe == Pipe::kInteger &&
               loop != nullptr && !changes_in(*loop, statement(at).operands.back())) {
      steps_[at].cost = cost_of_division(true);
    } else if (loop != nullptr && was_a_remainder(*loop, at)) {
      steps_[at].cost = cost_of_division(false);
    }
  }

  // In `i % (2 * stride)`, where a loop doubles the stride, Clang sees a power of two and makes a
  // mask. nvcc divides. Unlike a mask in the source, both its statements have one line and column.
  bool was_a_remainder(const RegisterUses::Loop& loop, std::uint32_t at) const {
    if (at == 0 || !is(at, "and.b32") || !is(at - 1, "add.s32") || !ends_with_literal(at - 1))
      return false;
    const Statement& mask = statement(at - 1);
    const ptx::Location &one = mask.location, &other = statement(at).location;
    if (one.line != other.line || one.column != other.column || one.column == 0 ||
        mask.operands.back().value != -1 || !changes_in(loop, mask.operands[1])) {
      return false;
    }
    // nvcc too knows that 1 << k is a power of two.
    const std::uint32_t divisor = uses_.registers[mask.operands[1].index].writers.back();
    return !is(divisor, "shl") || ends_with_literal(divisor);
  }

  // Clang copies a parameter whose address is taken to local memory. A tensor map is
  // __grid_constant__, so nvcc leaves it where it is.
  void leave_tensor_maps_in_place() {
    const auto uses_a_map = [](const Statement& each) { return has_modifier(each, "tensor"); };
    if (std::none_of(function_.statements.begin(), function_.statements.end(), uses_a_map)) return;
    const auto is_parameter = [&](std::uint32_t read) {
      const std::vector<std::uint32_t>& writers = uses_.registers[read].writers;
      return writers.size() == 1 && is(writers[0], "ld.param");
    };
    for (std::uint32_t at = 0; at < steps_.size(); ++at) {
      const std::vector<std::uint32_t>& reads = uses_.statements[at].reads;
      if (is(at, "st.local") && !reads.empty() && is_parameter(reads.back())) make_free(at);
    }
  }

  // Finds words that lie side by side from one base, with no store or branch between their
  // accesses.
  void merge_shared_accesses() {
    using Base = std::tuple<Operand::Kind, std::uint32_t, std::string_view, std::size_t>;
    std::map<Base, std::map<std::int64_t, std::uint32_t>> accesses;  // statements, by offset
    std::vector<std::size_t> versions(uses_.registers.size());
    Step::Kind kind = Step::Kind::kLoad;
    const auto flush = [&] {
      for (auto& [base, by_offset] : accesses) {
        merge(by_offset, 16);
        merge(by_offset, 8);
      }
      accesses.clear();
    };
    for (std::uint32_t at = 0; at < steps_.size(); ++at) {
      const Step& step = steps_[at];
      const bool is_shared = step.order == Step::Order::kShared;
      if (uses_.statements[at].is_target || step.cost.pipe == Pipe::kControl ||
          (is_shared && step.kind != kind)) {
        flush();
      }
      if (is_shared) kind = step.kind;
      if (is_shared && scalar_bytes(at) != 0) {
        const Operand& base = address(at)->parts[0];
        const std::size_t version =
            base.kind == Operand::Kind::kRegister ? versions[base.index] : 0;
        accesses[{base.kind, base.index, base.name, version}][address(at)->value + base.value] = at;
      }
      for (const std::uint32_t written : uses_.statements[at].writes) ++versions[written];
    }
    flush();
  }

  // Of a plain ld.shared or st.shared of 4 or 8 bytes, and otherwise 0.
  unsigned scalar_bytes(std::uint32_t at) const {
    const std::string_view opcode = statement(at).opcode;
    if (statement(at).guard || !(is(at, "ld.shared.") || is(at, "st.shared."))) return 0;
    const std::optional<ptx::Type> type = ptx::type_named(opcode.substr(sizeof "ld.shared"));
    return type && ptx::bytes_of(*type) >= 4 ? ptx::bytes_of(*type) : 0;
  }

  void merge(const std::map<std::int64_t, std::uint32_t>& by_offset, unsigned bytes) {
    for (const auto& [start, first] : by_offset) {
      const unsigned each = scalar_bytes(first);
      if (start % bytes != 0 || each >= bytes) continue;
      std::map<std::uint32_t, std::uint32_t> members;  // offsets, by statement
      for (std::uint32_t offset = 0; offset < bytes; offset += each) {
        const auto found = by_offset.find(start + offset);
        if (found != by_offset.end() && scalar_bytes(found->second) == each &&
            steps_[found->second].merged_bytes == 0) {
          members[found->second] = offset;
        }
      }
      if (members.size() * each != bytes) continue;
      for (const auto& [member, offset] : members) {
        steps_[member].merged_bytes = bytes;
        steps_[member].merged_offset = offset;
        steps_[member].leader = static_cast<std::int32_t>(member - members.begin()->first);
      }
    }
  }

  void predicate(std::uint32_t at) {
    if (!is(at, "bra") || statement(at).operands[0].index <= at) return;
    const std::uint32_t target = statement(at).operands[0].index;
    float instructions = 0;
    for (std::uint32_t skipped = at + 1; skipped < target; ++skipped) {
      instructions += steps_[skipped].cost.instructions;
      const bool is_jump_over_else = skipped + 1 == target && is(skipped, "bra") &&
                                     statement(skipped).operands[0].index > skipped;
      if (instructions > kLongestPredicated) return;
      if (steps_[skipped].cost.pipe == Pipe::kControl && !is_jump_over_else) return;
    }
    make_free(at);
    steps_[at].kind = Step::Kind::kPredicatedBranch;
    steps_[at].count = statement(at).guard ? target - at - 1 : 0;
  }

  // Whether the statement adds a literal to a register that the loop carries round.
  bool counts_up(const RegisterUses::Loop& loop, std::uint32_t at) const {
    if (!is(at, "add.s") || !ends_with_literal(at)) return false;
    const Operand& counter = statement(at).operands[1];
    return changes_in(loop, counter) && !loop.holds(uses_.registers[counter.index].writers[0]);
  }

  // A short loop with no branch inside, whose counter goes up in known steps, is unrolled.
  void unroll(const RegisterUses::Loop& loop) {
    // Clang often leaves by one branch and goes round by a second.
    std::uint32_t exit = loop.last;
    if (!statement(exit).guard && exit > loop.first && is(exit - 1, "bra")) {
      make_free(exit);
      steps_[exit--].kind = Step::Kind::kPlain;
      steps_[exit].kind = Step::Kind::kBranch;
      steps_[exit].cost = {Pipe::kControl, 1, 0, 1};
    }
    if (!statement(exit).guard) return;
    float instructions = 0;
    std::vector<std::uint32_t> overhead{exit};
    for (std::uint32_t at = loop.first; at < exit; ++at) {
      if (steps_[at].cost.pipe == Pipe::kControl &&
          steps_[at].kind != Step::Kind::kPredicatedBranch)
        return;
      if (counts_up(loop, at)) overhead.push_back(at);
      instructions += steps_[at].cost.instructions;
    }
    const auto& tests = uses_.registers[statement(exit).guard->index].writers;
    if (tests.size() != 1 || !is(tests[0], "setp") || !compares_counter(loop, tests[0], overhead))
      return;
    overhead.push_back(tests[0]);

    unsigned times = kMostUnrolled;
    while (times > 1 && static_cast<float>(times) * instructions > kLongestUnrolled) times /= 2;
    steps_[exit].kind = Step::Kind::kLoopExit;
    steps_[exit].unrolled = times;
    for (const std::uint32_t at : overhead) {
      InstructionCost& cost = steps_[at].cost;
      for (float* part : {&cost.instructions, &cost.pipe_cycles, &cost.latency})
        *part /= static_cast<float>(times);
    }
  }

  bool compares_counter(const RegisterUses::Loop& loop, std::uint32_t test,
                        const std::vector<std::uint32_t>& counters) const {
    const auto is_known = [&](const Operand& operand) {
      return !changes_in(loop, operand) ||
             std::any_of(counters.begin() + 1, counters.end(), [&](std::uint32_t at) {
               return statement(at).operands[0].index == operand.index ||
                      statement(at).operands[1].index == operand.index;
             });
    };
    return std::all_of(statement(test).operands.begin() + 1, statement(test).operands.end(),
                       is_known);
  }

  // Where more values are live than there are registers, that share of them is in local memory.
  // The guess at the pressure is rough, so a small excess is let pass, and the assembler recomputes
  // addresses rather than spill them.
  void spill(unsigned limit) {
    for (std::uint32_t at = 0; at < steps_.size(); ++at) {
      if (is(at, "setmaxnreg.inc"))
        limit = std::max(limit, static_cast<unsigned>(statement(at).operands[0].value));
    }
    const std::vector<unsigned> pressure = register_pressure(function_, uses_, false);
    const unsigned room = limit + limit / 4;
    for (std::size_t at = 0; at < steps_.size(); ++at) {
      Step& step = steps_[at];
      if (pressure[at] <= room || step.cost.instructions == 0) continue;
      const float share = static_cast<float>(pressure[at] - limit) /
                          static_cast<float>(pressure[at] - kReservedRegisters);
      step.spilled_results = step.writes.empty() ? 0 : share;
      step.spills = step.spilled_results + share * static_cast<float>(step.reads.size());
    }
  }

  const ptx::Function& function_;
  const RegisterUses uses_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> listing_of(const Routine& routine, const Card& card, unsigned register_limit) {
  return Assembler(routine, card).finish(register_limit);
}

}  // namespace emulator
