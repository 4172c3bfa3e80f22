// Shares a launch among cores. That is a bet that no block touches what a block on another core
// writes. If it is lost, or anything is wrong, the launch is undone and runs again on one core.
// This file is hot.
#include "machine/launch.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>

#include "machine/core.h"
#include "machine/journal.h"
#include "machine/rehearsal.h"
#include "memory/footprint.h"
#include "platform/text.h"

namespace emulator {
namespace {

using Sharing = Program::Sharing;

constexpr std::uint64_t kFewestThreadsToShare = 4096;

struct ReadsItsOutput {};

// Notes what one core touches. Most kernels never read a region that they write, and for those it
// is enough to know which regions are read.
class Surveyor : public Observer {
 public:
  Surveyor(Journal& journal, const std::atomic<bool>& is_lost, const Grid& grid)
      : journal_(journal),
        is_lost_(is_lost),
        follows_reads_(grid.program->sharing == Sharing::kInPlace),
        is_alone_(grid.cores == 1) {}

  void on_start(Cluster& /*cluster*/) override {
    if (is_lost_) throw NeedsOneCore();
  }

  void on_access(const Access& access) override {
    if (access.region == nullptr) return;
    if (!access.writes() && !follows_reads_) return note(read_, *access.region);
    if (access.writes()) {
      note(written_, *access.region);
      if (includes(read_, *access.region)) throw ReadsItsOutput();
      save(access);
    }
    for (unsigned i = 0; i < access.shape.piece_count && !is_alone_; ++i) {
      const Shape::Piece& piece = access.shape.pieces[i];
      footprint_.add(*access.region, access.at(piece.offset), piece.bytes,
                     access.writes() ? Footprint::Use::kWrite : Footprint::Use::kRead);
    }
  }

  bool needs_every_access(const Region* region, Operation operation) const override {
    return region != nullptr && (operation != Operation::kLoad || follows_reads_);
  }

  bool reads_output_of(const Surveyor& other) const {
    return std::any_of(other.written_.begin(), other.written_.end(),
                       [&](const Region* region) { return includes(read_, *region); });
  }
  bool collides_with(const Surveyor& other) const {
    return footprint_.conflict_with(other.footprint_).has_value();
  }

 private:
  // The journal is shared, and most stores go to the page that the last one went to.
  void save(const Access& access) {
    const std::tuple pages(access.region, access.at(access.shape.lowest) / kPageBytes,
                           (access.at(access.shape.highest) + access.shape.bytes - 1) / kPageBytes);
    if (access.shape.piece_count == 1 && std::exchange(saved_, pages) == pages) return;
    journal_.save(access);
  }

  using Regions = std::vector<const Region*>;  // in order
  static bool includes(const Regions& regions, const Region& region) {
    return std::binary_search(regions.begin(), regions.end(), &region, std::less<>());
  }
  static void note(Regions& regions, const Region& region) {
    const auto place = std::lower_bound(regions.begin(), regions.end(), &region, std::less<>());
    if (place == regions.end() || *place != &region) regions.insert(place, &region);
  }

  Journal& journal_;
  const std::atomic<bool>& is_lost_;
  const bool follows_reads_, is_alone_;
  Regions read_, written_;
  std::tuple<Region*, std::size_t, std::size_t> saved_{};  // and its first and last page
  Footprint footprint_;
};

std::uint64_t clusters_to_run(const Grid& grid) {
  return grid.cluster_count() - grid.idle_clusters;
}

class Attempt {
 public:
  Attempt(const Grid& grid, DeviceState& device, Audience& audience) : grid_(grid) {
    const std::uint64_t count = std::min<std::uint64_t>(grid.cores, clusters_to_run(grid));
    share_ = std::max<std::uint64_t>(1, clusters_to_run(grid) / (64 * count));
    for (std::uint64_t i = 0; i < count; ++i) {
      std::vector<Observer*> observers = audience.observers_for_a_core();
      observers.insert(observers.begin(), &surveyors_.emplace_back(journal_, is_lost_, grid));
      cores_.emplace_back(grid, device, observers, true);
    }
  }

