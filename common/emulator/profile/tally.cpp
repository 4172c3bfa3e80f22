#include "profile/tally.h"

#include <algorithm>

#include "platform/singleton.h"

namespace emulator {
namespace {

constexpr std::size_t kSampledLaunches = 1024;

struct History {
  std::vector<Launch> launches;
  std::vector<LaunchTally> tallies;
};

}  // namespace

void record_launch(Launch launch, LaunchTally tally) {
  History& history = the<History>();
  for (const SiteTally& site : tally.sites) launch.counts += site.counts();
  history.launches.push_back(std::move(launch));
  history.tallies.push_back(std::move(tally));
  // The first launches and the latest ones keep their samples.
  if (history.tallies.size() > 2 * kSampledLaunches)
    history.tallies[history.tallies.size() - kSampledLaunches - 1].samples = {};
}

const std::vector<Launch>& launches() { return the<History>().launches; }
const std::vector<LaunchTally>& launch_tallies() { return the<History>().tallies; }

LaunchCost cost_of_launch(std::size_t launch) {
  const LaunchTally& tally = launch_tallies().at(launch);
  return {tally.estimate.get(), tally.busiest_thread_accesses, tally.longest_over_mean};
}

Counts SiteTally::counts() const {
  Counts result;
  const auto set = [&](std::uint64_t& request_count, std::uint64_t& cost_count,
                       std::uint64_t& fewest_count) {
    request_count = requests;
    cost_count = cost;
    fewest_count = fewest;
  };
  result.active_lanes = lanes;
  switch (kind) {
    case Kind::kBarrier:
      result.barriers = requests;
      break;
    case Kind::kGlobalLoad:
      set(result.global_load_requests, result.global_load_sectors, result.fewest_sectors);
      result.global_load_bytes = bytes;
      break;
    case Kind::kGlobalStore:
      set(result.global_store_requests, result.global_store_sectors, result.fewest_sectors);
      result.global_store_bytes = bytes;
      break;
    case Kind::kGlobalAtomic:
      result.global_atomic_requests = requests;
      result.global_atomic_lanes = lanes;
      break;
    case Kind::kSharedLoad:
      set(result.shared_load_requests, result.shared_load_wavefronts, result.fewest_wavefronts);
      break;
    case Kind::kSharedStore:
      set(result.shared_store_requests, result.shared_store_wavefronts, result.fewest_wavefronts);
      break;
    case Kind::kSharedAtomic:
      result.shared_atomic_requests = requests;
      break;
  }
  return result;
}

Counts& Counts::operator+=(const Counts& other) {
  for (const CountName& count : kCountNames) this->*count.member += other.*count.member;
  return *this;
}

std::vector<LineCounts> counts_by_line(std::size_t launch) {
  std::vector<LineCounts> lines;
  for (const SiteTally& tally : launch_tallies().at(launch).sites) {
    const Place place = launch_tallies()[launch].place_of(tally.site);
    auto line = std::find_if(lines.begin(), lines.end(), [&](const LineCounts& other) {
      return other.place.file == place.file && other.place.line >= place.line;
    });
    if (line == lines.end() || line->place.line != place.line)
      line = lines.insert(line, {place, {}});
    line->counts += tally.counts();
  }
  return lines;
}

}  // namespace emulator
