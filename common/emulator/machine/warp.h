// A warp runs one instruction at a time for all its lanes that are at the same place. Lanes that a
// branch has parted form paths. The path that is furthest back runs, so that the others wait where
// the paths rejoin; a path that polls steps aside, so that every lane makes progress.
#pragma once

#include <deque>
#include <vector>

#include "machine/async_queue.h"
#include "machine/launch.h"
#include "machine/observer.h"
#include "machine/program.h"

namespace emulator {

class Block;
class Core;

// A call in progress. Its registers and its local memory follow those of its caller.
struct Frame {
  const Context* context;
  Frame* caller;
  const Instruction* call;
  std::uint32_t first_row, first_local_row, depth;
  Lanes lanes;  // that have not returned from it

  const Routine& routine() const { return *context->routine; }
};

struct Path {
  enum class State : std::uint8_t {
    kReady,
    kYielding,   // until the warp's next turn
    kAtBarrier,  // this and the next are past the instruction in which they wait
    kInMeeting,
    kAwaitingRest  // of the warp, before an instruction that needs every lane
  };
  Lanes lanes;
  Frame* frame;
  const Instruction* next;
  State state;
  std::uint8_t barrier;
};

class Warp {
 public:
  Warp(Block& owner, unsigned number);

  Block& block;
  Core& core;
  const unsigned index;  // in its block
  const Lanes existing;  // fewer than 32 in the last warp of an odd block
  Lanes live = 0;
  Lanes returned_early = 0;  // left a function by a `return` before its end
  Lanes active = 0;          // those that the current instruction applies to

  // cp.async; bulk copies out of shared memory; wgmma. All are finished when their lanes exit.
  AsyncQueue copies, bulk_copies, matrix_products;
  Row carry{};          // of add.cc and its kin
  Row cluster_phase{};  // of the cluster's barrier, when each lane last arrived

  // For handlers.

  Row* rows(Slot slot) const { return bases_[slot.is_constant] + slot.row; }
  EMULATOR_ALWAYS_INLINE void write(Slot slot, const Row* values, unsigned count) const {
    assign(rows(slot), values, count, active);
  }
  EMULATOR_ALWAYS_INLINE void write_to_all(Slot slot, std::uint64_t value) const {
    fill(rows(slot), static_cast<std::uint32_t>(value), active);
    fill(rows(slot) + 1, static_cast<std::uint32_t>(value >> 32), active);
  }
  SiteId site_of(const Instruction& instruction) const {
    return path_.frame->context->site_of(instruction);
  }
  const Frame& frame() const { return *path_.frame; }
  // Local memory, from its start to the end of the current frame.
  Row* local_rows() { return locals_.data(); }
  std::size_t local_bytes() const {
    return std::size_t{4} * (frame().first_local_row + frame().routine().local_rows);
  }
  EMULATOR_ALWAYS_INLINE Lanes lanes_where(const Instruction& guarded) const {
    const Lanes set = nonzero_lanes(*rows(guarded.predicate));
    return path_.lanes & (guarded.guard == Guard::kIfTrue ? set : ~set);
  }

  void jump(const Instruction& target, Lanes lanes) {
    if (lanes == 0) return;
    if (lanes != path_.lanes || (rejoin_ != nullptr && &target > rejoin_))
      return part(&target, lanes, Path::State::kReady);
    path_.next = &target;
  }
  void jump_back(const Instruction& target, Lanes lanes) {
    if (--fuel_ > 0 && polled_ == 0) return jump(target, lanes);
    jump_back_or_yield(target, lanes);
  }
  // The active lanes enter a function, or leave theirs. False if the stack has overflowed.
  bool call(const Instruction& instruction, const Context& callee);
  void return_from_call();
  void exit(Lanes lanes);

  // The active lanes wait, and go on with the next instruction.
  void wait(Path::State state, unsigned barrier = 0);
  // They let the other warps run, and then try this instruction again.
  void retry(const Instruction& instruction);
  // Takes some of the active lanes out, to run this instruction later.
  void hold_back(const Instruction& instruction, Lanes lanes);
  // Call it when lanes have read something that another thread may change. If a loop reads the same
  // twice running, it yields. `what` sums up the addresses and the values.
  void note_poll(std::uint64_t what, bool is_global);
  // For an .aligned instruction: true if all 32 lanes run it. Otherwise the handler must return,
  // and runs again once the rest have come; if they never do, that is reported under this name.
  bool gather_all_lanes(const Instruction& instruction, const char* name);

  void report(const Instruction& instruction, const Problem& problem);
  // Reports a problem, and ends the launch with this error.
  void fail(const Instruction& instruction, const Problem& problem, Error error);
  // Ends some lanes after a fault. The launch goes on, in case an earlier cause shows up.
  void kill(Lanes lanes, Error error);

  // For the block.

  void start(const Context& entry);
  // Runs until every lane has exited, waits, or has yielded.
  void take_turn();
  std::vector<Path>& parked() { return parked_; }
  const std::vector<Path>& parked() const { return parked_; }
  Row* rows(const Path& path, Slot slot);
  Waiting waiting(const Path& path);
  // Reports lanes that wait for others of their warp in vain, and lets them go on or ends them.
  bool release_stuck_lanes();

 private:
  bool choose_path();
  void enter(Frame& frame);
  template <bool ShowsInstructions>
  EMULATOR_ALWAYS_INLINE void run_path();
  EMULATOR_WIDE void run_path_wide();
  void part(const Instruction* next, Lanes lanes, Path::State state, unsigned barrier = 0);
  void park();
  void jump_back_or_yield(const Instruction& target, Lanes lanes);
  void make_room(const Frame& frame, Lanes lanes);
  void leave(Frame& frame, Lanes lanes);

  Row* bases_[2] = {};                   // by Slot::is_constant
  Path path_{};                          // the running one; `next` is null once it has stopped
  const Instruction* rejoin_ = nullptr;  // where the nearest other path waits for it
  std::vector<Path> parked_;
  int fuel_ = 0;  // jumps back until the turn ends
  std::uint64_t polled_ = 0, polled_before_ = 0;
  bool has_polled_ = false, polls_global_ = false;  // in this turn
  const char* gathering_for_ = "";

  std::vector<Row> registers_, locals_;
  std::deque<Frame> frames_;
  std::vector<Frame*> spare_frames_;
};

// The request of an instruction whose operand 0 is the values, and whose operand 1 the addresses.
EMULATOR_ALWAYS_INLINE Request request_of(const Warp& warp, const Instruction& instruction,
                                          Operation operation, Manner manner, std::uint32_t bytes) {
  Request request;
  request.operation = operation;
  request.manner = manner;
  request.bytes = bytes;
  request.lanes = warp.active;
  request.site = warp.site_of(instruction);
  request.addresses = warp.rows(instruction.operands[1]);
  request.offset = instruction.offset;
  request.values = warp.rows(instruction.operands[0]);
  return request;
}

// Completes the meetings at which all lanes have arrived, or with `by_force` one at which they have
// not. False if there is none. It is in instructions/collectives.cpp.
bool release_meetings(Warp& warp, bool by_force);

}  // namespace emulator
