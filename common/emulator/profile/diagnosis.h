// Puts the model's result into words: the bottleneck, its lines, and what to try.
#pragma once

#include "emulator/estimate.h"
#include "machine/launch.h"
#include "profile/model.h"

namespace emulator {

Estimate estimate_of(const LaunchSample& sample, const Grid& grid, const Card& card);

// A launch lasts at least as long as its longest block, which `alone` has by itself.
void charge_for_straggler(Estimate& estimate, const LaunchSample& alone, const Grid& grid,
                          const Card& card, double times_the_mean);

}  // namespace emulator
