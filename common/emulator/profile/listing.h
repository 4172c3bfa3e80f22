// A guess at the machine code that NVIDIA's assembler would make of a function. It does much that
// Clang leaves undone: it folds addresses into instructions, widens accesses to shared memory,
// turns short branches into predicates, unrolls small loops further, and spills registers.
#pragma once

#include <cstdint>
#include <vector>

#include "profile/instruction_costs.h"

namespace emulator {

struct Routine;

// One statement, with what timing it needs.
struct Step {
  enum class Kind : std::uint8_t {
    kPlain,
    kLoad,
    kStore,  // or an atomic
    kBranch,
    kPredicatedBranch,  // the statements that it skips are issued all the same
    kLoopExit,          // of an unrolled loop: only every `unrolled`th is left
    kCopy,              // cp.async, and its commit and its wait
    kCommit,
    kWait,
    kBulkCopy,
    kGroupProduct,  // wgmma, and its commit and its wait
    kGroupCommit,
    kGroupWait
  };
  // The memory whose stores a load may not be moved above.
  enum class Order : std::uint8_t { kGlobal, kShared, kLocal, kNone };

  Kind kind = Kind::kPlain;
  Order order = Order::kNone;
  InstructionCost cost;
  std::vector<std::uint32_t> reads, writes;  // the first rows of registers
  float spills = 0;  // operands that are fetched from local memory, and results that go there
  float spilled_results = 0;

  std::uint32_t unrolled = 1;
  std::uint32_t count = 0;  // statements that a branch skips, or groups that a wait leaves pending
  // Neighbouring accesses to shared memory that become one wide access, if its address is aligned.
  // The first to run leads, and lies `merged_offset` bytes into it.
  std::uint32_t merged_bytes = 0, merged_offset = 0;
  std::int32_t leader = 0;  // for the others, how many statements before them it is

  bool is_constant_load = false;
  bool is_float_atomic = false, is_combined_atomic = false, adds_one = false;
  bool uses_result = false;  // of an atomic
  bool tests_mbarrier = false;
  bool is_poll = false;  // a short loop repeats it, on the same address
};

// One step for each statement of the routine's function.
std::vector<Step> listing_of(const Routine& routine, const Card& card, unsigned register_limit);

}  // namespace emulator
