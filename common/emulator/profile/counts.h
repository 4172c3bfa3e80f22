// The counts that stand beside an estimate, scaled up from the sample to the whole launch.
#pragma once

#include "emulator/estimate.h"
#include "profile/model.h"

namespace emulator {

void add_counts(Estimate& estimate, const LaunchSample& sample, const Card& card);

}  // namespace emulator
