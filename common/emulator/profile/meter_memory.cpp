// This file is hot. It has the Meter's loads, stores and atomics.
#include "profile/meter.h"
#include "profile/speeds.h"

namespace emulator {
namespace {

using Memory = SiteWork::Memory;

bool is_aligned(const Access& access, unsigned bytes, unsigned offset) {
  return ((access.offset - offset) | access.shape.misalignment) % bytes == 0;
}

}  // namespace

void Meter::on_access(const Access& access) {
  const Request& request = access.request;
  if (request.site < sites_.size() && sites_[request.site].is_known &&
      sites_[request.site].step->kind == Step::Kind::kBulkCopy) {
    return copy_in_bulk(access);
  }
  if (&access.warp != running_ || !request.is_counted || request.manner == Manner::kLanded) return;
  if (step_->kind == Step::Kind::kPlain && step_->cost.instructions == 0 && step_->is_constant_load)
    return;
  if (access.region == nullptr) return access_shared(access);
  access_global(access);
}

// An instruction's requests mostly have the same shape, so the last answer is kept.
const BankCycles& Meter::banks_of(const Access& access, BankRule rule) {
  Site& site = sites_[site_];
  const std::uint64_t shape = shapes_base_ + access.shape.serial;
  if (site.shape == shape && site.alignment == access.offset % 16) return site.banks;
  site.shape = shape;
  site.alignment = access.offset % 16;
  site.is_merged = step_->merged_bytes != 0 && step_->leader == 0 &&
                   is_aligned(access, step_->merged_bytes, step_->merged_offset);
  site.banks = site.is_merged ? bank_cycles(access.shape, access.offset - step_->merged_offset,
                                            step_->merged_bytes, rule)
                              : bank_cycles(access.shape, access.offset, access.shape.bytes, rule);
  return site.banks;
}

void Meter::access_shared(const Access& access) {
  if (step_->leader != 0 && warp_->merged.count(step_ - step_->leader) != 0) return;
  SiteWork& site = work.sites[site_];
  if (site.memory == Memory::kNone) site.memory = Memory::kShared;
  if (access.request.operation == Operation::kAtomic) return add_shared_atomic(access);

  const BankCycles& banks =
      banks_of(access, access.writes() ? BankRule::kPlain : BankRule::kSharedLoad);
  charge(kL1Unit, banks.actual);
  site.fewest_l1_cycles += banks.fewest;
  const Time ready = start_ + (speeds::kSharedLatency + 2.0 * (banks.actual - 1));
  if (step_->kind == Step::Kind::kLoad) set_result(ready);
  if (sites_[site_].is_merged) {
    warp_->merged[step_] = ready;
  } else if (step_->merged_bytes != 0) {
    warp_->merged.erase(step_);
  }
}

void Meter::add_shared_atomic(const Access& access) {
  // Lanes that add 1 to the same word are counted, and the count is added.
  const bool is_combined =
      !step_->is_float_atomic && (step_->adds_one || step_->is_combined_atomic);
  const BankCycles& banks = banks_of(access, is_combined ? BankRule::kPlain : BankRule::kInTurn);
  double cycles = banks.actual;
  if (step_->is_float_atomic) {
    for (const unsigned lane : Each{access.shape.lanes})
      swapped_words_.insert(access.offset_of(lane));
    const double rivals = static_cast<double>(block_->warps.size() * banks.addresses) /
                          static_cast<double>(swapped_words_.size());
    cycles *= std::max(speeds::kSwapLoopCycles, speeds::kSwapLoopCyclesOfARival * rivals);
    advance({start_ + 3 * speeds::kSharedLatency * banks.actual, site_}, 0);
    warp_->floor = warp_->clock;
  }
  charge(kL1Unit, cycles);
  work.sites[site_].is_atomic = true;
  work.sites[site_].fewest_l1_cycles += banks.fewest;
}

void Meter::access_global(const Access& access) {
  SiteWork& site = work.sites[site_];
  if (access.region->space == Space::kConstant) {  // its cache serves one address at a time
    const unsigned addresses = banks_of(access, BankRule::kPlain).addresses;
    site.memory = Memory::kConstant;
    site.fewest_l1_cycles += 1;
    charge(kL1Unit, addresses == 1 ? 1 : speeds::kConstantCyclesOfAnAddress * addresses);
    return set_result(start_ + (speeds::kSharedLatency + 2.0 * addresses));
  }
  site.memory = Memory::kGlobal;
  const bool is_copy = step_->kind == Step::Kind::kCopy;
  // A warp has only so many registers to load into.
  Time& earlier_load = warp_->loads[warp_->load_count % kMostLoadsInFlight];
  const Time start = access.writes() || is_copy ? start_ : later(start_, earlier_load);
  const Asker asker{block_->number, access.warp.index, warp_->lines_read, start};
  const Traffic traffic = access.writes()
                              ? caches.store(access, asker)
                              : caches.load(access, asker, access.request.manner == Manner::kPlain);

  const BankCycles& banks = banks_of(access, BankRule::kPlain);
  const double cycles = std::max<double>(banks.actual, traffic.lines / speeds::kL1LinesACycle);
  // Data that misses passes the banks once more, as it arrives.
  const double filling = traffic.missed_sectors / speeds::kL1FillsACycle;
  charge(kL1Unit, is_copy ? 0 : cycles);
  charge(kToL2Unit, traffic.packets);
  charge(kFromL2Unit, filling);
  site.fewest_l1_cycles += is_copy ? 0 : banks.fewest;
  site.fewest_packets +=
      std::min<double>(traffic.packets, 1 + traffic.bytes / (access.writes() ? 32.0 : 128.0));
  site.new_sectors += traffic.new_sectors;
  if (access.request.manner != Manner::kPlain && !is_copy)
    site.links += chain.follow(access, block_->number, step_->is_poll);

  if (access.request.operation == Operation::kAtomic) {
    site.is_atomic = true;
    site.atomic_cycles +=
        caches.add_atomic(access, asker, step_->is_float_atomic, step_->is_combined_atomic);
    work.takes_tickets |= step_->uses_result;
    set_result(start + speeds::kAtomicLatency);
  } else if (!access.writes()) {
    work.loaded_sectors += traffic.sectors;
    work.l1_hits += traffic.sectors - traffic.missed_sectors;
    const Time ready = traffic.ready + 2 * (cycles - 1);
    if (is_copy) {
      warp_->copy = {later(warp_->copy.ready, ready), site_};
    } else {
      set_result(earlier_load = ready);
      ++warp_->load_count;
    }
  }
}

// The copy engine works beside the warps and past L1, and may finish during any instruction.
void Meter::copy_in_bulk(const Access& access) {
  BlockState& block = state_of(access.warp.block);
  WarpState& warp = block.warps[access.warp.index];
  if (access.region == nullptr) {
    Time& began = state_of(*access.owner).bulk_copies[access.offset];
    if (access.request.manner == Manner::kPending) began = warp.clock;
    if (access.request.manner == Manner::kDelivered) {
      const double transfer = access.shape.bytes / (speeds::kL1FillsACycle * kSectorBytes);
      landing_ = began + Time{speeds::kL2Latency, speeds::kDramLatency} + transfer;
    }
    return;
  }
  const Asker asker{block.number, access.warp.index, warp.lines_read, warp.clock};
  const Traffic traffic =
      access.writes() ? caches.store(access, asker) : caches.load(access, asker, false);
  SiteWork& site = work.sites[access.request.site];
  site.memory = Memory::kGlobal;
  site.demand[kToL2Unit] += traffic.packets;
  site.demand[kFromL2Unit] += traffic.missed_sectors / speeds::kL1FillsACycle;
  site.fewest_packets += traffic.packets;
  site.new_sectors += traffic.new_sectors;
}

// Local memory holds the same word of all 32 lanes in one line, so lanes that use different indices
// touch different lines. It is cached as global memory is.
void Meter::on_local_access(Warp& warp, const Request& request) {
  if (&warp != running_ || !request.is_counted || step_->cost.instructions == 0 ||
      !warp.core.program.is_optimized()) {
    return;
  }
  std::uint32_t words[kWarpSize];
  unsigned count = 0;
  for (const unsigned lane : Each{request.lanes}) {
    const std::uint32_t word = request.addresses->words[lane] / 4;
    if (std::find(words, words + count, word) == words + count) words[count++] = word;
  }
  const double resident_bytes =
      static_cast<double>(warp.local_bytes()) * kWarpSize * residence_.warps;
  const double miss_share = std::max(0.0, 1 - residence_.l1_bytes / resident_bytes);
  const bool writes = request.operation != Operation::kLoad;
  work.sites[site_].memory = Memory::kLocal;
  work.local_bytes += static_cast<double>(request.bytes) * count_of(request.lanes);

  const double width = std::max(1U, request.bytes / 4);
  if (count == 1) {
    access_local(width, writes, miss_share);
  } else {
    const double sectors = width * std::min(count_of(request.lanes), 4 * count);
    charge(kL1Unit, width * std::max(1.0, count / speeds::kL1LinesACycle));
    charge(kToL2Unit, writes ? sectors + width * count : width * count * miss_share);
    charge(kFromL2Unit, writes ? 0 : sectors * miss_share / speeds::kL1FillsACycle);
  }
  if (!writes)
    set_result(start_ +
               (speeds::kL1Latency + miss_share * (speeds::kL2Latency - speeds::kL1Latency)));
}

// Whole lines of local memory.
void Meter::access_local(double lines, bool writes, double miss_share) {
  constexpr double kSectors = double{kLineBytes} / kSectorBytes;
  charge(kL1Unit, lines);
  charge(kToL2Unit, lines * (writes ? kSectors : miss_share));
  charge(kFromL2Unit, writes ? 0 : lines * miss_share * kSectors / speeds::kL1FillsACycle);
}

}  // namespace emulator
