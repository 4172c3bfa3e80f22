// The one place where the workbook looks inside the emulator.
#include <emulator/estimate.h>
#include <emulator/inspect.h>

#include <algorithm>
#include <utility>

#include "workbook/backend.h"
#include "workbook/check.h"

namespace workbook {
namespace {

// The emulator runs a launch only once somebody waits for it.
std::size_t finished_launches() {
  CUDA_CHECK(cudaDeviceSynchronize());
  return emulator::launches().size();
}

}  // namespace

bool on_emulator() { return true; }

void start_estimating(bool runs_all_whole) { emulator::start_profiling(runs_all_whole); }

bool left_out_a_launch() { return emulator::has_left_out_a_launch(); }

std::string why_no_counts() {
  const emulator::Abilities abilities = emulator::abilities();
  return abilities.counts ? "" : abilities.why_not;
}

std::string why_no_access_checks() {
  const emulator::Abilities abilities = emulator::abilities();
  return abilities.checks_accesses ? "" : abilities.why_not;
}

LaunchWatcher::LaunchWatcher()
    : first_launch_(finished_launches()),
      first_copy_(emulator::copies().size()),
      start_microseconds_(emulator::microseconds_of_host()) {}

Counts LaunchWatcher::counts() const {
  const std::size_t end = finished_launches();
  emulator::Counts sum;
  for (std::size_t i = first_launch_; i < end; ++i) sum += emulator::launches()[i].counts;

  Counts counts;
  counts.launches = end - first_launch_;
  counts.global_loads = {sum.global_load_requests, sum.global_load_sectors};
  counts.global_stores = {sum.global_store_requests, sum.global_store_sectors};
  counts.shared_loads = {sum.shared_load_requests, sum.shared_load_wavefronts};
  counts.shared_stores = {sum.shared_store_requests, sum.shared_store_wavefronts};
  counts.global_load_bytes = sum.global_load_bytes;
  counts.global_store_bytes = sum.global_store_bytes;
  counts.global_atomics = sum.global_atomic_lanes;
  counts.shared_atomic_requests = sum.shared_atomic_requests;
  counts.requests = sum.requests();
  counts.barriers = sum.barriers;
  counts.active_lanes_per_request = sum.active_lanes_per_request();
  double longest = 0;
  for (std::size_t i = first_launch_; i < end; ++i) {
    const emulator::Estimate* estimate = emulator::cost_of_launch(i).estimate;
    if (estimate == nullptr) continue;
    counts.estimated_microseconds += estimate->microseconds;
    if (estimate->microseconds > longest) counts.bottleneck = estimate->bottleneck;
    longest = std::max(longest, estimate->microseconds);
  }
  counts.estimated_elapsed_microseconds =
      std::max(0.0, emulator::microseconds_of_card() - start_microseconds_);
  if (counts.estimated_elapsed_microseconds > 2 * counts.estimated_microseconds)
    counts.bottleneck = "outside kernels";
  for (std::size_t i = first_copy_; i < emulator::copies().size(); ++i) {
    const emulator::Copy& copy = emulator::copies()[i];
    ++counts.copies;
    if (copy.asynchronous && copy.pinned && copy.stream != 0) ++counts.overlappable_copies;
    counts.copied_bytes += copy.bytes;
  }
  return counts;
}

std::string LaunchWatcher::picture() const {
  return emulator::picture(first_launch_, finished_launches());
}

std::vector<std::string> findings() {
  std::vector<std::string> messages;
  for (const emulator::Finding& finding : emulator::findings()) messages.push_back(finding.message);
  return messages;
}

ExpectedErrors::ExpectedErrors() { emulator::begin_expecting_findings(); }

std::vector<std::string> ExpectedErrors::finish() {
  std::vector<std::string> kinds;
  if (std::exchange(finished_, true)) return kinds;
  for (const emulator::Finding& finding : emulator::end_expecting_findings()) {
    kinds.push_back(finding.kind);
  }
  return kinds;
}

}  // namespace workbook
