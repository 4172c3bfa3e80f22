#include "runtime/repeats.h"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <utility>

#include "platform/singleton.h"
#include "platform/text.h"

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
  Effort effort;
};

// All runs with one key.
struct Habit {
  std::vector<RegionName> written;  // by the last one
  std::deque<Result> results;
  std::uint64_t misses = 0;  // in a row
};

struct Habits {
  std::map<std::string, Habit> all;
  bool has_spoken = false;
};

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

std::optional<Effort> Repeat::replay(const std::function<bool(const Region&)>& may_touch) {
  const auto found = the<Habits>().all.find(key_);
  if (found == the<Habits>().all.end()) return std::nullopt;
  Habit& habit = found->second;

  const auto is_as_before = [&](const Change& change) {
    Region& region = *change.of.region;
    return change.of.is_live() && may_touch(region) && find_snapshot(region) == change.before;
  };
  const auto result =
      std::find_if(habit.results.begin(), habit.results.end(), [&](const Result& each) {
        return std::all_of(each.changes.begin(), each.changes.end(), is_as_before);
      });
  if (result != habit.results.end()) {
    for (const Change& change : result->changes) {
      if (change.after != change.before) restore_snapshot(*change.of.region, change.after);
    }
    if (!std::exchange(the<Habits>().has_spoken, true)) {
      std::fputs(text("emulator: ", name_,
                      " has run on these same bytes before. Such work is given its earlier "
                      "result, and is not run again.\n")
                     .c_str(),
                 stderr);
    }
    habit.misses = 0;
    return result->effort;
  }

  // A simulation's data is new each time, so it is tried ever more rarely.
  if (++habit.misses > kMostResults) habit.results.clear();
  is_wanted_again_ = habit.misses <= kMostResults || (habit.misses & (habit.misses - 1)) == 0;
  for (const RegionName& name : habit.written) {
    if (is_wanted_again_ && name.is_live()) before_[name.region] = take_snapshot(*name.region);
  }
  return std::nullopt;
}

void Repeat::finish(const Uses& uses, const Effort& effort) {
  std::uint64_t bytes = 0;
  for (const auto& [region, use] : uses) bytes += region->bytes;
  if (effort.steps < kFewestSteps || bytes > kMostBytesPerStep * effort.steps) return;

  auto& habits = the<Habits>().all;
  if (habits.size() == kMostHabits) habits.clear();
  const auto [entry, is_first] = habits.try_emplace(key_);
  entry->second.written.clear();
  for (const auto& [region, use] : uses) {
    if ((use & kWritten) != 0) entry->second.written.push_back({region, region->serial});
  }
  // Most work never comes again, so the first is kept only if that costs little beside it.
  if (is_first ? bytes <= effort.steps : is_wanted_again_) remember(uses, effort);
}

void Repeat::remember(const Uses& uses, const Effort& effort) {
  forget_results_for_freed_memory();
  Result result{{}, effort};
  for (const auto& [region, use] : uses) {
    // What is only read, or only written, would be left as it is now by a second run.
    Snapshot before = before_[region];
    if (!before && use == (kRead | kWritten)) return;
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
