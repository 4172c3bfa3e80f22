// One launch of a kernel, and what running it gives.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "platform/origin.h"

namespace emulator {

class Observer;
class Program;
struct Symbol;

struct Extent {
  unsigned x = 1, y = 1, z = 1;

  std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  unsigned operator[](unsigned axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  Extent position_of(std::uint64_t index) const {
    return {static_cast<unsigned>(index % x), static_cast<unsigned>(index / x % y),
            static_cast<unsigned>(index / x / y)};
  }
};

// With the values of cudaError_t.
enum class Error {
  kNone = 0,
  kIllegalAddress = 700,
  kTimeout = 702,
  kAssert = 710,
  kIllegalInstruction = 715,
  kMisalignedAddress = 716,
  kLaunchFailure = 719
};

struct ChildLaunch {
  const Symbol* kernel;
  Extent blocks, threads;
  std::size_t shared_bytes;
  std::vector<std::vector<unsigned char>> arguments;
  Origin origin;
};

// What kernels share from one launch to the next.
struct DeviceState {
  std::size_t heap_limit = std::size_t{8} << 20, heap_used = 0;
  bool has_used_heap = false;
  std::size_t stack_limit = 1024;
  std::vector<ChildLaunch> children;  // that kernels have launched, and that have not run yet
  std::uint64_t nanoseconds = 0;      // it follows the work done, so runs are repeatable
};

struct Grid {
  Program* program = nullptr;
  Extent blocks, threads, cluster;
  std::uint32_t dynamic_shared_bytes = 0;
  std::vector<unsigned char> arguments;
  bool is_cooperative = false;
  Origin origin;

  int device = 0;
  unsigned reachable_devices = ~0U;  // one bit for each whose memory it may touch
  unsigned multiprocessors = 1;
  std::uint64_t resident_blocks = 1;                         // that the card holds at once
  std::uint64_t step_limit = 0;                              // instructions of one block's warps
  unsigned cores = 1;                                        // of the computer, that it may use
  std::function<void(std::uint64_t cluster)> show_progress;  // called now and then, from any core
  bool may_restart = true;          // false if some observer cannot forget what it has seen
  bool checks_only_bounds = false;  // no observer counts accesses or looks for races
  std::uint64_t idle_clusters = 0;  // the last ones, which are known to do nothing and need not run

  std::uint64_t cluster_count() const { return blocks.count() / cluster.count(); }
};

// "7" in one dimension, "(7, 2)" in two.
std::string coordinates(Extent position, Extent size);
std::string describe(const Grid& grid);  // as in "add<<<4, 256>>>"

// Supplies the observers. They stay its own.
class Audience {
 public:
  virtual ~Audience() = default;
  virtual std::vector<Observer*> observers_for_a_core() = 0;
  // The launch has been undone and runs again, so all that they have seen is void.
  virtual void forget() = 0;
};

struct Outcome {
  Error error = Error::kNone;
  std::string printed;
  std::uint64_t steps = 0;
  std::uint64_t busy_clusters = 0;  // none from this one on has touched global memory
};

// The result is always that of running the blocks in order on one core. Several cores share them
// only while no block depends on another and nothing is wrong.
Outcome run(const Grid& grid, DeviceState& device, Audience& audience);

// Runs some of the clusters in order on one core, and then undoes all that they wrote.
Outcome rehearse(const Grid& grid, DeviceState device, const std::vector<Observer*>& observers,
                 const std::vector<std::uint64_t>& clusters);

}  // namespace emulator
