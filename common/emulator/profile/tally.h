// The requests of each launch, added up site by site.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/estimate.h"
#include "emulator/inspect.h"
#include "machine/program.h"
#include "profile/cost.h"

namespace emulator {

struct CountName {
  const char* name;
  std::uint64_t Counts::*member;
};
inline constexpr CountName kCountNames[] = {
    {"global_load_requests", &Counts::global_load_requests},
    {"global_load_sectors", &Counts::global_load_sectors},
    {"global_store_requests", &Counts::global_store_requests},
    {"global_store_sectors", &Counts::global_store_sectors},
    {"shared_load_requests", &Counts::shared_load_requests},
    {"shared_load_wavefronts", &Counts::shared_load_wavefronts},
    {"shared_store_requests", &Counts::shared_store_requests},
    {"shared_store_wavefronts", &Counts::shared_store_wavefronts},
    {"global_atomic_requests", &Counts::global_atomic_requests},
    {"shared_atomic_requests", &Counts::shared_atomic_requests},
    {"global_atomic_lanes", &Counts::global_atomic_lanes},
    {"global_load_bytes", &Counts::global_load_bytes},
    {"global_store_bytes", &Counts::global_store_bytes},
    {"active_lanes", &Counts::active_lanes},
    {"barriers", &Counts::barriers},
    {"fewest_sectors", &Counts::fewest_sectors},
    {"fewest_wavefronts", &Counts::fewest_wavefronts},
};

enum class Kind : std::uint8_t {
  kBarrier,
  kGlobalLoad,
  kGlobalStore,
  kGlobalAtomic,
  kSharedLoad,
  kSharedStore,
  kSharedAtomic
};
constexpr bool is_shared(Kind kind) { return kind >= Kind::kSharedLoad; }

struct SiteTally {
  SiteId site = 0;
  Kind kind = Kind::kBarrier;
  std::uint64_t requests = 0, cost = 0, fewest = 0, lanes = 0, bytes = 0;

  Counts counts() const;
};

// One request, as a picture shows it.
struct Sample {
  Lanes lanes = 0;
  unsigned bytes = 0;
  Cost cost;
  std::uint64_t addresses[kWarpSize] = {};  // only those of `lanes` are set
};

// What a picture needs. Only so many launches keep it.
struct Samples {
  std::vector<Sample> worst;  // for each of the launch's tallies, the most wasteful request
  struct Step {
    SiteId site;
    Lanes lanes;
  };
  std::vector<Step> steps;  // a run of requests that starts just before the first with idle lanes
};

struct LaunchTally {
  const Program* program = nullptr;
  std::string description;       // as in "add<<<4, 256>>>"
  std::vector<SiteTally> sites;  // in the order in which they first ran
  Samples samples;
  std::uint64_t busiest_thread_accesses = 0;
  std::uint64_t longest_cluster = 0;
  double longest_over_mean = 1;  // in instructions
  std::shared_ptr<const Estimate> estimate{};

  Place place_of(SiteId site) const { return emulator::place_of(program->origin_of(site)); }
};

// Adds a launch to launches(), with the counts of its tally.
void record_launch(Launch launch, LaunchTally tally);
// In step with launches().
const std::vector<LaunchTally>& launch_tallies();

}  // namespace emulator
