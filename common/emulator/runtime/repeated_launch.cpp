// This file is hot.
#include "runtime/repeated_launch.h"

#include <utility>

#include "platform/singleton.h"
#include "platform/text.h"
#include "runtime/modules.h"

namespace emulator {
namespace {

constexpr std::size_t kMostOversizedGrids = 4096;

struct OversizedGrids {
  std::map<std::string, std::uint64_t> idle_clusters;  // by key
};

std::string key_of(const Grid& grid) {
  std::string key =
      text(address_of(grid.program), " ", grid.dynamic_shared_bytes, " ", grid.is_cooperative, " ");
  for (const Extent& size : {grid.blocks, grid.threads, grid.cluster})
    key += text(size.x, " ", size.y, " ", size.z, " ");
  return key.append(grid.arguments.begin(), grid.arguments.end());
}

}  // namespace

void RegionUses::on_access(const Access& access) {
  if (access.region == nullptr) return;
  const Operation operation = access.request.operation;
  const unsigned use = operation == Operation::kLoad    ? kRead
                       : operation == Operation::kStore ? kWritten
                                                        : kRead | kWritten;
  const std::uint64_t entry = access.region->serial * 4 + use;
  if (std::exchange(recent_[entry % std::size(recent_)], entry) != entry)
    uses[access.region] |= use;
}

RepeatedLaunch::RepeatedLaunch(Grid& grid)
    : grid_(grid), start_nanoseconds_(device_state().nanoseconds) {
  if (!grid.checks_only_bounds || device_state().has_used_heap) return;
  key_ = key_of(grid);
  repeat_.emplace(key_, describe(grid));
  const auto& known = the<OversizedGrids>().idle_clusters;
  if (const auto found = known.find(key_); found != known.end()) grid.idle_clusters = found->second;
}

std::optional<std::uint64_t> RepeatedLaunch::replay() {
  if (!repeat_) return std::nullopt;
  const std::optional<Effort> effort = repeat_->replay([this](const Region& region) {
    return region.is_reached_from(grid_.device, grid_.reachable_devices);
  });
  if (!effort) return std::nullopt;
  return effort->steps;
}

Observer* RepeatedLaunch::observer_for_a_core() {
  return repeat_ ? &cores_.emplace_back() : nullptr;
}

void RepeatedLaunch::finish(const Outcome& outcome, bool has_findings) {
  if (!repeat_) return distrust_edit_counts();
  Uses uses;
  for (const RegionUses& core : cores_) {
    for (const auto& [region, use] : core.uses) uses[region] |= use;
  }
  for (const auto& [region, use] : uses) {
    if ((use & kWritten) != 0) ++region->edits;
  }

  // Reading the clock moves it on.
  const DeviceState& device = device_state();
  const bool only_uses_memory = outcome.error == Error::kNone && !has_findings &&
                                outcome.printed.empty() && device.children.empty() &&
                                !device.has_used_heap && device.nanoseconds == start_nanoseconds_;
  if (!only_uses_memory) return;
  repeat_->finish(uses, {outcome.steps});

  // The blocks of a cooperative launch may wait for idle ones at the grid's barrier.
  const std::uint64_t idle = grid_.cluster_count() - outcome.busy_clusters;
  auto& known = the<OversizedGrids>().idle_clusters;
  if (idle > outcome.busy_clusters && !grid_.is_cooperative && known.size() < kMostOversizedGrids)
    known[key_] = idle;
}

}  // namespace emulator
