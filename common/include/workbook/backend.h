/// @file
/// All that differs between a GPU and the emulator, so that no chapter needs an `#ifdef`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace workbook {

/// Whether kernels run on the emulator. If so, a time is at best an estimate, and must be called
/// so.
bool on_emulator();

/// From now on the emulator runs optimized code, and only samples launches that are very large,
/// unless it is to run all of them whole.
void start_estimating(bool runs_all_whole = false);

/// Whether it has left such a launch out, so that no later result can be verified.
bool left_out_a_launch();

/// Why launches cannot be counted here. Empty if they can.
std::string why_no_counts();

/// Why bounds, races and uninitialized reads are not checked here. Empty if they are.
std::string why_no_access_checks();

/// One kind of memory access, summed over launches. A request is one instruction of one warp.
struct Traffic {
  std::uint64_t requests = 0;  ///< how often a warp asked
  std::uint64_t cost = 0;      ///< 32-byte sectors of global memory, or wavefronts of shared memory

  /// Sectors or wavefronts per request; 0 if there was no request.
  double per_request() const {
    return requests == 0 ? 0.0 : static_cast<double>(cost) / static_cast<double>(requests);
  }
};

/// What a profiler would count.
struct Counts {
  std::uint64_t launches = 0;                ///< kernels launched
  Traffic global_loads;                      ///< requests and sectors
  Traffic global_stores;                     ///< requests and sectors
  Traffic shared_loads;                      ///< requests and wavefronts
  Traffic shared_stores;                     ///< requests and wavefronts
  std::uint64_t global_load_bytes = 0;       ///< what the threads asked for
  std::uint64_t global_store_bytes = 0;      ///< what the threads wrote
  std::uint64_t global_atomics = 0;          ///< atomic operations on global memory, of all threads
  std::uint64_t shared_atomic_requests = 0;  ///< atomic instructions of warps on shared memory
  std::uint64_t requests = 0;                ///< requests of every kind
  std::uint64_t barriers = 0;                ///< one for each block that passes a barrier
  std::uint64_t copies = 0;                  ///< calls of cudaMemcpy and its kin
  std::uint64_t overlappable_copies = 0;     ///< asynchronous, pinned and not in the default stream
  std::uint64_t copied_bytes = 0;            ///< by all the copies
  double active_lanes_per_request = 0;       ///< 32 if no lane sat idle
  double estimated_microseconds = 0;  ///< of the kernels, on the card that the emulator models
  double estimated_elapsed_microseconds = 0;  ///< from first to last, with copies and gaps
  std::string bottleneck;                     ///< of the longest launch
};

/// Watches the launches made from its construction on. On a GPU it sees nothing.
class LaunchWatcher {
 public:
  LaunchWatcher();

  /// Waits for the launches, and adds up their counts.
  Counts counts() const;

  /// Waits for the launches, and draws their lanes, sectors and banks as SVG.
  std::string picture() const;

 private:
  std::size_t first_launch_ = 0;
  std::size_t first_copy_ = 0;
  double start_microseconds_ = 0;
};

/// The text of each mistake that the emulator has found and nobody expected. Empty on a GPU.
std::vector<std::string> findings();

/// Declares that the mistakes made during its life are deliberate. CUDA's calls still return
/// their error codes, but the emulator neither prints findings nor fails the run.
class ExpectedErrors {
 public:
  ExpectedErrors();
  ExpectedErrors(const ExpectedErrors&) = delete;
  ExpectedErrors& operator=(const ExpectedErrors&) = delete;
  ~ExpectedErrors() { finish(); }

  /// Stops expecting, and returns the kind of each finding, such as "shared-race". Empty on a GPU.
  std::vector<std::string> finish();

 private:
  bool finished_ = false;
};

}  // namespace workbook
