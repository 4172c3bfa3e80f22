// What the machine tells those who watch it. Each core has observers of its own.
#pragma once

#include <string>
#include <vector>

#include "machine/access.h"

namespace emulator {

struct Cluster;

// A mistake that the machine can put into words itself.
struct Problem {
  const char* kind;  // of the finding
  std::string headline, advice;
  bool is_warning = false;
};

struct BadAccess {
  Warp& warp;
  const Request& request;
  unsigned lane;
  std::uint64_t address;  // generic
  std::size_t bytes;
  bool is_misaligned;    // and otherwise fine
  const Region* recent;  // that the instruction touched last, if any
};

// Some lanes of a warp, and where they wait.
struct Waiting {
  Warp* warp;
  Lanes lanes;
  SiteId site;
};

// A shuffle, a vote or another operation at which lanes of a warp meet.
struct Meeting {
  Warp& warp;
  const char* name;  // in CUDA C++
  SiteId site;
  Lanes lanes;         // that have come
  const Row& masks;    // the lanes that each of them expects
  const Row* sources;  // for a shuffle, the lane that each reads
  bool has_result;     // false for __syncwarp
};

class Observer {
 public:
  virtual ~Observer() = default;

  // Without __cluster_dims__, each block is a cluster of its own. Its objects are used again.
  virtual void on_start(Cluster& /*cluster*/) {}
  virtual void on_end(Cluster& /*cluster*/) {}
  // Until the next call, only this block runs.
  virtual void on_turn(Block& /*block*/) {}
  // Only if Core::shows_instructions is set. It comes before the instruction, with `active` set.
  virtual void on_instruction(Warp& /*warp*/, const Instruction& /*instruction*/) {}

  virtual void on_access(const Access& /*access*/) {}
  // False if, in optimized code, it is enough to see the first plain load or store that each
  // instruction makes to this region. The region is null for shared memory.
  virtual bool needs_every_access(const Region* /*region*/, Operation /*operation*/) const {
    return true;
  }
  // Only if Core::shows_local_accesses is set.
  virtual void on_local_access(Warp& /*warp*/, const Request& /*request*/) {}

  // All threads of the block that have not exited pass a barrier.
  virtual void on_barrier(Block& /*block*/, const std::vector<Waiting>& /*waiting*/) {}
  virtual void on_grid_barrier() {}
  virtual void on_meeting(const Meeting& /*meeting*/) {}
  virtual void on_fence(Warp& /*warp*/) {}
  // What comes before a signal is ordered before what follows a later wait for the same object: a
  // named barrier, an mbarrier or the cluster's barrier. The copy engine signals with no warp.
  virtual void on_signal(Cluster& /*cluster*/, Warp* /*warp*/, const void* /*object*/) {}
  virtual void on_wait(Warp& /*warp*/, const void* /*object*/) {}

  virtual void on_problem(const Waiting& /*where*/, const Problem& /*problem*/) {}
  virtual void on_bad_access(const BadAccess& /*access*/) {}
  virtual void on_bad_index(const Waiting& /*where*/, std::int64_t /*index*/,
                            std::size_t /*length*/) {}
  // The block has used up its steps.
  virtual void on_endless(const Waiting& /*where*/, bool /*is_polling*/) {}
};

}  // namespace emulator
