// This file is hot.
#include "profile/counter.h"

#include <algorithm>
#include <map>
#include <utility>

namespace emulator {
namespace {

constexpr std::size_t kKinds = 8, kSampledSteps = 24;

}  // namespace

Counter::Entry::Entry(std::size_t key) {
  tally.site = static_cast<SiteId>(key / kKinds);
  tally.kind = static_cast<Kind>(key % kKinds);
}

EMULATOR_ALWAYS_INLINE Counter::Entry& Counter::entry_for(SiteId site, Kind kind) {
  Entry& entry = entries_[site * kKinds + static_cast<std::size_t>(kind)];
  ++now_.second;
  if (entry.tally.requests == 0) entry.first_seen = now_;
  return entry;
}

EMULATOR_ALWAYS_INLINE Counter::Shares& Counter::shares_of(const Warp& warp) {
  const Block& block = warp.block;
  const std::size_t index =
      (block.cluster.slot * blocks_in_cluster_ + block.rank) * warps_in_block_ + warp.index;
  return shares_[index];
}

void Counter::on_end(Cluster& cluster) {
  std::uint64_t steps = 0;
  for (const Block& block : cluster.blocks) {
    steps += block.steps;
    for (const Warp& warp : block.warps) {
      Shares& shares = shares_of(warp);
      std::uint64_t most = 0;
      if (!std::exchange(shares.is_even, true)) {
        for (std::uint64_t& of_lane : shares.of_lane)
          most = std::max(most, std::exchange(of_lane, 0));
      }
      busiest_thread_ = std::max(busiest_thread_, std::exchange(shares.of_all, 0) + most);
    }
  }
  ++clusters_;
  all_steps_ += steps;
  if (steps > most_steps_) std::tie(most_steps_, longest_cluster_) = std::tie(steps, cluster.index);
}

void Counter::on_start(Cluster& cluster) {
  blocks_in_cluster_ = cluster.blocks.size();
  warps_in_block_ = cluster.blocks.front().warps.size();
  shares_.resize(
      std::max(shares_.size(), (cluster.slot + 1) * blocks_in_cluster_ * warps_in_block_));
  now_ = {cluster.index, 0};
  if (saw_idle_lanes_) is_sampling_ = false;
}

inline void Counter::note_step(SiteId site, Lanes lanes) {
  if (cluster_of_steps_ != now_.first) steps_.clear();
  cluster_of_steps_ = now_.first;
  saw_idle_lanes_ |= lanes != kAllLanes;
  if (!saw_idle_lanes_ && steps_.size() == 2) {
    steps_[0] = std::exchange(steps_[1], {site, lanes});
    return;
  }
  steps_.push_back({site, lanes});
  is_sampling_ = steps_.size() < kSampledSteps;
}

void Counter::on_access(const Access& access) {
  const Request& request = access.request;
  const Region* region = access.region;
  // Constant memory has a cache of its own, which Nsight Compute does not count with the rest.
  if (!request.is_counted || (region != nullptr && (region->space == Space::kConstant ||
                                                    region->space == Space::kLiteral)))
    return;
  const Shape& shape = access.shape;
  const Kind first_kind = region != nullptr ? Kind::kGlobalLoad : Kind::kSharedLoad;
  Entry& entry = entry_for(request.site, static_cast<Kind>(static_cast<int>(first_kind) +
                                                           static_cast<int>(request.operation)));
  const std::uint64_t address = access.offset + (region != nullptr ? region->begin : 0);
  if (region != nullptr) {
    entry.price = sectors_of(shape, address);
  } else if (const std::uint64_t key = 4 * shape.serial + address % 4; key != entry.priced) {
    entry.priced = key;
    entry.price = wavefronts_of(shape, address, !access.writes());
  }
  const unsigned lanes = count_of(shape.lanes);
  SiteTally& tally = entry.tally;
  tally.requests += access.is_first_part || tally.requests == 0 ? 1 : 0;
  tally.cost += entry.price.actual;
  tally.fewest += entry.price.fewest;
  tally.lanes += lanes;
  tally.bytes += std::uint64_t{lanes} * shape.bytes;

  Shares& shares = shares_of(access.warp);
  if (shape.lanes == kAllLanes) {
    ++shares.of_all;
  } else {
    shares.is_even = false;
    for (const unsigned lane : Each{shape.lanes}) ++shares.of_lane[lane];
  }

  // Among equals the fullest request shows the pattern best.
  if (const unsigned waste = 64 * (entry.price.actual - entry.price.fewest) + lanes;
      waste > entry.worst_waste) {
    entry.worst_waste = waste;
    entry.worst_cluster = now_.first;
    entry.worst = {shape.lanes, shape.bytes, entry.price};
    for (const unsigned lane : Each{shape.lanes})
      entry.worst.addresses[lane] = address + static_cast<std::uint64_t>(shape.offset_of(lane));
  }
  if (is_sampling_ && access.is_first_part) note_step(request.site, request.lanes);
}

void Counter::on_barrier(Block& /*block*/, const std::vector<Waiting>& waiting) {
  ++entry_for(waiting.front().site, Kind::kBarrier).tally.requests;
}

LaunchTally Counter::combine(const Grid& grid, const std::deque<Counter>& counters) {
  std::map<std::pair<SiteId, Kind>, Entry> merged;
  const Counter* sampled = nullptr;
  const auto rank_of = [](const Counter& counter) {
    return std::make_tuple(counter.steps_.empty(), !counter.saw_idle_lanes_,
                           counter.cluster_of_steps_);
  };
  for (const Counter& counter : counters) {
    if (sampled == nullptr || rank_of(counter) < rank_of(*sampled)) sampled = &counter;
    for (const Entry& entry : counter.entries_.entries) {
      const auto [found, is_new] = merged.try_emplace({entry.tally.site, entry.tally.kind}, entry);
      if (is_new) continue;
      Entry& total = found->second;
      for (const auto member : {&SiteTally::requests, &SiteTally::cost, &SiteTally::fewest,
                                &SiteTally::lanes, &SiteTally::bytes})
        total.tally.*member += entry.tally.*member;
      total.first_seen = std::min(total.first_seen, entry.first_seen);
      if (std::tie(entry.worst_waste, total.worst_cluster) >
          std::tie(total.worst_waste, entry.worst_cluster))
        std::tie(total.worst_waste, total.worst_cluster, total.worst) =
            std::tie(entry.worst_waste, entry.worst_cluster, entry.worst);
    }
  }
  std::multimap<Moment, const Entry*> in_order;
  for (const auto& [key, entry] : merged) in_order.emplace(entry.first_seen, &entry);
  LaunchTally launch{grid.program, describe(grid), {}, {}};
  for (const auto& [moment, entry] : in_order) {
    launch.sites.push_back(entry->tally);
    launch.samples.worst.push_back(entry->worst);
  }
  std::uint64_t clusters = 0, all_steps = 0, most_steps = 0;
  for (const Counter& counter : counters) {
    launch.busiest_thread_accesses =
        std::max(launch.busiest_thread_accesses, counter.busiest_thread_);
    clusters += counter.clusters_;
    all_steps += counter.all_steps_;
    if (std::tie(counter.most_steps_, launch.longest_cluster) >
        std::tie(most_steps, counter.longest_cluster_)) {
      most_steps = counter.most_steps_;
      launch.longest_cluster = counter.longest_cluster_;
    }
  }
  if (all_steps != 0) {
    launch.longest_over_mean = static_cast<double>(most_steps) * static_cast<double>(clusters) /
                               static_cast<double>(all_steps);
  }
  if (sampled != nullptr) launch.samples.steps = sampled->steps_;
  return launch;
}

}  // namespace emulator
