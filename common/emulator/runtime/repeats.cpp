// This file is hot.
#include "runtime/repeats.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "platform/singleton.h"
#include "platform/text.h"
#include "runtime/modules.h"

namespace emulator {
namespace {

constexpr std::uint64_t kFewestSteps = 20000;
// Comparing this many bytes takes about as long as one step.
constexpr std::uint64_t kMostBytesPerStep = 64;
constexpr std::size_t kMostResults = 4, kMostHabits = 4096;

// A Region object is used again once it has been freed.
struct RegionName {
  Region* region;
  std::uint64_t serial;

  bool is_live() const { return region->serial == serial && !region->is_freed; }
};

struct Change {
  RegionName of;
  Snapshot before, after;
};

struct Result {
  std::vector<Change> changes;  // one for each region that is read or written
  std::uint64_t steps;
};

// All launches of one kernel with one shape and the same arguments.
struct Habit {
  std::vector<RegionName> written;  // by the last one
  std::deque<Result> results;
  std::uint64_t misses = 0;  // in a row
};

struct Habits {
  std::map<std::string, Habit> all;
  bool has_spoken = false;
};

std::string key_of(const Grid& grid) {
  std::string key =
      text(address_of(grid.program), " ", grid.dynamic_shared_bytes, " ", grid.is_cooperative, " ");
  for (const Extent& size : {grid.blocks, grid.threads, grid.cluster})
    key += text(size.x, " ", size.y, " ", size.z, " ");
  return key.append(grid.arguments.begin(), grid.arguments.end());
}

bool applies_to(const Grid& grid, const Result& result) {
  return std::all_of(result.changes.begin(), result.changes.end(), [&](const Change& change) {
    Region& region = *change.of.region;
    return change.of.is_live() && region.is_reached_from(grid.device, grid.reachable_devices) &&
           find_snapshot(region) == change.before;
  });
}

void forget_results_for_freed_memory() {
  for (auto& [key, habit] : the<Habits>().all) {
    const auto is_void = [](const Result& result) {
      return std::any_of(result.changes.begin(), result.changes.end(),
                         [](const Change& change) { return !change.of.is_live(); });
    };
    habit.results.erase(std::remove_if(habit.results.begin(), habit.results.end(), is_void),
                        habit.results.end());
  }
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

Repeat::Repeat(const Grid& grid, bool may_be_left_out)
    : grid_(grid),
      may_be_left_out_(may_be_left_out && !device_state().has_used_heap),
      start_nanoseconds_(device_state().nanoseconds) {}

std::optional<std::uint64_t> Repeat::replay() {
  if (!may_be_left_out_) return std::nullopt;
  key_ = key_of(grid_);
  const auto found = the<Habits>().all.find(key_);
  if (found == the<Habits>().all.end()) return std::nullopt;
  Habit& habit = found->second;

  const auto result = std::find_if(habit.results.begin(), habit.results.end(),
                                   [&](const Result& each) { return applies_to(grid_, each); });
  if (result != habit.results.end()) {
    for (const Change& change : result->changes) {
      if (change.after != change.before) restore_snapshot(*change.of.region, change.after);
    }
    if (!std::exchange(the<Habits>().has_spoken, true)) {
      std::fputs(text("emulator: ", describe(grid_),
                      " has run on these same bytes before. Such a launch is given its earlier "
                      "result, and is not run again.\n")
                     .c_str(),
                 stderr);
    }
    habit.misses = 0;
    return result->steps;
  }

  // A simulation's data is new each time, so it is tried ever more rarely.
  if (++habit.misses > kMostResults) habit.results.clear();
  is_wanted_again_ = habit.misses <= kMostResults || (habit.misses & (habit.misses - 1)) == 0;
  for (const RegionName& name : habit.written) {
    if (is_wanted_again_ && name.is_live()) before_[name.region] = take_snapshot(*name.region);
  }
  return std::nullopt;
}

Observer* Repeat::observer_for_a_core() {
  return may_be_left_out_ ? &cores_.emplace_back() : nullptr;
}

void Repeat::finish(const Outcome& outcome, bool has_findings) {
  if (!may_be_left_out_) return distrust_edit_counts();
  std::map<Region*, unsigned> uses;
  for (const RegionUses& core : cores_) {
    for (const auto& [region, use] : core.uses) uses[region] |= use;
  }
  std::uint64_t bytes = 0;
  for (const auto& [region, use] : uses) {
    if ((use & RegionUses::kWritten) != 0) ++region->edits;
    bytes += region->bytes;
  }

  // Reading the clock moves it on.
  const DeviceState& device = device_state();
  const bool only_uses_memory = outcome.error == Error::kNone && !has_findings &&
                                outcome.printed.empty() && device.children.empty() &&
                                !device.has_used_heap && device.nanoseconds == start_nanoseconds_;
  if (!only_uses_memory || outcome.steps < kFewestSteps ||
      bytes > kMostBytesPerStep * outcome.steps)
    return;

  auto& habits = the<Habits>().all;
  if (habits.size() == kMostHabits) habits.clear();
  const auto [entry, is_first] = habits.try_emplace(key_);
  entry->second.written.clear();
  for (const auto& [region, use] : uses) {
    if ((use & RegionUses::kWritten) != 0)
      entry->second.written.push_back({region, region->serial});
  }
  // Most launches never come again, so the first is kept only if that costs little beside it.
  if (is_first ? bytes <= outcome.steps : is_wanted_again_) remember(uses, outcome.steps);
}

void Repeat::remember(const std::map<Region*, unsigned>& uses, std::uint64_t steps) {
  forget_results_for_freed_memory();
  Result result{{}, steps};
  for (const auto& [region, use] : uses) {
    // What is only read, or only written, would be left as it is now by a second run.
    Snapshot before = before_[region];
    if (!before && use == (RegionUses::kRead | RegionUses::kWritten)) return;
    const Snapshot after = take_snapshot(*region);
    if (!after) return;
    if (!before) before = after;
    // Restoring a whole region would undo what another host thread does to it meanwhile.
    if (region->is_host_visible() && before != after) return;
    result.changes.push_back({{region, region->serial}, before, after});
  }
  std::deque<Result>& results = the<Habits>().all[key_].results;
  if (results.size() == kMostResults) results.pop_back();
  results.push_front(std::move(result));
}

}  // namespace emulator
