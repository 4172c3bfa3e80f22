// docs/estimates.md explains this file step by step.
#include "profile/model.h"

#include <cmath>

#include "profile/speeds.h"

namespace emulator {
namespace {

// DRAM loses time each time it turns from reading to writing.
double dram_cycles(double reads, double writes, const Card& card) {
  if (reads + writes == 0) return 0;
  const double mixture = 2 * std::min(reads, writes) / (reads + writes);
  const double share =
      speeds::kDramOneWay + mixture * (speeds::kDramBothWays - speeds::kDramOneWay);
  const double bytes_a_cycle = card.peak_bytes_per_second() / (card.megahertz * 1e6);
  return (reads + writes) * kSectorBytes / (share * bytes_a_cycle);
}

// 1. Throughput: how long each part of the card is busy.
void add_throughput(const LaunchSample& sample, const Card& card, Timing& timing) {
  Demand demand{};  // of the whole launch
  for (const SiteWork& site : sample.work.sites)
    for (unsigned unit = 0; unit < kUnits; ++unit) demand[unit] += site.demand[unit] * sample.scale;

  // Blocks cannot be split, so the multiprocessor that gets the most of them decides.
  const double most_blocks = std::ceil(sample.blocks / card.multiprocessors);
  for (unsigned unit = 0; unit < kUnits; ++unit)
    timing.limits[unit] = demand[unit] / sample.blocks * most_blocks;

  // L2 cannot serve all multiprocessors as fast as it serves one. It does better with sectors that
  // several blocks read, since their requests are merged on the way.
  const DramTraffic& dram = sample.dram;
  const double shared = std::max(0.0, ratio(dram.first_read - dram.read, dram.first_read));
  const double sector_cycles =
      shared / speeds::kL2SharedSectorsACycle + (1 - shared) / speeds::kL2SectorsACycle;
  double& to_l2 = timing.limits[kToL2Unit];
  double& from_l2 = timing.limits[kFromL2Unit];
  to_l2 = std::max(to_l2, demand[kToL2Unit] / card.multiprocessors / speeds::kL2PacketsACycle);
  from_l2 = std::max(
      from_l2, demand[kFromL2Unit] * speeds::kL1FillsACycle / card.multiprocessors * sector_cycles);

  timing.limits[kDramLimit] = dram_cycles(dram.read, sectors_written_back(dram, card), card) +
                              dram_cycles(dram.random_reads * speeds::kRandomReadSectors +
                                              dram.random_writes * speeds::kRandomWriteSectors,
                                          0, card);
  timing.limits[kAtomicLimit] = sample.busiest_atomic_cycles;
  timing.limits[kBlockStartLimit] = (most_blocks - 1) * speeds::kBlockStartCycles;
}

struct Latency {
  double path;     // the launch cannot be shorter than this
  double waiting;  // the part of it in which blocks keep nothing busy
  double first;    // the first wave alone
};

// 2. Latency: the blocks run in waves, and each wave lasts as long as a block does by itself.
Latency latency_of(const LaunchSample& sample, const Card& card) {
  // The first wave finds L2 empty. Later ones find in it what other blocks have read. A warp waits
  // for the slowest of its sectors, so half of them missing is as bad as all.
  const DramTraffic& dram = sample.dram;
  const double cold_share =
      std::min(1.0, 2 * (dram.read + 2 * dram.random_reads) / std::max(1.0, dram.first_read));

  Time lifetime;
  double busy = 0;
  double longest = 0;
  for (const BlockWork& block : sample.work.blocks) {
    lifetime = lifetime + block.lifetime;
    busy += block.busy;
    longest = std::max(longest, block.lifetime.with_cold_share(cold_share));
  }
  const double each = sample.scale / sample.blocks;  // from the sample's sum to one block
  const double waves = std::ceil(sample.blocks / card.multiprocessors / sample.residence.blocks);
  const double later_wave =
      lifetime.with_cold_share(cold_share) * each + speeds::kBlockReplacementLatency;
  const double path = lifetime.cold * each + (waves - 1) * later_wave;
  return {std::max(path, longest),
          std::max(0.0, std::max(path - waves * busy * each, longest - path)),
          lifetime.cold * each};
}

// The time for which the card is busy. Arithmetic, L1, L2, DRAM and the atomic units work side by
// side, but two that are equally busy get in each other's way, by a fifth.
double busy_time(const Timing& timing) {
  const auto most = [&](std::initializer_list<unsigned> limits) {
    double cycles = 0;
    for (const unsigned limit : limits) cycles = std::max(cycles, timing.limits[limit]);
    return cycles;
  };
  double sum = 0;
  for (const double part : {most({kIssueUnit, kFp32Unit, kIntegerUnit, kFp64Unit, kFp16Unit,
                                  kSpecialUnit, kTensorUnit}),
                            most({kL1Unit, kBarrierUnit}), most({kToL2Unit, kFromL2Unit}),
                            most({kDramLimit}), most({kAtomicLimit})}) {
    sum += std::pow(part, 4);
  }
  return std::pow(sum, 0.25);
}

// If blocks differ in their work, some multiprocessor ends with more than its share of long ones.
double tail_of(const LaunchSample& sample) {
  const auto count = static_cast<double>(sample.work.blocks.size());
  double sum = 0;
  double squares = 0;
  for (const BlockWork& block : sample.work.blocks) {
    sum += block.busy;
    squares += block.busy * block.busy;
  }
  return std::sqrt(std::max(0.0, squares / count - std::pow(sum / count, 2))) *
         sample.residence.blocks;
}

}  // namespace

Timing timing_of(const LaunchSample& sample, const Card& card) {
  Timing timing;
  add_throughput(sample, card, timing);
  const Latency latency = latency_of(sample, card);
  timing.limits[kLatencyLimit] = latency.path;
  // A block's result travels to L2, and from there to the block that waits for it.
  timing.limits[kChainLimit] = sample.chained_blocks * 2 * speeds::kL2Latency;
  timing.limits[kLaunchLimit] = speeds::kLaunchMicroseconds * card.megahertz;

  // 3. Work and waiting overlap, but not perfectly: when the two are equal, the launch takes 1.4
  // times as long as either. Nothing overlaps with the launch itself, nor with the ramp, in which
  // the first blocks start and wait for their first data.
  const double first_data = sample.dram.read > 0 ? speeds::kDramLatency : 0;
  timing.ramp = (sample.residence.blocks - 1) * speeds::kBlockStartCycles + first_data;
  const double overlapped =
      std::hypot(busy_time(timing) + tail_of(sample), std::max(0.0, latency.waiting - first_data));
  timing.total =
      timing.limits[kLaunchLimit] + std::max({timing.ramp + overlapped, latency.path,
                                              timing.limits[kBlockStartLimit] + latency.first,
                                              timing.limits[kChainLimit] + latency.first});

  const double asked_share =
      sample.dram.asked / std::max(1.0, sample.dram.read + sample.dram.written);
  timing.needed_dram = asked_share * dram_cycles(sample.dram.read, sample.dram.written, card);
  return timing;
}

double useful_l2_bytes(const Card& card) {
  const bool is_split = card.minor == 0;  // on the A100 and the H100
  return static_cast<double>(card.l2_bytes()) * (is_split ? speeds::kSplitL2Share : 1);
}

double sectors_written_back(const DramTraffic& dram, const Card& card) {
  return std::max(0.0, dram.written - useful_l2_bytes(card) / kSectorBytes);
}

}  // namespace emulator
