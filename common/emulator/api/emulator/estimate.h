// What a launch would cost on the card that is being modelled. docs/estimates.md has the method.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace emulator {

struct Estimate {
  double microseconds = 0;
  std::string bottleneck;  // such as "memory bandwidth" or "latency"
  std::string advice;      // a sentence or two: what to try, or that there is nothing to gain
  bool has_nothing_to_gain = false;

  struct Named {
    std::string name;
    double value = 0;
  };
  std::vector<Named> limits;  // the microseconds that each would take by itself, longest first

  struct Line {
    std::string file;
    int line = 0;
    double share = 0;  // of the bottleneck
  };
  std::vector<Line> lines;  // the largest share first

  // What would hold the same kernel back on a problem so large that it fills the card.
  struct AtScale {
    std::string bottleneck, advice;
    Line line;
    bool is_waste = false;  // such as bank conflicts, as opposed to work that has to be done
  } at_scale;

  // Counts, for the whole launch.
  std::vector<Named> instructions;  // of warps, by pipe
  std::vector<Named> operations;    // of threads, by precision
  double active_lanes_in_arithmetic = 0;
  double l1_hit_rate = 0, l2_hit_rate = 0;  // of sectors that are loaded
  double dram_read_bytes = 0, dram_written_bytes = 0;
  double needed_bytes = 0;       // that threads read or write, each counted once
  double atomic_contention = 0;  // the busiest 512 bytes' share of all atomic work in L2
  double local_bytes = 0, spilled_bytes = 0;
  std::map<std::uint64_t, double> managed_bytes;  // touched, in each managed allocation

  unsigned registers = 0, shared_bytes = 0;
  double occupancy = 0;  // the share of a multiprocessor's warps that this kernel could have
  std::string occupancy_limit;
  double waves = 0;  // blocks, over the blocks that the card holds at once

  std::uint64_t sampled_blocks = 0;
  bool is_from_optimized_code = false;
  bool is_cut_short = false;      // a block ran too long to be watched to its end
  bool was_only_sampled = false;  // the launch itself was left out, so it wrote nothing
};

struct LaunchCost {
  const Estimate* estimate = nullptr;         // null if the launch failed, or if nobody wanted one
  std::uint64_t busiest_thread_accesses = 0;  // the most requests that one thread took part in
  double longest_block_over_mean = 1;         // in instructions
};
// By its place among inspect.h's launches().
LaunchCost cost_of_launch(std::size_t launch);

// Launches are estimated if the program was built with optimized code beside the checked code.
// After this call all are, from whichever code there is.
void estimate_every_launch();
// Call it before the first launch. As under `workbook.py profile`, launches then run the optimized
// code, and very large ones are only sampled.
void start_profiling(bool runs_all_whole = false);
// Whether a launch has been only sampled, so that memory no longer holds what it should.
bool has_left_out_a_launch();

// By the model, when the work that has run so far ends, and when the host could ask for more.
double microseconds_of_card();
double microseconds_of_host();

// The modelled card then allows only this many threads in a block.
void limit_block_size(unsigned threads);

}  // namespace emulator
