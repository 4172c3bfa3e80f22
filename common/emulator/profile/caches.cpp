// This file is hot.
#include "profile/caches.h"

#include <cmath>

#include "profile/speeds.h"

namespace emulator {
namespace {

unsigned sectors_in(unsigned mask) { return 0x4332322132212110ULL >> 4 * mask & 0xf; }

// DRAM is read 64 bytes at a time.
unsigned in_pairs(unsigned sectors) { return sectors | (sectors & 5U) << 1 | (sectors & 10U) >> 1; }

// What lies between evenly spaced lanes is mostly used by neighbouring blocks, at the same time.
bool is_strided(const Shape& shape) {
  const auto gap = [&](unsigned i) { return shape.pieces[i].offset - shape.pieces[i - 1].offset; };
  return shape.piece_count < 3 || gap(1) == gap(shape.piece_count - 1);
}

}  // namespace

Caches::Caches(double l1_bytes, unsigned resident_warps)
    : l1_lines_of_a_warp_(l1_bytes / kLineBytes / resident_warps), lines_(64) {}

Traffic Caches::find_lines(const Access& access) {
  Traffic traffic;
  wanted_.clear();
  for (unsigned i = 0; i < access.shape.piece_count; ++i) {
    const Shape::Piece& piece = access.shape.pieces[i];
    const std::uint64_t begin = access.region->begin + access.at(piece.offset);
    for (std::uint64_t at = begin, end = 0; at < begin + piece.bytes; at = end) {
      const std::uint64_t line = at / kLineBytes;
      end = std::min(begin + piece.bytes, (line + 1) * kLineBytes);
      if (wanted_.empty() || wanted_.back().line != line) wanted_.push_back({line, 0, 0});
      const auto first = static_cast<unsigned>(at % kLineBytes / kSectorBytes);
      const auto last = static_cast<unsigned>((end - 1) % kLineBytes / kSectorBytes);
      wanted_.back().sectors |= (2U << last) - (1U << first);
      wanted_.back().bytes += static_cast<unsigned>(end - at);
    }
    traffic.bytes += piece.bytes;
  }
  traffic.lines = static_cast<unsigned>(wanted_.size());
  for (const Wanted& wanted : wanted_) traffic.sectors += sectors_in(wanted.sectors);
  return traffic;
}

Caches::Line& Caches::line_for(const Wanted& wanted, const Asker& asker) {
  const auto find = [&](std::uint64_t number) -> Line& {
    std::size_t at = number * 0x9e3779b97f4a7c15U >> 32;
    for (;; ++at) {
      Line& line = lines_[at & (lines_.size() - 1)];
      if (line.number == number || line.number == 0) return line;
    }
  };
  if (2 * used_lines_ > lines_.size()) {
    std::vector<Line> old(4 * lines_.size());
    old.swap(lines_);
    for (const Line& line : old)
      if (line.number != 0) find(line.number) = line;
  }
  Line& line = find(wanted.line);
  if (line.number == 0) ++used_lines_;
  line.number = wanted.line;
  if (line.block != asker.block) line.in_l1 = line.touched = 0;
  line.block = asker.block;
  return line;
}

// The emulator runs one warp for a while and then the next, but on a GPU they advance together. So
// what counts is how far apart two reads are in their own warps' work: meanwhile, every warp of the
// multiprocessor has read that many lines too, except for those that warps have in common.
bool Caches::is_still_in_l1(const Line& line, const Asker& asker) {
  if (line.in_l1 == 0) {
    ++own_lines_;
    return false;
  }
  if (line.warp != asker.warp) ++borrowed_lines_;
  const double distance =
      std::abs(static_cast<double>(asker.lines_read) - static_cast<double>(line.stamp));
  const double crowd = distance * own_lines_ / (own_lines_ + borrowed_lines_);
  if (crowd <= l1_lines_of_a_warp_) return true;
  dice_ = dice_ * 1664525U + 1013904223U;
  return crowd * dice_ < l1_lines_of_a_warp_ * UINT32_MAX;
}

void Caches::note_use(const Access& access, const Traffic& traffic, unsigned first_touched) {
  Use& use = uses_[{access.region->serial, access.writes()}];
  use.region_bytes = access.region->bytes;
  use.is_managed = access.region->space == Space::kManaged;
  use.lowest = std::min(use.lowest, access.at(access.shape.lowest));
  use.highest = std::max(use.highest, access.at(access.shape.highest) + access.shape.bytes);
  use.different += traffic.new_sectors;
  use.asked += static_cast<double>(traffic.bytes) / kSectorBytes;
  use.first_touched += first_touched;
  if (traffic.lines >= 8 && traffic.sectors < 2 * traffic.lines && !is_strided(access.shape))
    use.scattered += first_touched;
}

Traffic Caches::load(const Access& access, const Asker& asker, bool uses_l1) {
  Traffic traffic = find_lines(access);
  traffic.ready = asker.now + speeds::kL1Latency;
  unsigned first_touched = 0;
  for (const Wanted& wanted : wanted_) {
    Line& line = line_for(wanted, asker);
    if (!uses_l1 || !is_still_in_l1(line, asker)) line.in_l1 = 0;
    const unsigned missed = wanted.sectors & ~unsigned{line.in_l1};
    if (missed != 0) {
      const unsigned fetched = in_pairs(missed);
      const bool is_first = (missed & ~unsigned{line.touched}) != 0;
      line.ready = asker.now +
                   Time{speeds::kL2Latency, is_first ? speeds::kDramLatency : speeds::kL2Latency};
      traffic.missed_sectors += sectors_in(missed);
      traffic.new_sectors += sectors_in(fetched & ~unsigned{line.read} & ~unsigned{line.written});
      ++traffic.packets;
      first_touched += sectors_in(fetched & ~unsigned{line.touched});
      line.in_l1 |= static_cast<std::uint8_t>(uses_l1 ? missed : 0);
      line.touched |= static_cast<std::uint8_t>(fetched);
      line.read |= static_cast<std::uint8_t>(fetched);
    }
    // What another warp has asked for may still be on its way.
    const Time latest = asker.now + Time{speeds::kL2Latency, speeds::kDramLatency};
    traffic.ready = later(traffic.ready, {std::min(line.ready.warm, latest.warm),
                                          std::min(line.ready.cold, latest.cold)});
    line.stamp = asker.lines_read++;
    line.warp = asker.warp;
  }
  note_use(access, traffic, first_touched);
  return traffic;
}

// Stores go straight through L1. One that does not fill its sectors needs a packet for its mask.
Traffic Caches::store(const Access& access, const Asker& asker) {
  Traffic traffic = find_lines(access);
  unsigned first_touched = 0;
  for (const Wanted& wanted : wanted_) {
    Line& line = line_for(wanted, asker);
    const unsigned sectors = sectors_in(wanted.sectors);
    traffic.packets += sectors + (wanted.bytes < sectors * kSectorBytes ? 1 : 0);
    traffic.new_sectors += sectors_in(wanted.sectors & ~unsigned{line.written});
    first_touched += sectors_in(wanted.sectors & ~unsigned{line.touched});
    line.touched |= static_cast<std::uint8_t>(wanted.sectors);
    line.written |= static_cast<std::uint8_t>(wanted.sectors);
  }
  note_use(access, traffic, first_touched);
  return traffic;
}

// A unit takes a sector at a time, and goes over it again for each lane with the same address.
double Caches::add_atomic(const Access& access, const Asker& asker, bool is_float,
                          bool is_combined) {
  std::uint64_t addresses[kWarpSize];
  unsigned count = 0;
  for (const unsigned lane : Each{access.shape.lanes})
    addresses[count++] = access.region->begin + access.offset_of(lane);
  std::sort(addresses, addresses + count);
  if (is_combined) count = 1;

  double total = 0;
  for (unsigned at = 0; at < count;) {
    const std::uint64_t line = addresses[at] / kLineBytes;
    unsigned passes[kLineBytes / kSectorBytes] = {};
    for (unsigned same = 0; at < count && addresses[at] / kLineBytes == line; ++at) {
      same = at > 0 && addresses[at] == addresses[at - 1] ? same + 1 : 1;
      unsigned& most = passes[addresses[at] % kLineBytes / kSectorBytes];
      most = std::max(most, same);
    }
    double cycles = speeds::kAtomicSectorCycles * (passes[0] + passes[1] + passes[2] + passes[3]);
    if (is_float)
      cycles = std::max(cycles,
                        speeds::kFloatAtomicCycles * *std::max_element(passes, std::end(passes)));
    AtomicUnit& unit = atomic_units_[line * kLineBytes / speeds::kAtomicUnitBytes];
    unit.cycles += cycles;
    if (unit.last_block != asker.block) ++unit.blocks;
    unit.last_block = asker.block;
    total += cycles;
  }
  return total;
}

// A unit that several of the sampled blocks use is taken to be used by as large a share of the
// others. The first block to use it is no evidence of that.
double Caches::cycles_of_busiest_atomic_unit(double seen, double all) const {
  double most = 0;
  for (const auto& [address, unit] : atomic_units_) {
    const double share = seen > 1 ? (unit.blocks - 1) / (seen - 1) : 1;
    most = std::max(most, unit.cycles / unit.blocks * (unit.blocks + share * (all - seen)));
  }
  return most;
}

// Blocks that have not been seen are taken to touch as much that is new as those that have, as long
// as that fits between the lowest address and the highest.
DramTraffic Caches::dram_traffic(double seen, double all, bool are_spread, double l2_bytes) const {
  DramTraffic dram;
  const double scale = all / seen;
  for (const auto& [key, use] : uses_) {
    const double stretch = are_spread && seen > 1 ? (seen + 1) / (seen - 1) : all;
    const double span = std::min(static_cast<double>(use.highest - use.lowest) * stretch,
                                 static_cast<double>(use.region_bytes));
    const double sectors =
        std::max(use.different, std::min(use.different * scale, span / kSectorBytes));
    if (sectors == 0) continue;
    if (use.is_managed) {
      double& bytes = dram.managed_bytes[key.first];
      bytes = std::max(bytes, sectors * kSectorBytes);
    }
    const double miss_share = std::max(0.0, 1 - l2_bytes / (sectors * kSectorBytes));
    const double again = std::max(0.0, use.scattered * scale - sectors) * miss_share;
    dram.asked += std::min(sectors, use.asked * scale);
    if (key.second) {
      dram.written += sectors;
      dram.random_writes += again;
    } else {
      dram.read += sectors;
      dram.random_reads += again / 2;  // each fetched a pair
      dram.first_read += use.first_touched * scale;
    }
  }
  return dram;
}

}  // namespace emulator
