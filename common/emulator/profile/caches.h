// Follows global memory line by line, to tell what L1 holds, and what must come from DRAM.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "machine/access.h"
#include "profile/cost.h"
#include "profile/work.h"

namespace emulator {

constexpr unsigned kLineBytes = 128;

// The warp that makes a request.
struct Asker {
  std::uint32_t block, warp;  // the block's number among those that have been seen, from 1
  std::uint64_t& lines_read;  // by this warp so far
  Time now;
};

// What one request causes.
struct Traffic {
  unsigned lines = 0, sectors = 0, bytes = 0;
  unsigned missed_sectors = 0;  // of a load, in L1
  unsigned packets = 0;         // to L2
  unsigned new_sectors = 0;
  Time ready;  // of a load
};

// For a whole launch, in sectors.
struct DramTraffic {
  double read = 0, written = 0;                // each once
  double random_reads = 0, random_writes = 0;  // again, since L2 could not keep them
  double asked = 0;       // of `read` and `written`, the part that threads wanted
  double first_read = 0;  // by each block, whatever others have read
  std::map<std::uint64_t, double> managed_bytes;  // that it touches, by Region::serial
};

class Caches {
 public:
  // The L1 of a multiprocessor is shared by `resident_warps`.
  Caches(double l1_bytes, unsigned resident_warps);

  Traffic load(const Access& access, const Asker& asker, bool uses_l1);
  Traffic store(const Access& access, const Asker& asker);
  // The cycles that it takes the atomic units of L2.
  double add_atomic(const Access& access, const Asker& asker, bool is_float, bool is_combined);

  // The blocks that have been seen are `seen` of `all`. They may be spread over the grid, or else
  // the first ones.
  DramTraffic dram_traffic(double seen, double all, bool are_spread, double l2_bytes) const;
  double cycles_of_busiest_atomic_unit(double seen, double all) const;

 private:
  struct Line {
    std::uint64_t number = 0;
    std::uint64_t stamp = 0;  // Asker::lines_read of the last warp that read it
    Time ready;
    std::uint32_t block = 0, warp = 0;
    // A bit for each sector. The first two are of `block` alone.
    std::uint8_t in_l1 = 0, touched = 0, read = 0, written = 0;
  };
  // The loads, or the stores, that go to one allocation. Sizes are in sectors.
  struct Use {
    std::size_t lowest = SIZE_MAX, highest = 0, region_bytes = 0;
    bool is_managed = false;
    double different = 0, asked = 0, first_touched = 0, scattered = 0;
  };
  struct AtomicUnit {
    double cycles = 0;
    std::uint32_t blocks = 0, last_block = 0;
  };
  struct Wanted {
    std::uint64_t line;
    unsigned sectors, bytes;
  };

  Traffic find_lines(const Access& access);
  Line& line_for(const Wanted& wanted, const Asker& asker);
  bool is_still_in_l1(const Line& line, const Asker& asker);
  void note_use(const Access& access, const Traffic& traffic, unsigned first_touched);

  const double l1_lines_of_a_warp_;
  std::vector<Line> lines_;  // a hash table
  std::size_t used_lines_ = 0;
  double own_lines_ = 1, borrowed_lines_ = 0;  // a warp was the first to read them, or was not
  std::uint32_t dice_ = 1;
  std::vector<Wanted> wanted_;
  std::map<std::pair<std::uint64_t, bool>, Use> uses_;  // by region, and whether they write
  std::unordered_map<std::uint64_t, AtomicUnit> atomic_units_;
};

}  // namespace emulator
