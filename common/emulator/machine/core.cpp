#include "machine/core.h"

#include <algorithm>
#include <utility>

namespace emulator {

Core::Core(const Grid& launched, DeviceState& state, std::vector<Observer*> watching,
           bool has_company)
    : grid(launched),
      program(*launched.program),
      device(state),
      observers(std::move(watching)),
      has_company_(has_company),
      shortcuts_(program.is_optimized() ? kShortcuts : 0) {
  const auto threads = static_cast<unsigned>(grid.threads.count());
  thread_positions.resize(std::size_t{3} * ((threads + kWarpSize - 1) / kWarpSize));
  for (unsigned thread = 0; thread < threads; ++thread) {
    const Extent position = grid.threads.position_of(thread);
    for (unsigned axis = 0; axis < 3; ++axis)
      thread_positions[thread / kWarpSize * 3 + axis].words[thread % kWarpSize] = position[axis];
  }
}

void Core::abandon(Error error) {
  require_one_core();
  if (outcome.error == Error::kNone) outcome.error = error;
  is_abandoned = true;
}

void Core::forget_memos() {
  for (const std::unique_ptr<AccessMemo>& memo : memos_) {
    if (memo) memo->bytes = 0;
  }
  for (Shortcut& shortcut : shortcuts_) shortcut.instruction = nullptr;
}

Cluster& Core::start_cluster(std::uint64_t index) {
  const Extent& size = grid.cluster;
  if (spare_clusters_.empty()) {
    Cluster& added = clusters_.emplace_back();
    added.slot = clusters_.size() - 1;
    for (unsigned rank = 0; rank < size.count(); ++rank)
      added.blocks.emplace_back(*this, added, rank);
    spare_clusters_.push_back(&added);
  }
  Cluster& cluster = *spare_clusters_.back();
  spare_clusters_.pop_back();
  cluster.index = index;
  cluster.barrier = {};
  const Extent clusters{grid.blocks.x / size.x, grid.blocks.y / size.y, grid.blocks.z / size.z};
  const Extent corner = clusters.position_of(index);
  for (Block& block : cluster.blocks) {
    const Extent within = size.position_of(block.rank);
    block.start(
        {corner.x * size.x + within.x, corner.y * size.y + within.y, corner.z * size.z + within.z});
  }
  running_ = nullptr;
  for (Observer* observer : observers) observer->on_start(cluster);
  return cluster;
}

void Core::give_turn(Block& block) {
  if (std::exchange(running_, &block) != &block) {
    for (Observer* observer : observers) observer->on_turn(block);
  }
  constexpr std::uint64_t kStepsBetweenNews = 1 << 22;
  const std::uint64_t before = outcome.steps / kStepsBetweenNews;
  const bool can_go_on = block.take_turn();
  if (std::exchange(has_touched_global, false))
    outcome.busy_clusters = std::max(outcome.busy_clusters, block.cluster.index + 1);
  if (outcome.steps / kStepsBetweenNews != before && grid.show_progress)
    grid.show_progress(block.cluster.index);
  if (!is_abandoned && (!can_go_on || block.steps > grid.step_limit)) block.report_endless_loop();
}

// False if it stops because it seems to wait for another cluster.
bool Core::run_cluster(Cluster& cluster) {
  constexpr int kPatience = 6;
  for (int idle_turns = 0; cluster.live_threads() != 0 && !is_abandoned;) {
    const std::uint64_t changes = global_changes;
    waits_for_global = false;
    for (Block& block : cluster.blocks) {
      if (block.live_threads != 0 && !is_abandoned) give_turn(block);
    }
    idle_turns = global_changes != changes ? 0 : idle_turns + (waits_for_global ? 1 : 0);
    if (idle_turns == kPatience && cluster.live_threads() != 0) return false;
  }
  for (Observer* observer : observers) observer->on_end(cluster);
  spare_clusters_.push_back(&cluster);
  ++global_changes;
  return true;
}

void Core::run(std::uint64_t first, std::uint64_t end) {
  const std::uint64_t room =
      std::max<std::uint64_t>(1, grid.resident_blocks / grid.cluster.count());
  constexpr std::uint64_t kMostIdleSteps = 300000000;
  std::vector<Cluster*> waiting;
  for (std::uint64_t idle_steps = 0; !is_abandoned && (first < end || !waiting.empty());) {
    const std::uint64_t changes = global_changes;
    const std::uint64_t steps = outcome.steps;
    waiting.erase(std::remove_if(waiting.begin(), waiting.end(),
                                 [&](Cluster* cluster) { return run_cluster(*cluster); }),
                  waiting.end());
    // Doubling keeps the polling in proportion when the first block waits for the last.
    for (std::size_t more = waiting.size() + 1; more > 0; --more) {
      if (first == end || waiting.size() == room || is_abandoned) break;
      Cluster& cluster = start_cluster(first++);
      if (run_cluster(cluster)) continue;
      require_one_core();
      waiting.push_back(&cluster);
    }
    // Polling costs several times as much as other steps, and is surely in vain if nothing changes.
    idle_steps = global_changes != changes ? 0 : idle_steps + 8 * (outcome.steps - steps);
    if (idle_steps <= std::min(grid.step_limit, kMostIdleSteps) || waiting.empty()) continue;
    for (Block& block : waiting.front()->blocks) {
      if (!is_abandoned) block.report_endless_loop();
    }
  }
}

}  // namespace emulator
