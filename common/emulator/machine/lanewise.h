// Makes a handler from a function of one lane's values, such as `int add(int a, int b)`.
#pragma once

#include <utility>

#include "machine/warp.h"

namespace emulator {
namespace lanewise {

// It computes all 32 lanes, also those that hold junk, so the function must accept any values.
template <auto Function, class Result, class... Inputs, std::size_t... Index>
EMULATOR_ALWAYS_INLINE void apply(Warp& warp, const Instruction& instruction,
                                  Result (* /*signature*/)(Inputs...),
                                  std::index_sequence<Index...> /*operands*/) {
  const Row* const inputs[] = {warp.rows(instruction.operands[1 + Index])...};
  Row* const destination = warp.rows(instruction.operands[0]);
  const Lanes active = warp.active;
  Row spare[kRowsOf<Result>];
  Row* const result = active == kAllLanes ? destination : spare;
  EMULATOR_LANES_ARE_INDEPENDENT
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    set<Result>(result, lane, Function(get<Inputs>(inputs[Index], lane)...));
  if (active != kAllLanes) blend(destination, spare, kRowsOf<Result>, active);
}

template <class Result, class... Inputs>
constexpr auto operands_of(Result (* /*signature*/)(Inputs...)) {
  return std::index_sequence_for<Inputs...>();
}

template <auto Function>
EMULATOR_ALWAYS_INLINE void run(Warp& warp, const Instruction& instruction) {
  apply<Function>(warp, instruction, Function, operands_of(Function));
}

template <Handler Body>
void portable(Warp& warp, const Instruction& instruction) {
  Body(warp, instruction);
}

#ifdef EMULATOR_CHOOSES_VECTORS
template <Handler Body>
EMULATOR_WIDE __attribute__((flatten)) void wide(Warp& warp, const Instruction& instruction) {
  Body(warp, instruction);
}
#endif

}  // namespace lanewise

// Compiles a handler twice, and picks the one that this processor can run. It doubles the time to
// compile, so it is for instructions that inner loops are made of.
template <Handler Body>
Handler vectorized() {
#ifdef EMULATOR_CHOOSES_VECTORS
  if (has_wide_vectors()) return lanewise::wide<Body>;
#endif
  return lanewise::portable<Body>;
}

// The destination is operand 0, and the function's arguments follow it.
template <auto Function>
Handler each_lane() {
  return lanewise::portable<lanewise::run<Function>>;
}
template <auto Function>
Handler each_lane_vectorized() {
  return vectorized<lanewise::run<Function>>();
}

}  // namespace emulator
