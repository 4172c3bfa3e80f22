#include "machine/block.h"

#include <algorithm>

#include "machine/core.h"
#include "platform/text.h"

namespace emulator {

using State = Path::State;

Block::Block(Core& owner, Cluster& group, unsigned number)
    : core(owner), cluster(group), rank(number) {
  const Grid& grid = core.grid;
  shared.resize(core.program.shared_variables()[0].offset + grid.dynamic_shared_bytes);
  for (unsigned warp = 0; warp * kWarpSize < grid.threads.count(); ++warp)
    warps.emplace_back(*this, warp);
}

void Block::start(Extent where) {
  const Grid& grid = core.grid;
  position = where;
  index = (std::uint64_t{where.z} * grid.blocks.y + where.y) * grid.blocks.x + where.x;
  if (!shared.empty()) poison({address_of(shared.data()), shared.size()});
  std::fill(std::begin(barriers), std::end(barriers), Barrier{});
  mbarriers.clear();
  live_threads = static_cast<unsigned>(grid.threads.count());
  steps = 0;
  const Context& entry = core.program.entry();
  for (Warp& warp : warps) warp.start(entry);
}

void Block::release_if_complete(unsigned number) {
  Barrier& barrier = barriers[number];
  const bool is_for_all = barrier.expected == 0;
  if (barrier.arrived == 0 || barrier.arrived < (is_for_all ? live_threads : barrier.expected))
    return;
  barrier = {0, 0, 0, barrier.arrived, barrier.votes};
  waiting_.clear();
  for (Warp& warp : warps) {
    for (Path& path : warp.parked()) {
      if (path.state != State::kAtBarrier || path.barrier != number) continue;
      waiting_.push_back(warp.waiting(path));
      path.state = State::kReady;
    }
  }
  for (Observer* observer : core.observers) {
    if (is_for_all) {
      observer->on_barrier(*this, waiting_);
    } else {
      for (const Waiting& waiting : waiting_) observer->on_wait(*waiting.warp, &barrier);
    }
  }
}

bool Block::take_turn() {
  for (Warp& warp : warps) {
    if (warp.live != 0) warp.take_turn();
  }
  if (live_threads == 0 || core.is_abandoned) return true;
  for (unsigned number = 0; number < std::size(barriers); ++number) {
    if (barriers[number].arrived != 0) release_if_complete(number);
  }
  for (const Warp& warp : warps) {
    for (const Path& path : warp.parked()) {
      if (path.state == State::kReady || path.state == State::kYielding) return true;
    }
  }
  for (Warp& warp : warps) {
    if (warp.release_stuck_lanes()) return true;
  }
  return false;
}

// The path to blame is one that still runs, or else any that waits.
void Block::report_endless_loop() {
  core.require_one_core();
  Warp* blamed_warp = nullptr;
  const Path* blamed = nullptr;
  for (Warp& warp : warps) {
    for (const Path& path : warp.parked()) {
      const auto runs = [](const Path& each) { return each.state <= State::kYielding; };
      if (blamed != nullptr && (runs(*blamed) || !runs(path))) continue;
      blamed = &path;
      blamed_warp = &warp;
    }
  }
  if (blamed == nullptr) return;
  for (Observer* observer : core.observers) {
    if (blamed->state != State::kAtBarrier) {
      observer->on_endless(blamed_warp->waiting(*blamed), blamed->state == State::kYielding);
      continue;
    }
    const Barrier& barrier = barriers[blamed->barrier];
    observer->on_problem(blamed_warp->waiting(*blamed),
                         {"divergent-barrier",
                          text("barrier ", blamed->barrier, " waits for ",
                               barrier.expected != 0 ? barrier.expected : live_threads,
                               " threads, but only ", barrier.arrived, " ever reach it"),
                          "The others wait elsewhere or have exited, so a GPU would hang. Check "
                          "the barrier's number and its count of threads."});
  }
  core.abandon(Error::kTimeout);
}

std::uint64_t Cluster::live_threads() const {
  std::uint64_t threads = 0;
  for (const Block& block : blocks) threads += block.live_threads;
  return threads;
}

}  // namespace emulator
