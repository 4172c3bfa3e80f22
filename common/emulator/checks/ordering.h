// Knows which earlier accesses are ordered before what a warp does now. Two accesses are ordered if
// they are by one thread, or if one of these lies between them: a barrier that both threads pass, a
// meeting of their lanes, an mbarrier, or a fence and then an atomic on each side.
#pragma once

#include <array>
#include <map>
#include <memory>

#include "machine/core.h"

namespace emulator {

// It ticks at every event that can order two accesses. It is signed for the sake of vector code.
using Clock = std::int32_t;
constexpr Clock kNever = INT32_MAX;

struct Stamp {
  Clock clock;        // 0 for no access
  std::uint32_t who;  // from the top: a number for the site, the manner (3 bits), the thread (10)

  static constexpr std::uint32_t kMostSites = 1U << 19;
  static std::uint32_t signature(std::uint32_t site_number, Manner manner) {
    return site_number << 13 | static_cast<std::uint32_t>(manner) << 10;
  }
  unsigned thread() const { return who % kMaxThreads; }
  Manner manner() const { return static_cast<Manner>(who >> 10 & 7); }
  std::uint32_t site_number() const { return who >> 13; }
};

// The common cases, as four numbers that vector code can compare a stamp with.
struct Horizon {
  Clock floor;    // all before this is ordered, or was another block's shared memory
  Clock turn;     // all since this was done by the running block
  Clock barrier;  // its latest barrier
  Clock meeting;  // when all lanes of the warp last met, if that was later

  // 1 or 0. It has no branches, so that loops over it can be vectorized.
  EMULATOR_ALWAYS_INLINE unsigned hides(Clock clock, std::uint32_t who,
                                        std::uint32_t thread) const {
    const auto distance = static_cast<std::int32_t>((who ^ thread) % kMaxThreads);
    const Clock of_warp = distance < static_cast<std::int32_t>(kWarpSize) ? meeting : barrier;
    const Clock known = distance == 0 ? kNever : of_warp;
    return unsigned{clock < floor} | (unsigned{clock >= turn} & unsigned{clock < known});
  }
};

class Ordering : public Observer {
 public:
  void on_start(Cluster& cluster) override;
  void on_turn(Block& block) override;
  void on_barrier(Block& block, const std::vector<Waiting>& waiting) override;
  void on_grid_barrier() override;
  void on_meeting(const Meeting& meeting) override;
  void on_fence(Warp& warp) override;
  void on_signal(Cluster& cluster, Warp* warp, const void* object) override;
  void on_wait(Warp& warp, const void* object) override;

 protected:
  Clock now() const { return clock_; }
  Horizon horizon(const Warp& warp, bool is_shared) const {
    const ClusterOrder& cluster = clusters_[warp.block.cluster.slot];
    const bool is_alone = is_shared && cluster.barriers.size() == 1;
    return {is_shared ? std::max(cluster.start, grid_barrier_) : grid_barrier_,
            is_alone ? 0 : turns_.back().start, cluster.barriers[warp.block.rank],
            std::max(cluster.barriers[warp.block.rank], last_meeting(warp))};
  }
  Clock last_meeting(const Warp& warp) const {
    return clusters_[warp.block.cluster.slot].warps[number_of(warp)].meeting;
  }
  // For a stamp that the horizon does not hide.
  bool is_ordered(Stamp earlier, const Warp& warp, unsigned lane, bool writes) const;
  std::uint64_t block_of(Stamp stamp) const { return turn_at(stamp.clock).block; }

  // An atomic or volatile read learns what others have published. A write publishes what came
  // before the last fence; it returns whether there was one.
  void acquire(const Warp& warp);
  bool publish(const Warp& warp);

  // Before the clock overflows, it starts again with no memory of earlier accesses.
  virtual void forget_accesses() = 0;

 private:
  // What is ordered before a warp's next step.
  struct Knowledge {
    std::vector<Clock> of_warp;  // of the cluster, and last of the copy engine; empty if all are 0
    Clock fence = 0, acquired = 0;
    void merge(const Knowledge& other);
  };
  struct WarpOrder {
    Knowledge knows;
    Clock meeting = 0;
    std::vector<std::array<Clock, kWarpSize>> pairs;  // when each two lanes last met; often empty
  };
  struct ClusterOrder {
    Clock start = 0;
    std::size_t serial = 0;
    std::vector<Clock> barriers;  // by rank
    std::vector<WarpOrder> warps;
    std::map<const void*, Knowledge> signals;
    bool has_knowledge = false;
  };
  struct Turn {
    Clock start;
    unsigned rank;
    std::size_t cluster_serial;
    std::uint64_t block;
  };

  std::size_t number_of(const Warp& warp) const {
    return warp.block.rank * warps_per_block_ + warp.index;
  }
  WarpOrder& order_of(const Warp& warp) {
    return clusters_[warp.block.cluster.slot].warps[number_of(warp)];
  }
  Knowledge& knowledge_to_change(const Warp& warp);
  const Turn& turn_at(Clock clock) const;
  Clock tick();

  Clock clock_ = 1, grid_barrier_ = 1;
  std::size_t warps_per_block_ = 0;
  std::vector<ClusterOrder> clusters_;  // by slot
  std::vector<Turn> turns_;
  std::vector<Clock> published_;  // by serial: the fence that an atomic has made known
};

}  // namespace emulator
