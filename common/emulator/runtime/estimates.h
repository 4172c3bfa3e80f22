// Gives launches their estimates, and moves the card's clock on by them.
#pragma once

#include <deque>

#include "profile/counter.h"
#include "profile/estimator.h"
#include "runtime/modules.h"

namespace emulator {

// Under `profile`, launches run the optimized code and are counted.
bool is_profiling();

// Make one just before the launch runs.
class LaunchEstimate {
 public:
  LaunchEstimate(const Kernel& kernel, const Grid& grid);

  // The launch is given an earlier one's result, so these steps will not run.
  void discount(std::uint64_t steps) const;

  // Under `profile`: the launch is too large to run whole, and must be left out.
  bool replaces_launch() const { return replaces_launch_; }
  // Its counts, scaled up from the sample.
  LaunchTally tally_of_sample() const;

  // `tally` and `steps` are those of the real run. The result is null if there is no estimate.
  std::shared_ptr<const Estimate> finish(const LaunchTally& tally, std::uint64_t steps);

 private:
  Grid grid_;
  std::uint64_t start_nanoseconds_;
  Estimator::Forecast forecast_;
  bool replaces_launch_ = false;
};

}  // namespace emulator
