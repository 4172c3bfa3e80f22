#include "profile/counts.h"

#include "machine/lanes.h"

namespace emulator {
namespace {

constexpr const char* kPipeNames[kPipes] = {"fp32",    "integer", "fp64",   "fp16",
                                            "special", "tensor",  "memory", "control"};

}  // namespace

void add_counts(Estimate& estimate, const LaunchSample& sample, const Card& card) {
  const Work& work = sample.work;
  for (unsigned pipe = 0; pipe < kPipes; ++pipe) {
    estimate.instructions.push_back({kPipeNames[pipe], work.instructions[pipe] * sample.scale});
    if (work.flops[pipe] > 0)
      estimate.operations.push_back({kPipeNames[pipe], work.flops[pipe] * sample.scale});
  }
  estimate.active_lanes_in_arithmetic = ratio(work.arithmetic_lanes, work.arithmetic_instructions);

  const DramTraffic& dram = sample.dram;
  const double from_dram = dram.read + 2 * dram.random_reads;
  const double from_l2 = (work.loaded_sectors - work.l1_hits) * sample.scale;
  estimate.l1_hit_rate = ratio(work.l1_hits, work.loaded_sectors);
  estimate.l2_hit_rate = ratio(std::max(0.0, from_l2 - from_dram), from_l2);
  estimate.dram_read_bytes = from_dram * kSectorBytes;
  estimate.dram_written_bytes =
      (sectors_written_back(dram, card) + dram.random_writes) * kSectorBytes;
  estimate.managed_bytes = dram.managed_bytes;
  estimate.needed_bytes = dram.asked * kSectorBytes;

  double atomic_cycles = 0;
  for (const SiteWork& site : work.sites) atomic_cycles += site.atomic_cycles * sample.scale;
  estimate.atomic_contention = std::min(1.0, ratio(sample.busiest_atomic_cycles, atomic_cycles));
  estimate.local_bytes = (work.local_bytes + work.spilled_bytes) * sample.scale;
  estimate.spilled_bytes = work.spilled_bytes * sample.scale;

  const Residence& residence = sample.residence;
  estimate.registers = residence.registers;
  estimate.shared_bytes = residence.shared_bytes;
  estimate.occupancy = ratio(residence.occupancy.warps * kWarpSize, card.most_threads);
  estimate.occupancy_limit = residence.occupancy.limit;
  estimate.waves = ratio(sample.blocks, residence.occupancy.blocks * card.multiprocessors);
  estimate.sampled_blocks = work.blocks.size();
}

}  // namespace emulator
