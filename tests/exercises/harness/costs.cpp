// Compares what an answer costs with its goals, and finds the bottleneck of a slow one.
#include <algorithm>
#include <cmath>
#include <map>

#include "exercise.h"
#include "observer.h"
#include "verdict.h"

namespace exercise {
namespace {

// A launch with too few threads that is quicker than this is as good as any at its size.
constexpr double slow_microseconds = 20;

struct Bottleneck {
  std::uint64_t requests = 0;  // of the launch that it is taken from
  std::string words;           // empty if the launch wastes little
};
Bottleneck of_latest_run, of_largest_run;

double ratio(std::uint64_t total, std::uint64_t requests) {
  return requests == 0 ? 0 : static_cast<double>(total) / static_cast<double>(requests);
}

// The launch that does most of the work, or null if there is none.
const emulator::Launch* main_launch(const Work& work) {
  const auto found = std::max_element(
      work.launches.begin(), work.launches.end(),
      [](const auto& a, const auto& b) { return a.counts.active_lanes < b.counts.active_lanes; });
  return found == work.launches.end() ? nullptr : &*found;
}

double limit_of(const emulator::Estimate& estimate, const char* name) {
  for (const emulator::Estimate::Named& limit : estimate.limits)
    if (limit.name == name) return limit.value;
  return 0;
}

// Every kernel has a bottleneck, but only a large waste is worth a learner's attention.
bool wastes_much(const emulator::Counts& counts, const emulator::Estimate& estimate) {
  const std::string& name = estimate.at_scale.bottleneck;
  if (name == "uncoalesced access")
    return ratio(counts.global_load_sectors + counts.global_store_sectors, counts.fewest_sectors) >
           2.5;
  if (name == "bank conflicts")
    return ratio(counts.shared_load_wavefronts + counts.shared_store_wavefronts,
                 counts.fewest_wavefronts) > 2.5;
  if (name == "atomics") {
    const double atomics = limit_of(estimate, "atomics");
    return atomics > 4 * limit_of(estimate, "memory bandwidth") &&
           atomics > limit_of(estimate, "latency");
  }
  return estimate.at_scale.is_waste;
}

// Whether an earlier and much smaller case had as many blocks.
bool has_a_fixed_grid(const emulator::Launch& launch) {
  static std::map<std::uint64_t, std::uint64_t> least_work;  // by the number of blocks
  const std::uint64_t work = launch.counts.active_lanes;
  std::uint64_t& least = least_work.try_emplace(launch.blocks, work).first->second;
  least = std::min(least, work);
  return work > 10 * least;
}

// A check's cases are too small to fill a card, so what matters is the bottleneck at full size.
std::string bottleneck_of(const emulator::Launch& launch, const emulator::Estimate& estimate) {
  const bool is_fixed = has_a_fixed_grid(launch);
  if (wastes_much(launch.counts, estimate)) {
    const emulator::Estimate::AtScale& found = estimate.at_scale;
    const std::string line = found.line.line == 0 ? "" : text(", on line %d", found.line.line);
    return "estimated bottleneck on a large input is " + found.bottleneck + line + ". " +
           found.advice;
  }
  const bool is_starved = is_fixed && estimate.bottleneck == "too few threads" &&
                          estimate.microseconds > slow_microseconds;
  return is_starved ? "estimated bottleneck is too few threads. " + estimate.advice : "";
}

void expect_within(bool within, const char* what, double value, const char* bound, double limit,
                   const char* advice, bool tells_bottleneck = true) {
  const emulator::Abilities can = observer::abilities();
  if (!can.counts) {
    cannot_judge("this exercise is also graded by counts. " + can.why_not);
  } else if (!within) {
    const int digits = std::max(value, limit) < 1e4 ? 4 : 12;
    std::string message = text("%s: %.*g, and the goal is %s %.*g. The results are right.\n%s",
                               what, digits, value, bound, digits, limit, advice);
    if (tells_bottleneck && !of_latest_run.words.empty()) message += "\nIts " + of_latest_run.words;
    fail_if_results_are_right(Rank::too_costly, message);
  }
}

}  // namespace

void note_bottleneck(const Work& work) {
  const emulator::Launch* launch = main_launch(work);
  of_latest_run = {};
  if (launch == nullptr) return;
  const emulator::Estimate* estimate = work.costs[launch - work.launches.data()].estimate;
  if (estimate == nullptr) return;
  of_latest_run = {launch->counts.active_lanes, bottleneck_of(*launch, *estimate)};
  if (of_latest_run.requests >= of_largest_run.requests) of_largest_run = of_latest_run;
}

std::string remark_on_speed() {
  return of_largest_run.words.empty() ? "" : "It passes, but its " + of_largest_run.words;
}

void expect_at_most(const char* what, double value, double limit, const char* advice) {
  expect_within(value <= limit, what, value, "at most", limit, advice);
}

void expect_at_least(const char* what, double value, double limit, const char* advice) {
  expect_within(value >= limit, what, value, "at least", limit, advice);
}

void expect_parallel(const Work& work, std::size_t most_accesses, const char* advice) {
  const emulator::Launch* launch = main_launch(work);
  if (!observer::abilities().counts || launch == nullptr) return;
  std::uint64_t accesses = 0;
  for (const emulator::LaunchCost& each : work.costs) accesses += each.busiest_thread_accesses;
  expect_within(accesses <= most_accesses, "memory accesses by the busiest thread",
                static_cast<double>(accesses), "at most", static_cast<double>(most_accesses),
                advice, false);
  expect_within(launch->threads_per_block >= 4, "threads in a block",
                static_cast<double>(launch->threads_per_block), "at least", 4,
                "A GPU runs a block's threads in groups of 32, so such small blocks leave it "
                "nearly idle. A usual size is 128 or 256.",
                false);
  const double lanes = launch->counts.active_lanes_per_request();
  expect_within(lanes >= 1.5, "working threads in a warp", lanes, "at least", 1.5,
                "The 32 threads of a warp run together, so one that works alone wastes the other "
                "31. Give every thread a share.",
                false);
}

void expect_many_threads(const Work& work, double threads) {
  if (!observer::abilities().counts) return;
  std::uint64_t busiest = 0;
  for (const emulator::LaunchCost& each : work.costs) busiest += each.busiest_thread_accesses;
  const double sharing = std::floor(ratio(work.counts.active_lanes, busiest));
  expect_within(sharing >= threads, "threads that share the work", sharing, "at least", threads,
                "A few threads do the work while the rest of the GPU stands idle. Give each thread "
                "a small share.",
                false);
}

void expect_many_blocks(const Work& work) {
  if (!observer::abilities().counts) return;
  // Launches run one after another, and a block that does next to nothing does not count.
  double blocks = 0;
  for (std::size_t i = 0; i < work.launches.size(); ++i) {
    blocks = std::max(blocks, static_cast<double>(work.launches[i].blocks) /
                                  work.costs[i].longest_block_over_mean);
  }
  expect_within(blocks > 1.5, "blocks that share the work", std::round(blocks), "at least", 2,
                "A block runs on one multiprocessor, and a GPU has dozens. Launch more blocks for "
                "more elements.",
                false);
}

void expect_tensor_cores(const Work& work, double multiplications) {
  if (!observer::abilities().counts) return;
  double flops = 0;
  for (const emulator::LaunchCost& launch : work.costs) {
    if (launch.estimate == nullptr) return cannot_judge("its instructions could not be counted.");
    for (const emulator::Estimate::Named& operations : launch.estimate->operations)
      if (operations.name == "tensor") flops += operations.value;
  }
  expect_within(flops >= multiplications, "share of the multiplications done by tensor cores",
                flops / 2 / multiplications, "at least", 0.5,
                "Load fragments with load_matrix_sync, and multiply them with mma_sync.", false);
}

double Work::bytes_moved() const {
  return 32.0 * static_cast<double>(counts.global_load_sectors + counts.global_store_sectors);
}

double Work::sectors_per_load() const {
  return ratio(counts.global_load_sectors, counts.global_load_requests);
}

double Work::sectors_per_store() const {
  return ratio(counts.global_store_sectors, counts.global_store_requests);
}

double Work::wavefronts_per_shared_load() const {
  return ratio(counts.shared_load_wavefronts, counts.shared_load_requests);
}

double Work::wavefronts_per_shared_store() const {
  return ratio(counts.shared_store_wavefronts, counts.shared_store_requests);
}

double Work::active_lanes() const { return counts.active_lanes_per_request(); }

}  // namespace exercise
