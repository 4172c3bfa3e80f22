// What fast mode leaves out when a kernel is launched again with the same sizes and arguments: all
// of it if its memory is the same too, and otherwise the idle blocks at the end of a grid that is
// too large. Those have read no global memory, so they would do nothing this time either.
#pragma once

#include <deque>
#include <optional>

#include "machine/launch.h"
#include "machine/observer.h"
#include "runtime/repeats.h"

namespace emulator {

// Notes which regions one core reads and writes.
class RegionUses : public Observer {
 public:
  Uses uses;

  void on_access(const Access& access) override;
  bool needs_every_access(const Region* /*region*/, Operation /*operation*/) const override {
    return false;
  }

 private:
  std::uint64_t recent_[256] = {};  // saves most searches of `uses`
};

// Make one just before any launch runs. It sets the grid's `idle_clusters`.
class RepeatedLaunch {
 public:
  explicit RepeatedLaunch(Grid& grid);

  // If the launch has run before on these bytes, this writes its result and gives its steps.
  std::optional<std::uint64_t> replay();
  // Otherwise each core needs this observer, unless it is null, and then comes `finish`.
  Observer* observer_for_a_core();
  void finish(const Outcome& outcome, bool has_findings);

 private:
  const Grid& grid_;
  const std::uint64_t start_nanoseconds_;
  std::string key_;
  std::optional<Repeat> repeat_;  // only for a launch that nothing checks or counts
  std::deque<RegionUses> cores_;
};

}  // namespace emulator
