// Says why a launch has met one of the model's limits, and what to try.
#pragma once

#include <string>

#include "machine/launch.h"
#include "profile/model.h"

namespace emulator {

inline constexpr const char* kLimitNames[kLimits] = {"FP32 arithmetic",
                                                     "integer arithmetic",
                                                     "FP64 arithmetic",
                                                     "FP16 arithmetic",
                                                     "special functions",
                                                     "tensor cores",
                                                     "L1 and shared memory",
                                                     "barriers",
                                                     "instruction issue",
                                                     "L2 requests",
                                                     "L2 bandwidth",
                                                     "memory bandwidth",
                                                     "atomics",
                                                     "block starts",
                                                     "waiting blocks",
                                                     "latency",
                                                     "launch"};

// A kernel that is this near to a limit that no rewriting can lift has nothing to gain.
constexpr double kNearEnough = 0.7;

struct Verdict {
  std::string bottleneck, advice;
  unsigned blamed;  // the limit by which lines are charged
  bool has_nothing_to_gain = false;
};

// What one instruction adds to a limit, and what all of them do.
double part_of(const SiteWork& site, unsigned limit);
double total_of(const Work& work, unsigned limit);

// Whether a bottleneck is avoidable, as opposed to work that has to be done.
bool is_waste(const std::string& bottleneck);
Verdict at_memory_speed();

class Causes {
 public:
  Causes(const LaunchSample& sample, const Grid& grid, const Card& card)
      : sample_(sample), work_(sample.work), grid_(grid), card_(card) {}

  // `body` is the cycles that the launch takes once it has started.
  Verdict busy_with(unsigned limit, double body) const;
  Verdict waiting() const;
  Verdict too_few_threads(unsigned limit) const;

 private:
  SiteWork worst_kind(unsigned limit) const;
  Verdict in_local_memory(unsigned limit) const;
  Verdict busy_with_l1() const;
  Verdict busy_with_traffic(unsigned limit) const;
  Verdict busy_with_arithmetic(unsigned limit, double body) const;

  const LaunchSample& sample_;
  const Work& work_;
  const Grid& grid_;
  const Card& card_;
};

}  // namespace emulator
