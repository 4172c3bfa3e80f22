// The model: from the work of some blocks to the time of the whole launch.
#pragma once

#include "profile/caches.h"
#include "profile/cards.h"
#include "profile/work.h"

namespace emulator {

// How a launch sits on one multiprocessor.
struct Residence {
  unsigned registers = 0, register_limit = 0, shared_bytes = 0;
  Occupancy occupancy;
  unsigned blocks = 1, warps = 1;  // fewer than `occupancy` allows if the grid is small
  double l1_bytes = 0;
};

// All that the model knows about a launch.
struct LaunchSample {
  Work work;
  Residence residence;
  double blocks = 1;  // of the launch
  double scale = 1;   // its work, over that of the sample
  DramTraffic dram;
  double busiest_atomic_cycles = 0;
  double chained_blocks = 0;  // that each wait for the one before
};

// What can hold a launch back. The units of a multiprocessor come first, with the same numbers.
enum Limit : std::uint8_t {
  kDramLimit = kUnits,
  kAtomicLimit,
  kBlockStartLimit,
  kChainLimit,
  kLatencyLimit,
  kLaunchLimit,
  kLimits
};

// In cycles.
struct Timing {
  std::array<double, kLimits> limits{};  // the time that each would take, were it the only one
  double ramp = 0, total = 0;
  double needed_dram = 0;  // to move just the bytes that threads ask for, once each
};

Timing timing_of(const LaunchSample& sample, const Card& card);

// Of the part of L2 that a kernel can fill with different data.
double useful_l2_bytes(const Card& card);
// The sectors that the launch writes to DRAM before it ends; the rest are still in L2.
double sectors_written_back(const DramTraffic& dram, const Card& card);

}  // namespace emulator
