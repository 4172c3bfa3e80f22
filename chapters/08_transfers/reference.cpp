#include "transfers.h"

namespace transfers {

// Two rounds, (s * m + c) * m + c, are one round with other constants: s * (m * m) + (c * m + c).
// So the CPU folds all the rounds into one and can check every element in a moment. The kernel does
// not take this short cut, since it stands in for real work.
std::vector<State> advance_on_cpu(const std::vector<State>& states, int rounds) {
  const Generator one;
  Generator all{1, 0};
  for (int round = 0; round < rounds; ++round) {
    all = {all.multiplier * one.multiplier, all.increment * one.multiplier + one.increment};
  }
  std::vector<State> advanced = states;
  for (State& state : advanced) state = state * all.multiplier + all.increment;
  return advanced;
}

}  // namespace transfers