  // If the bet is lost, it leaves memory as it was and lowers the program's `sharing`.
  std::optional<Outcome> run() {
    std::vector<std::thread> threads;
    try {
      for (std::size_t i = 1; i < cores_.size(); ++i)
        threads.emplace_back([this, i] { work(cores_[i]); });
    } catch (const std::system_error&) {  // a limit on threads: those that exist do the work
    }
    work(cores_[0]);
    for (std::thread& thread : threads) thread.join();

    Outcome outcome;
    for (std::size_t i = 0; i < cores_.size() && !is_lost_; ++i) {
      outcome.steps += cores_[i].outcome.steps;
      outcome.busy_clusters = std::max(outcome.busy_clusters, cores_[i].outcome.busy_clusters);
      for (std::size_t j = 0; j < cores_.size(); ++j) {
        if (surveyors_[i].reads_output_of(surveyors_[j])) is_lost_ = reads_its_output_ = true;
        if (i < j && surveyors_[i].collides_with(surveyors_[j])) is_lost_ = true;
      }
    }
    if (!is_lost_) return outcome;
    journal_.undo();
    grid_.program->sharing = reads_its_output_ ? Sharing::kInPlace : Sharing::kNone;
    return std::nullopt;
  }

 private:
  void work(Core& core) {
    is_inside_emulator = true;
    try {
      for (std::uint64_t first = 0; (first = next_.fetch_add(share_)) < clusters_to_run(grid_);)
        core.run(first, std::min(first + share_, clusters_to_run(grid_)));
    } catch (const NeedsOneCore&) {
      is_lost_ = true;
    } catch (const ReadsItsOutput&) {
      is_lost_ = reads_its_output_ = true;
    }
  }

  const Grid& grid_;
  Journal journal_;
  std::deque<Surveyor> surveyors_;
  std::deque<Core> cores_;
  std::uint64_t share_;
  std::atomic<std::uint64_t> next_{0};
  std::atomic<bool> is_lost_{false}, reads_its_output_{false};
};

std::string sizes(Extent size) {
  return (size.y == 1 && size.z == 1 ? "" : "dim3") + coordinates(size, size);
}

}  // namespace

Outcome run(const Grid& grid, DeviceState& device, Audience& audience) {
  // Even one core gains from the bet that inputs stay unchanged, since it need not remember reads.
  const bool is_worth_sharing = clusters_to_run(grid) > 1 && !grid.is_cooperative &&
                                grid.may_restart && (grid.cores > 1 || !grid.checks_only_bounds) &&
                                grid.blocks.count() * grid.threads.count() >= kFewestThreadsToShare;
  while (is_worth_sharing &&
         grid.program->sharing < (grid.cores > 1 ? Sharing::kNone : Sharing::kInPlace)) {
    if (const std::optional<Outcome> outcome = Attempt(grid, device, audience).run())
      return *outcome;
    audience.forget();
  }
  Core core(grid, device, audience.observers_for_a_core(), false);
  core.run(0, clusters_to_run(grid));
  return core.outcome;
}

Outcome rehearse(const Grid& grid, DeviceState device, const std::vector<Observer*>& observers,
                 const std::vector<std::uint64_t>& clusters) {
  Rehearsal rehearsal;
  std::vector<Observer*> all{&rehearsal};
  all.insert(all.end(), observers.begin(), observers.end());
  Core core(grid, device, all, false);
  // Neighbours go together, so that they can wait for each other.
  for (std::size_t first = 0, last = 0; first < clusters.size(); first = ++last) {
    while (last + 1 < clusters.size() && clusters[last + 1] == clusters[last] + 1) ++last;
    core.run(clusters[first], clusters[last] + 1);
  }
  rehearsal.undo();
  return core.outcome;
}

std::string coordinates(Extent position, Extent size) {
  if (size.z != 1) return text("(", position.x, ", ", position.y, ", ", position.z, ")");
  return size.y != 1 ? text("(", position.x, ", ", position.y, ")") : text(position.x);
}

std::string describe(const Grid& grid) {
  return text(grid.program->name(), "<<<", sizes(grid.blocks), ", ", sizes(grid.threads),
              grid.dynamic_shared_bytes != 0 ? text(", ", grid.dynamic_shared_bytes) : "", ">>>");
}

}  // namespace emulator
