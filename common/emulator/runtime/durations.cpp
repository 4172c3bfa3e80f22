#include "runtime/durations.h"

#include <algorithm>
#include <map>

#include "platform/singleton.h"
#include "profile/cards.h"
#include "profile/speeds.h"
#include "runtime/timeline.h"

namespace emulator {
namespace {

// Unified memory starts on the host. That the host takes pages back by touching them is not seen.
struct UnifiedMemory {
  std::map<std::uint64_t, double> bytes_on_card;  // by Region::serial
};

double microseconds_at(double gigabytes_a_second, double bytes) {
  return bytes / gigabytes_a_second / 1000;
}

double microseconds_in_dram(double bytes) {
  return bytes / (speeds::kDramBothWays * modelled_card().peak_bytes_per_second()) * 1e6;
}

double pinned_gigabytes() { return speeds::kPinnedLinkShare * modelled_card().link_gigabytes; }

bool is_on_card(const Region* region) {
  return region != nullptr && region->space != Space::kPinned;
}

}  // namespace

void spend_on_launch(const Estimate* estimate, std::uint64_t blocks, double waited_microseconds) {
  double microseconds = 0;
  if (estimate != nullptr) {
    microseconds = estimate->microseconds - speeds::kLaunchMicroseconds;
    for (const auto& [serial, bytes] : estimate->managed_bytes) {
      double& on_card = the<UnifiedMemory>().bytes_on_card[serial];
      microseconds += microseconds_at(speeds::kFaultingGigabytes, std::max(0.0, bytes - on_card));
      on_card = std::max(on_card, bytes);
    }
  }
  // A small grid leaves multiprocessors free for the kernels of other streams.
  const double share = std::min(1.0, static_cast<double>(blocks) / modelled_card().multiprocessors);
  spend(Engine::kMultiprocessors, std::max(microseconds, waited_microseconds), share);
}

void spend_on_copy(const Region* to, const Region* from, std::size_t bytes) {
  const auto amount = static_cast<double>(bytes);
  if (is_on_card(to) && is_on_card(from) && to->device == from->device)
    return spend(Engine::kMultiprocessors, microseconds_in_dram(2 * amount));
  const double gigabytes = to == nullptr     ? speeds::kPageableDownloadGigabytes
                           : from == nullptr ? speeds::kPageableUploadGigabytes
                                             : pinned_gigabytes();
  spend(is_on_card(to) ? Engine::kUpload : Engine::kDownload,
        microseconds_at(std::min(gigabytes, pinned_gigabytes()), amount));
}

void spend_on_fill(std::size_t bytes) {
  spend(Engine::kMultiprocessors, microseconds_in_dram(static_cast<double>(bytes)));
}

void spend_on_prefetch(std::uint64_t serial, std::size_t region_bytes, std::size_t bytes,
                       bool to_device) {
  double& on_card = the<UnifiedMemory>().bytes_on_card[serial];
  const double moved = std::min(static_cast<double>(bytes),
                                to_device ? static_cast<double>(region_bytes) - on_card : on_card);
  on_card += to_device ? moved : -moved;
  spend(to_device ? Engine::kUpload : Engine::kDownload,
        microseconds_at(std::min(speeds::kPrefetchGigabytes, pinned_gigabytes()), moved));
}

void spend_on_library(const LibraryWork& work) {
  const Card& card = modelled_card();
  const double flops_a_cycle = work.bytes_of_a_factor < sizeof(float)    ? card.tensor_flops
                               : work.bytes_of_a_factor == sizeof(float) ? 2 * card.fp32_lanes
                                                                         : 2 * card.fp64_lanes;
  const double arithmetic =
      work.flops / (speeds::kLibraryShare * flops_a_cycle * card.multiprocessors * card.megahertz);
  spend(Engine::kMultiprocessors, std::max(arithmetic, microseconds_in_dram(work.bytes)));
}

}  // namespace emulator
