// One core of the computer, and the clusters that it runs for a launch. It runs each to its end,
// unless one waits for another: then it starts more, as many as the card would hold.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "machine/block.h"
#include "machine/shortcut.h"

namespace emulator {

// Where an instruction's last request went, and its shape.
struct AccessMemo {
  std::uint64_t begin = 0, bytes = 0;  // generic addresses that it may touch with no more checks
  Region* region = nullptr;
  std::size_t shared_offset = 0;  // of `begin`
  Shape shape;
};

// Thrown to give up running on several cores.
struct NeedsOneCore {};

class Core {
 public:
  Core(const Grid& launched, DeviceState& state, std::vector<Observer*> watching, bool has_company);

  const Grid& grid;
  Program& program;
  DeviceState& device;
  const std::vector<Observer*> observers;
  bool shows_instructions = false, shows_local_accesses = false;
  Outcome outcome;
  bool is_abandoned = false;
  const bool is_wide = has_wide_vectors();

  std::vector<Row> thread_positions;  // x, y and z for each warp of a block
  PhasedBarrier grid_barrier;
  std::uint64_t exited_threads = 0;

  // What the scheduler looks at, to tell waiting from working.
  std::uint64_t global_changes = 0;
  bool waits_for_global = false;  // a path has yielded after polling global memory

  bool has_touched_global = false;  // in this turn

  // Runs the clusters in [first, end).
  void run(std::uint64_t first, std::uint64_t end);

  // Call it before anything whose result depends on the order of the blocks.
  void require_one_core() const {
    if (has_company_) throw NeedsOneCore();
  }
  // If so, a region that is read is never written, or the launch is undone and runs again.
  bool has_separate_output() const {
    return has_company_ && program.sharing == Program::Sharing::kSeparateOutput;
  }
  void abandon(Error error);

  AccessMemo& memo_for(SiteId site, bool writes) {
    std::unique_ptr<AccessMemo>& memo = memos_[(2 * site + (writes ? 1 : 0)) % memos_.size()];
    if (!memo) memo = std::make_unique<AccessMemo>();
    return *memo;
  }
  Shortcut& shortcut_for(const Instruction& instruction) {
    // An instruction's size is an odd multiple of 8, so neighbours get different entries.
    static_assert(sizeof(Instruction) % 16 == 8 || sizeof(void*) < 8);
    return shortcuts_[address_of(&instruction) / 8 % kShortcuts];
  }
  void forget_memos();  // and the shortcuts
  std::uint64_t next_shape_serial() { return ++shapes_; }

 private:
  static constexpr std::size_t kShortcuts = 512;

  Cluster& start_cluster(std::uint64_t index);
  bool run_cluster(Cluster& cluster);
  void give_turn(Block& block);

  const bool has_company_;
  std::deque<Cluster> clusters_;
  std::vector<Cluster*> spare_clusters_;
  const Block* running_ = nullptr;
  std::array<std::unique_ptr<AccessMemo>, 2048> memos_;
  std::vector<Shortcut> shortcuts_;  // none for checked code
  std::uint64_t shapes_ = 0;
};

}  // namespace emulator
