#include "profile/causes.h"

#include <cmath>
#include <map>

#include "platform/text.h"

namespace emulator {
namespace {

using Memory = SiteWork::Memory;

constexpr double kFewLanes = 20;

std::string whole(double number) { return text(std::llround(number)); }

Verdict scattered(double times, unsigned limit) {
  return {"uncoalesced access",
          text("Its accesses to global memory cost ", decimal(times),
               " times what they would if coalesced. Let neighbouring threads touch neighbouring "
               "addresses, through shared memory if need be."),
          limit};
}

Verdict busy_with_instructions(unsigned limit) {
  return {kLimitNames[limit < kL1Unit ? limit : unsigned{kIssueUnit}],
          "It is busy with instructions, so it needs fewer: move work out of loops, avoid / and "
          "% by a variable, and give each thread several elements to share its index arithmetic.",
          limit};
}

Verdict at_barriers(unsigned limit) {
  return {kLimitNames[kBarrierUnit],
          "It does little between one barrier and the next, so its warps mostly wait. Give each "
          "thread several elements, or use shuffles within a warp.",
          limit};
}

}  // namespace

double part_of(const SiteWork& site, unsigned limit) {
  if (limit < kUnits) return site.demand[limit];
  if (limit == kDramLimit) return site.new_sectors;
  if (limit == kAtomicLimit) return site.atomic_cycles;
  if (limit == kChainLimit) return site.links;
  return limit == kLatencyLimit ? site.waiting : 0;
}

double total_of(const Work& work, unsigned limit) {
  double total = 0;
  for (const SiteWork& site : work.sites) total += part_of(site, limit);
  return total;
}

bool is_waste(const std::string& bottleneck) {
  constexpr const char* kWaste[] = {"uncoalesced access", "bank conflicts", "atomics",
                                    "shared atomics",     "idle lanes",     "constant memory",
                                    "local memory"};
  return std::find(std::begin(kWaste), std::end(kWaste), bottleneck) != std::end(kWaste);
}

Verdict at_memory_speed() {
  return {kLimitNames[kDramLimit],
          "There is nothing to gain: it moves each byte once, at close to the speed of the "
          "card's memory.",
          kDramLimit, true};
}

// The instructions of the kind that has the largest part in a limit, added up.
SiteWork Causes::worst_kind(unsigned limit) const {
  std::map<std::pair<Memory, bool>, SiteWork> kinds;
  for (const SiteWork& site : work_.sites) {
    SiteWork& kind = kinds[{site.memory, site.is_atomic}];
    kind.memory = site.memory;
    kind.is_atomic = site.is_atomic;
    for (unsigned unit = 0; unit < kUnits; ++unit) kind.demand[unit] += site.demand[unit];
    kind.fewest_l1_cycles += site.fewest_l1_cycles;
    kind.fewest_packets += site.fewest_packets;
    kind.waiting += site.waiting;
  }
  SiteWork worst;
  for (const auto& [key, kind] : kinds)
    if (part_of(kind, limit) > part_of(worst, limit)) worst = kind;
  return worst;
}

Verdict Causes::too_few_threads(unsigned limit) const {
  return {"too few threads",
          text("It has ", counted(grid_.blocks.count(), "block"), " of ",
               counted(grid_.threads.count(), "thread"), ", on a card with ", card_.multiprocessors,
               " multiprocessors that hold ", card_.most_threads,
               " threads each. Share the work among more blocks."),
          limit};
}

Verdict Causes::in_local_memory(unsigned limit) const {
  if (work_.spilled_bytes > work_.local_bytes) {
    return {"register spills",
            text("It needs more than the ", sample_.residence.register_limit,
                 " registers that a thread may have, so values go to local memory. Keep fewer "
                 "values at once."),
            limit};
  }
  return {"local memory",
          "An array of each thread lives in local memory, because it is indexed with a value that "
          "the compiler does not know. Use constant indices in an unrolled loop, or shared memory.",
          limit};
}

Verdict Causes::busy_with_l1() const {
  const SiteWork kind = worst_kind(kL1Unit);
  const double times = ratio(kind.demand[kL1Unit], kind.fewest_l1_cycles);
  if (kind.memory == Memory::kLocal || (kind.memory == Memory::kNone && work_.spilled_bytes > 0))
    return in_local_memory(kL1Unit);
  if (kind.memory == Memory::kNone) {
    return {"shuffles",
            "Shuffles keep the multiprocessors busy. Let each thread combine several elements by "
            "itself before it shuffles.",
            kL1Unit};
  }
  if (kind.memory == Memory::kConstant) {
    if (times < 1.5) return busy_with_instructions(kL1Unit);
    return {"constant memory",
            "Constant memory serves a warp one address at a time. Use it only where all lanes "
            "read the same element.",
            kL1Unit};
  }
  if (kind.memory == Memory::kGlobal) {
    if (times > 2.5) return scattered(times, kL1Unit);
    return {"L1 cache",
            "It loads the same data from global memory again and again. Let each thread use a "
            "value several times, or stage a tile in shared memory.",
            kL1Unit};
  }
  if (kind.is_atomic && times > 1.9) {
    return {"shared atomics",
            "Threads queue up for the same words of shared memory. Combine values within each "
            "thread and warp first, or give each warp its own copy.",
            kL1Unit};
  }
  if (times > 1.5) {
    return {"bank conflicts",
            text("Its accesses to shared memory take ", decimal(times),
                 " times as long as they need, because lanes collide in the same banks. Pad the "
                 "rows, or let neighbouring lanes use neighbouring words."),
            kL1Unit};
  }
  return {"shared memory",
          "It does little work for each access to shared memory. Give each thread several "
          "elements, and keep what they have in common in registers.",
          kL1Unit};
}

Verdict Causes::busy_with_traffic(unsigned limit) const {
  const DramTraffic& dram = sample_.dram;
  if (limit == kDramLimit) {
    const double times =
        ratio(dram.read + dram.written + 2 * dram.random_reads + dram.random_writes, dram.asked);
    if (times < 1.3) return waiting();
    return {kLimitNames[limit],
            text("It moves ", decimal(times),
                 " times the bytes that its threads use, since memory is read 64 bytes at a "
                 "time. Keep the data that a warp needs side by side."),
            limit};
  }
  const SiteWork kind = worst_kind(limit);
  if (kind.memory != Memory::kGlobal) return in_local_memory(limit);
  const double times = ratio(kind.demand[kToL2Unit], kind.fewest_packets);
  if (kind.is_atomic) {
    return {kLimitNames[kAtomicLimit],
            "Each atomic travels to L2 by itself. Combine values in shared memory first, and "
            "send one atomic for each block.",
            limit};
  }
  if (times > 1.9) return scattered(times, limit);
  return {kLimitNames[kFromL2Unit],
          "Many blocks fetch the same data from L2. Give each block a larger tile, so that it "
          "uses what it fetches more often.",
          limit};
}

Verdict Causes::busy_with_arithmetic(unsigned limit, double body) const {
  const double lanes = ratio(work_.arithmetic_lanes, work_.arithmetic_instructions);
  if (lanes < kFewLanes && limit != kTensorUnit) {
    return {"idle lanes",
            text("Only ", whole(lanes),
                 " of a warp's 32 lanes are active in its arithmetic. Let the threads of a warp "
                 "take the same path, and loop equally often."),
            limit};
  }
  if (limit == kFp64Unit) {
    return {kLimitNames[limit],
            text("This card does FP64 at 1/", card_.fp32_lanes / card_.fp64_lanes,
                 " of its FP32 rate. If float is accurate enough, use it, and write constants as "
                 "0.5f."),
            limit};
  }
  if (limit == kSpecialUnit) {
    return {kLimitNames[limit],
            "Roots, divisions, conversions and functions such as expf go through a slow pipe. Do "
            "fewer: multiply by a reciprocal, or use rsqrtf.",
            limit};
  }
  const bool is_tensor = limit == kTensorUnit;
  const double peak = is_tensor ? card_.tensor_flops : 2.0 * card_.fp32_lanes;
  const double flops = work_.flops[static_cast<unsigned>(is_tensor ? Pipe::kTensor : Pipe::kFp32)];
  const double share = flops * sample_.scale / (peak * card_.multiprocessors * body);
  if (share > kNearEnough) {
    return {kLimitNames[is_tensor ? kTensorUnit : kFp32Unit],
            text("There is little to gain with this many operations: it runs at ",
                 whole(100 * std::min(share, 1.0)), "% of the card's peak."),
            limit, true};
  }
  if (is_tensor && work_.has_group_products) {
    return {
        kLimitNames[limit],
        text("The tensor cores run at ", whole(100 * share),
             "% of their peak, and stand idle for the rest. Start the next wgmma before "
             "waiting for the last, and let one warpgroup multiply while another does the rest."),
        limit};
  }
  if (is_tensor) {
    return {kLimitNames[limit],
            "The tensor cores are as busy as this kind of instruction can keep them. On Hopper, "
            "only wgmma reaches their peak.",
            limit};
  }
  return busy_with_instructions(limit);
}

Verdict Causes::busy_with(unsigned limit, double body) const {
  if (limit == kL1Unit) {
    const Verdict verdict = busy_with_l1();
    const bool is_mostly_idle = work_.arithmetic_lanes < kFewLanes * work_.arithmetic_instructions;
    return is_mostly_idle && !is_waste(verdict.bottleneck) ? busy_with_arithmetic(limit, body)
                                                           : verdict;
  }
  if (limit == kToL2Unit || limit == kFromL2Unit || limit == kDramLimit)
    return busy_with_traffic(limit);
  if (limit == kBarrierUnit) return at_barriers(limit);
  if (limit == kAtomicLimit) {
    return {kLimitNames[limit],
            "Atomics on the same few addresses run one after another. Combine values within each "
            "warp or block first, and send one atomic for all of them.",
            limit};
  }
  return busy_with_arithmetic(limit, body);
}

Verdict Causes::waiting() const {
  const Residence& residence = sample_.residence;
  const unsigned most_warps = card_.most_threads / kWarpSize;
  if (2 * residence.warps < most_warps && residence.blocks < residence.occupancy.blocks)
    return too_few_threads(kLatencyLimit);
  if (2 * residence.warps < most_warps) {
    const std::string limit = residence.occupancy.limit;
    const char* cure = limit == "blocks" ? "Use larger blocks."
                       : limit == "registers"
                           ? "Use fewer registers, or load the next data before this is needed."
                           : "Use less shared memory for each block, or load the next data "
                             "before this is needed.";
    return {"low occupancy",
            text("A multiprocessor holds only ", residence.warps, " of its warps, of a possible ",
                 most_warps, ", for lack of ", limit == "blocks" ? "room for blocks" : limit,
                 ", too few to hide their waiting. ", cure),
            kLatencyLimit};
  }
  const Memory memory = worst_kind(kLatencyLimit).memory;
  if (memory == Memory::kLocal) return in_local_memory(kLatencyLimit);
  if (memory != Memory::kGlobal && total_of(work_, kBarrierUnit) > 0)
    return at_barriers(kLatencyLimit);
  return {kLimitNames[kLatencyLimit],
          memory == Memory::kGlobal
              ? "Its warps wait for loads, with too few bytes on their way at once. Let each "
                "thread load several elements, or a float4, before it uses any."
              : "Each instruction waits for the result of the one before. Give each thread "
                "several independent pieces of work.",
          kLatencyLimit};
}

}  // namespace emulator
