// Benchmarks launch one kernel on the same data hundreds of times. The machine is deterministic, so
// in fast mode such a launch is not run again: it is given the result that it had before. "The
// same" is decided by comparing every byte of every region that the earlier launch touched.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "machine/launch.h"
#include "machine/observer.h"
#include "runtime/snapshots.h"

namespace emulator {

// Notes which regions one core reads and writes.
class RegionUses : public Observer {
 public:
  enum : unsigned { kRead = 1, kWritten = 2 };
  std::map<Region*, unsigned> uses;

  void on_access(const Access& access) override;
  bool needs_every_access(const Region* /*region*/, Operation /*operation*/) const override {
    return false;
  }

 private:
  std::uint64_t recent_[256] = {};  // saves most searches of `uses`
};

// Make one just before any launch runs.
class Repeat {
 public:
  // Only a launch that nothing checks or counts may be left out.
  Repeat(const Grid& grid, bool may_be_left_out);

  // If the launch has run before on these bytes, this writes its result and gives its steps.
  std::optional<std::uint64_t> replay();
  // Otherwise each core needs this observer, unless it is null, and then comes `finish`.
  Observer* observer_for_a_core();
  void finish(const Outcome& outcome, bool has_findings);

 private:
  void remember(const std::map<Region*, unsigned>& uses, std::uint64_t steps);

  const Grid& grid_;
  const bool may_be_left_out_;
  const std::uint64_t start_nanoseconds_;
  std::string key_;
  std::deque<RegionUses> cores_;
  bool is_wanted_again_ = false;
  std::map<Region*, Snapshot> before_;
};

}  // namespace emulator
