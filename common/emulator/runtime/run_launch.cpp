// Puts the machine and its observers together for one launch.
#include <cstdio>

#include "checks/checks.h"
#include "debugger/debugger.h"
#include "profile/counter.h"
#include "report/findings.h"
#include "runtime/estimates.h"
#include "runtime/kernel_launch.h"
#include "runtime/lifetime.h"
#include "runtime/repeated_launch.h"
#include "runtime/stream_order.h"
#include "runtime/streams.h"

namespace emulator {
namespace {

class Watchers : public Audience {
 public:
  Watchers(bool checks_everything, Observer* stream_order, RepeatedLaunch& repeat)
      : checks_everything_(checks_everything), stream_order_(stream_order), repeat_(repeat) {}

  std::deque<Casebook> casebooks;
  std::deque<Counter> counters;

  std::vector<Observer*> observers_for_a_core() override {
    Casebook& casebook = casebooks.emplace_back();
    std::vector<Observer*> observers{keep(check_faults(casebook))};
    if (checks_everything_ || is_profiling()) observers.push_back(&counters.emplace_back());
    if (Observer* uses = repeat_.observer_for_a_core()) observers.push_back(uses);
    if (!checks_everything_) return observers;
    for (const auto check : {check_synchronization, check_uninitialized_reads, check_races})
      observers.push_back(keep(check(casebook)));
    for (Observer* optional : {stream_order_, debugger()}) {
      if (optional != nullptr) observers.push_back(optional);
    }
    return observers;
  }

  void forget() override {
    checks_.clear();
    casebooks.clear();
    counters.clear();
  }

 private:
  Observer* keep(std::unique_ptr<Observer> check) {
    return checks_.emplace_back(std::move(check)).get();
  }

  const bool checks_everything_;
  Observer* const stream_order_;
  RepeatedLaunch& repeat_;
  std::vector<std::unique_ptr<Observer>> checks_;
};

// Each core remembers its own accesses, at up to four times the size of the data.
unsigned cores_for_checking() {
  const std::size_t data = total_memory() - free_memory() + 1;
  return static_cast<unsigned>(
      std::min<std::size_t>(core_limit(), std::max<std::size_t>(2, free_memory() / (4 * data))));
}

// All that an endless loop has printed would bury its finding.
std::string first_lines_of(const std::string& printed) {
  constexpr std::size_t kMostBytes = 4096;
  if (printed.size() <= kMostBytes) return printed;
  return printed.substr(0, printed.rfind('\n', kMostBytes) + 1) +
         "(the rest of what this kernel printed is left out)\n";
}

}  // namespace

void run_launch(const PreparedLaunch& launch, cudaStream_t stream) {
  Grid grid = launch.grid;
  if (is_profiling() && launch.kernel->program_for_costs() != nullptr)
    grid.program = launch.kernel->program_for_costs();
  const bool checks_everything = !grid.program->is_optimized();
  // Nothing notes the stores of optimized code, so from now on all memory must count as written.
  if (!checks_everything) {
    for (Region* region : live_regions()) region->written.reset();
  }
  StreamOrderCheck stream_order(grid);
  const bool watches_streams = checks_everything && stream_order.is_needed();
  grid.step_limit = step_limit();
  grid.cores = cores_for_checking();
  grid.may_restart = !watches_streams && debugger() == nullptr;

  LaunchEstimate estimate(*launch.kernel, grid);
  const auto record = [&](LaunchTally tally, std::uint64_t steps) {
    tally.estimate = estimate.finish(tally, steps);
    record_launch(
        {grid.program->name(), grid.blocks.count(), grid.threads.count(), {}, address_of(stream)},
        std::move(tally));
  };
  if (estimate.replaces_launch()) return record(estimate.tally_of_sample(), 0);

  grid.checks_only_bounds = !checks_everything && !is_profiling();
  RepeatedLaunch repeat(grid);
  std::deque<Counter> no_counters;
  if (const auto steps = repeat.replay()) {
    estimate.discount(*steps);
    return record(Counter::combine(grid, no_counters), *steps);
  }

  Watchers watchers(checks_everything, watches_streams ? &stream_order : nullptr, repeat);
  const Outcome outcome = run(grid, device_state(), watchers);
  const std::vector<Draft> drafts = watchers.casebooks.front().findings(grid);
  repeat.finish(outcome, !drafts.empty());
  flush_printed(
      grid, outcome.error == Error::kTimeout ? first_lines_of(outcome.printed) : outcome.printed);

  record(Counter::combine(grid, watchers.counters), outcome.steps);
  for (const Draft& draft : drafts) publish(draft);
  if (watches_streams) stream_order.finish();
  sticky_error = static_cast<cudaError_t>(outcome.error);
}

}  // namespace emulator
