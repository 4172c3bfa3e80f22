// Estimates a launch before it runs, by rehearsing a sample of its blocks.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "emulator/estimate.h"
#include "machine/launch.h"
#include "profile/cards.h"

namespace emulator {

struct LaunchTally;
struct Residence;

class Estimator {
 public:
  // A thorough one, for `profile`, takes larger samples.
  Estimator(const Card& card, bool is_thorough) : card_(card), is_thorough_(is_thorough) {}

  struct Forecast {
    std::shared_ptr<Estimate> estimate;  // null if the kernel fails
    double steps = 0;                    // that the machine would take to run the launch
    double effort = 0;  // the same, with a matrix product as the many steps that it is worth
    std::vector<std::uint64_t> clusters;  // that a thorough one sampled
    bool wants_longest_block = false;     // it is new, and its blocks work each by itself
  };
  // Memory must be as the launch will find it, and is left so.
  Forecast forecast(const Grid& grid, const DeviceState& device);
  // Call it once the launch has run. It mends an estimate that was cut short, or whose sample may
  // have missed a block that is far longer than the others.
  std::shared_ptr<const Estimate> confirm(const Forecast& forecast, const Grid& grid,
                                          const DeviceState& device, const LaunchTally& tally,
                                          std::uint64_t steps);

  // Steps that were confirmed but did not really run earn no time for sampling.
  void discount(std::uint64_t steps);

 private:
  struct Known;  // about one kernel

  Residence residence_of(const Grid& grid, const Known& kernel) const;
  Grid bounded(Grid grid) const;
  Forecast sample(const Grid& launched, const DeviceState& device, Known& kernel);
  void time_longest_block(Estimate& estimate, const Grid& grid, const DeviceState& device,
                          const LaunchTally& tally);

  const Card& card_;
  const bool is_thorough_;
  std::map<const Program*, std::shared_ptr<Known>> kernels_;
  // Steps that may still be spent on launches like ones that have been estimated. Each launch
  // that runs adds a share of its own.
  double allowance_ = is_thorough_ ? 2e7 : 1e6;
};

}  // namespace emulator
