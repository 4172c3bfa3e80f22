#include "runtime/estimates.h"

#include <cmath>
#include <cstdlib>

#include "platform/singleton.h"
#include "report/findings.h"
#include "runtime/durations.h"

namespace emulator {
namespace {

// The machine runs some tens of millions in a second.
constexpr double kMostStepsRunWhole = 1e8;

struct Estimates {
  // A number in the variable says how many steps a launch may take and still be run whole.
  Estimates() {
    const char* setting = std::getenv("WORKBOOK_EMULATOR_PROFILE");
    is_profiling = setting != nullptr;
    if (is_profiling && std::strtod(setting, nullptr) > 0)
      most_steps = std::strtod(setting, nullptr);
    if (is_profiling) note_profiling();
  }
  Estimator& estimator() {
    if (!made) made = std::make_unique<Estimator>(modelled_card(), is_profiling);
    return *made;
  }

  bool is_profiling = false;
  double most_steps = kMostStepsRunWhole;
  bool wants_all = false, has_left_out = false;
  std::unique_ptr<Estimator> made;
};

}  // namespace

bool is_profiling() { return the<Estimates>().is_profiling; }
bool has_left_out_a_launch() { return the<Estimates>().has_left_out; }
void estimate_every_launch() { the<Estimates>().wants_all = true; }

void start_profiling(bool runs_all_whole) {
  if (runs_all_whole) the<Estimates>().most_steps = HUGE_VAL;
  the<Estimates>().is_profiling = true;
  note_profiling();
}

LaunchEstimate::LaunchEstimate(const Kernel& kernel, const Grid& grid)
    : grid_(grid), start_nanoseconds_(device_state().nanoseconds) {
  Estimates& estimates = the<Estimates>();
  const bool is_built_for_it = kernel.checked_program && kernel.optimized_program;
  if (!is_built_for_it && !estimates.is_profiling && !estimates.wants_all) return;
  if (kernel.optimized_program) grid_.program = kernel.optimized_program.get();
  forecast_ = estimates.estimator().forecast(grid_, device_state());
  if (!estimates.is_profiling) return;

  // Once one launch has been left out, the results are lost anyway, and a kernel that fails may
  // only be missing its input.
  const Estimate* estimate = forecast_.estimate.get();
  const double most_steps = estimates.most_steps / (estimates.has_left_out ? 10 : 1);
  replaces_launch_ = estimate == nullptr ? estimates.has_left_out
                                         : forecast_.effort > most_steps && !estimate->is_cut_short;
  estimates.has_left_out |= replaces_launch_;
  // Checked code may follow, from a file that has no other kind, and must not miss what this wrote.
  if (replaces_launch_) {
    for (Region* region : live_regions()) region->written.reset();
  }
}

void LaunchEstimate::discount(std::uint64_t steps) const {
  if (forecast_.estimate) the<Estimates>().estimator().discount(steps);
}

LaunchTally LaunchEstimate::tally_of_sample() const {
  std::deque<Counter> counters(1);
  if (!forecast_.estimate) return Counter::combine(grid_, counters);
  rehearse(grid_, device_state(), {&counters.front()}, forecast_.clusters);
  LaunchTally tally = Counter::combine(grid_, counters);
  const double scale = static_cast<double>(grid_.blocks.count()) /
                       static_cast<double>(forecast_.estimate->sampled_blocks);
  for (SiteTally& site : tally.sites) {
    for (std::uint64_t* count :
         {&site.requests, &site.cost, &site.fewest, &site.lanes, &site.bytes})
      *count = static_cast<std::uint64_t>(std::llround(static_cast<double>(*count) * scale));
  }
  return tally;
}

std::shared_ptr<const Estimate> LaunchEstimate::finish(const LaunchTally& tally,
                                                       std::uint64_t steps) {
  std::shared_ptr<const Estimate> estimate;
  if (forecast_.estimate)
    estimate = the<Estimates>().estimator().confirm(forecast_, grid_, device_state(), tally, steps);
  // Blocks that sleep or watch the clock have moved it on one after another, and on a GPU they
  // wait side by side.
  const std::uint64_t blocks = grid_.blocks.count();
  const std::uint64_t waited = (device_state().nanoseconds - start_nanoseconds_) /
                               std::max<std::uint64_t>(1, std::min(blocks, grid_.resident_blocks));
  spend_on_launch(estimate.get(), blocks, static_cast<double>(waited) / 1000);
  if (!estimate || !replaces_launch_) return estimate;
  auto marked = std::make_shared<Estimate>(*estimate);
  marked->was_only_sampled = true;
  return marked;
}

}  // namespace emulator
