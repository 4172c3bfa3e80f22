// Counts the requests that one core makes in a launch, and what they cost.
#pragma once

#include <deque>
#include <tuple>

#include "machine/core.h"
#include "machine/site_table.h"
#include "profile/tally.h"

namespace emulator {

class Counter : public Observer {
 public:
  void on_start(Cluster& cluster) override;
  void on_end(Cluster& cluster) override;
  void on_access(const Access& access) override;
  void on_barrier(Block& block, const std::vector<Waiting>& waiting) override;

  // The same, however the clusters were shared among the cores.
  static LaunchTally combine(const Grid& grid, const std::deque<Counter>& counters);

 private:
  // Orders events as one core would see them.
  using Moment = std::pair<std::uint64_t, std::uint64_t>;  // the cluster, and its requests so far

  struct Entry {
    explicit Entry(std::size_t key);
    SiteTally tally;
    Moment first_seen;
    unsigned worst_waste = 0;
    std::uint64_t worst_cluster = 0;
    std::uint64_t priced = 0;  // the shape whose cost in shared memory is known, and its alignment
    Cost price;
    Sample worst;
  };

  // The requests that each lane of a warp has taken part in.
  struct Shares {
    std::uint64_t of_all = 0, of_lane[kWarpSize] = {};
    bool is_even = true;  // `of_lane` is all zeros
  };

  Shares& shares_of(const Warp& warp);
  Entry& entry_for(SiteId site, Kind kind);
  void note_step(SiteId site, Lanes lanes);

  SiteTable<Entry> entries_;
  std::vector<Shares> shares_;
  std::size_t blocks_in_cluster_ = 0, warps_in_block_ = 0;
  std::uint64_t busiest_thread_ = 0;
  std::uint64_t clusters_ = 0, all_steps_ = 0, most_steps_ = 0, longest_cluster_ = 0;
  Moment now_;
  std::vector<Samples::Step> steps_;
  std::uint64_t cluster_of_steps_ = 0;
  bool saw_idle_lanes_ = false, is_sampling_ = true;
};

}  // namespace emulator
