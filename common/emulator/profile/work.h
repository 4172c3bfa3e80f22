// What some blocks of a launch asked of the card. The Meter adds it up, and the model prices it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "profile/instruction_costs.h"

namespace emulator {

// The parts of a multiprocessor that can be busy. The first six are the pipes of the same names.
enum Unit : std::uint8_t {
  kFp32Unit,
  kIntegerUnit,
  kFp64Unit,
  kFp16Unit,
  kSpecialUnit,
  kTensorUnit,
  kL1Unit,  // it is the shared memory too, and does shuffles
  kBarrierUnit,
  kIssueUnit,
  kToL2Unit,
  kFromL2Unit,
  kUnits
};
// The cycles for which each of them is busy.
using Demand = std::array<double, kUnits>;

// A moment or a duration in cycles, worked out twice: as if all that a block is the first on its
// multiprocessor to read were in L2, and as if all of it came from DRAM. Which it is becomes clear
// only once the whole launch has been seen.
struct Time {
  double warm = 0, cold = 0;

  Time operator+(double cycles) const { return {warm + cycles, cold + cycles}; }
  Time operator+(const Time& other) const { return {warm + other.warm, cold + other.cold}; }
  Time operator-(const Time& other) const { return {warm - other.warm, cold - other.cold}; }
  double with_cold_share(double share) const { return warm + share * (cold - warm); }
};
inline Time later(const Time& a, const Time& b) {
  return {std::max(a.warm, b.warm), std::max(a.cold, b.cold)};
}

inline double ratio(double part, double all) { return all > 0 ? part / all : 0; }

// Of one instruction, over all the warps that ran it.
struct SiteWork {
  enum class Memory : std::uint8_t { kNone, kGlobal, kShared, kLocal, kConstant };
  Memory memory = Memory::kNone;
  bool is_atomic = false;
  Demand demand{};
  double fewest_l1_cycles = 0, fewest_packets = 0;  // were its lanes' addresses neighbours
  double waiting = 0;                               // cycles that warps waited for its result
  double new_sectors = 0;                           // that no earlier request had touched
  double atomic_cycles = 0;                         // of L2's atomic units
  double links = 0;  // times that it polled for another block's result
};

struct BlockWork {
  Time lifetime;    // with a multiprocessor to itself
  double busy = 0;  // the part of that in which its busiest unit works
  double instructions = 0;
};

struct Work {
  std::vector<BlockWork> blocks;
  std::vector<SiteWork> sites;  // by SiteId

  std::array<double, kPipes> instructions{}, flops{};  // instructions of warps, operations of lanes
  double arithmetic_instructions = 0, arithmetic_lanes = 0;
  double loaded_sectors = 0, l1_hits = 0;
  double local_bytes = 0, spilled_bytes = 0;
  bool has_group_products = false;  // wgmma
  bool takes_tickets = false;       // it uses the result of an atomic in global memory
};

}  // namespace emulator
