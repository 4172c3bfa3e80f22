// Finds races, by comparing each access with the earlier ones that its cells remember. A run of
// lanes is checked with vector code while nothing is in doubt, and else lane by lane.
// This file is hot.
#include <cstring>
#include <unordered_map>
#include <utility>

#include "checks/checks.h"
#include "checks/deferred_reads.h"
#include "checks/race_wording.h"
#include "checks/shadow.h"
#include "machine/gather.h"
#include "machine/site_table.h"

namespace emulator {
namespace {

class RaceCheck : public Ordering {
 public:
  explicit RaceCheck(Casebook& casebook) : casebook_(casebook) {}

  void on_start(Cluster& cluster) override {
    Ordering::on_start(cluster);
    if (std::exchange(has_pending_copies_, false) && cluster.slot == 0) {
      for (const Block& block : cluster.blocks) shadows_.erase(address_of(&block));
      recent_ = {};
    }
  }

  void on_end(Cluster& cluster) override {
    if (deferred_.block() == &cluster.blocks.front()) deferred_.start(nullptr);
  }

  // Other blocks of a cluster, and copies in flight, may write whatever this block does.
  void on_barrier(Block& block, const std::vector<Waiting>& waiting) override {
    if (deferred_.block() != &block) check_deferred_reads();
    deferred_.start(block.cluster.blocks.size() == 1 && !uses_copies_ ? &block : nullptr);
    Ordering::on_barrier(block, waiting);
  }

  void on_access(const Access& access) override {
    if (access.region == nullptr) {
      if (deferred_.defer(access, now(), last_meeting(access.warp))) return;
    } else if (access.region->space == Space::kConstant ||
               access.region->space == Space::kLiteral ||
               (!access.writes() && access.warp.core.has_separate_output())) {
      return;
    }
    check_now(access);
  }

 private:
  EMULATOR_NEVER_INLINE void check_now(const Access& access) {
    if (access.region == nullptr && deferred_.block() != nullptr) check_deferred_reads();
    const Manner manner =
        access.request.manner == Manner::kPlain ? Manner::kPlain : synchronize(access);
    check(access, manner, manner == Manner::kPending ? kNever : now(),
          horizon(access.warp, access.region == nullptr));
  }

  EMULATOR_NEVER_INLINE void check_deferred_reads() {
    deferred_.replay([&](const Access& access, Clock clock, Clock meeting) {
      Horizon then = horizon(access.warp, true);
      then.meeting = std::max(then.barrier, meeting);
      check(access, Manner::kPlain, clock, then);
    });
  }

  void check(const Access& access, Manner manner, Clock clock, const Horizon& horizon) {
    const Request& request = access.request;
    const std::uint32_t number = std::min(sites_.number_of(request.site), Stamp::kMostSites - 1);
    const Visit visit{access,
                      shadow_of(access),
                      horizon,
                      {clock, Stamp::signature(number, manner) + thread_of(access.warp, 0)}};
    if (request.validates_guess) excuse_first_guess(visit);
    for (unsigned run = 0; run < access.shape.run_count; ++run) {
      if (manner != Manner::kAtomic) run = pass_runs(visit, run);
      if (run < access.shape.run_count) examine_run(visit, access.shape.runs[run]);
    }
  }

  void forget_accesses() override {
    deferred_.start(nullptr);
    shadows_.clear();
    recent_ = {};
  }

  // A region's serial number is never the address of a block.
  Shadow& shadow_of(const Access& access) {
    const std::uint64_t key =
        access.region != nullptr ? access.region->serial : address_of(access.owner);
    auto& [recent_key, shadow] = recent_[access.region != nullptr ? key % 7 + 1 : 0];
    if (recent_key != key) {
      recent_key = key;
      shadow = &shadows_
                    .try_emplace(key, access.region != nullptr ? access.region->bytes
                                                               : access.owner->shared.size())
                    .first->second;
    }
    return *shadow;
  }

  // A volatile flag that is set after a fence hands data over as an atomic does.
  Manner synchronize(const Access& access) {
    const Request& request = access.request;
    has_pending_copies_ |= request.manner == Manner::kPending;
    uses_copies_ |= has_pending_copies_;
    if (request.manner != Manner::kVolatile && request.manner != Manner::kAtomic)
      return request.manner;
    if (request.operation != Operation::kStore) acquire(access.warp);
    return access.writes() && publish(access.warp) ? Manner::kAtomic : request.manner;
  }

  EMULATOR_NEVER_INLINE void examine_run(const Visit& visit, const Shape::Run& run) {
    const Access& access = visit.access;
    for (unsigned lane = run.first_lane; lane < run.first_lane + run.lanes; ++lane) {
      const auto examine = [&](std::size_t number, std::size_t first, std::size_t bytes) {
        ShadowPage& page = visit.shadow[number];
        if (access.writes() && ((first | bytes) & ((1U << page.shift) - 1)) != 0)
          page.split((first | bytes) % 2 == 0 ? 1 : 0);
        excused_ = {};
        for (std::size_t cell = first >> page.shift; cell <= (first + bytes - 1) >> page.shift;
             ++cell)
          examine_cell(visit, lane, page, cell, number * kPageBytes + (cell << page.shift));
      };
      for_each_page(access.offset_of(lane), access.shape.bytes, examine);
    }
  }

  void examine_cell(const Visit& visit, unsigned lane, ShadowPage& page, std::size_t cell,
                    std::size_t offset) {
    const Stamp mine{visit.first_lanes.clock, visit.first_lanes.who + lane};
    const bool writes = visit.access.writes();
    const bool is_atomic = mine.manner() == Manner::kAtomic;
    const auto is_hidden = [&](Stamp earlier) {
      return visit.horizon.hides(earlier.clock, earlier.who, mine.thread()) != 0;
    };
    const auto compare = [&](Stamp earlier, bool earlier_writes) {
      if (is_hidden(earlier) || (is_atomic && earlier.manner() == Manner::kAtomic)) return;
      if (earlier.clock == excused_.clock && earlier.who == excused_.who) return;
      if (earlier.clock != kNever && is_ordered(earlier, visit.access.warp, lane, writes)) {
        excused_ = earlier;
      } else {
        consider_race(visit, lane, {offset, std::size_t{1} << page.shift}, earlier, earlier_writes);
      }
    };
    const Stamp oldest = page.oldest_reads.at(cell);
    // A copy that lands was checked when it began.
    if (mine.manner() != Manner::kLanded && mine.manner() != Manner::kDelivered) {
      compare(page.writes.at(cell), true);
      if (writes || page.has_atomics) {
        for (const Stamp read : {oldest, page.latest_reads.at(cell)}) {
          const bool was_atomic = read.manner() == Manner::kAtomic;
          if (writes || was_atomic) compare(read, was_atomic);
        }
      }
    }
    page.has_atomics |= is_atomic;
    if (writes && !is_atomic) page.newest_write = std::max(page.newest_write, mine.clock);
    Stamps& stamps = writes && !is_atomic ? page.writes
                     : is_hidden(oldest)  ? page.oldest_reads
                                          : page.latest_reads;
    stamps.create(page.cells());
    stamps.put(cell, mine);
  }

  // Reading a place first is a known idiom before atomicCAS and its kin, which work from whatever
  // is there.
  void excuse_first_guess(const Visit& visit) {
    for (const unsigned lane : Each{visit.access.shape.lanes}) {
      const std::size_t offset = visit.access.offset_of(lane);
      const ShadowPage& page = visit.shadow[offset / kPageBytes];
      for (const Stamps* reads : {&page.oldest_reads, &page.latest_reads}) {
        const Stamp read = reads->at(offset % kPageBytes >> page.shift);
        if (read.manner() == Manner::kPlain &&
            read.thread() / kWarpSize == visit.access.warp.index &&
            read.clock >=
                std::max({visit.horizon.floor, visit.horizon.turn, visit.horizon.barrier})) {
          casebook_.first_guesses.insert(site_of(read));
        }
      }
    }
  }

  // Stores of the same value do not race. A lane before this one in the request has not stored yet.
  bool stores_same_value(const Visit& visit, unsigned lane, Span cell, Stamp earlier) const {
    const Access& access = visit.access;
    if (access.request.values == nullptr || access.request.manner == Manner::kPending) return false;
    unsigned char mine[16];
    unsigned char theirs[16];
    from_values(access.request, lane, mine);
    const unsigned other = earlier.who - visit.first_lanes.who;
    if (earlier.clock == now() && other < lane && has(access.shape.lanes, other) &&
        access.offset_of(other) == access.offset_of(lane)) {
      from_values(access.request, other, theirs);
    } else {
      std::memcpy(theirs, access.data + access.shape.offset_of(lane), access.shape.bytes);
    }
    const std::size_t within = cell.begin - access.offset_of(lane);
    return std::memcmp(mine + within, theirs + within, cell.bytes) == 0;
  }

  void consider_race(const Visit& visit, unsigned lane, Span cell, Stamp earlier,
                     bool earlier_writes) {
    const Access& access = visit.access;
    const Manner manner = visit.first_lanes.manner();
    const bool has_atomic = earlier.manner() == Manner::kAtomic || manner == Manner::kAtomic;
    const bool is_copy = earlier.manner() == Manner::kPending;
    const std::uint64_t block = is_copy ? access.warp.block.index : block_of(earlier);
    SiteId unless_guess = 0;
    if (earlier_writes != access.writes()) {
      const bool polls = (access.writes() ? earlier.manner() : manner) == Manner::kVolatile;
      // One block may poll what another stores, as a look-back scan does.
      const bool is_flag = earlier.manner() == manner && block != access.warp.block.index;
      if (polls && (has_atomic || is_flag)) return;
      if (has_atomic) unless_guess = access.writes() ? site_of(earlier) : access.request.site;
      if (has_atomic && casebook_.first_guesses.count(unless_guess) != 0) return;
    } else if (!has_atomic && !is_copy && stores_same_value(visit, lane, cell, earlier)) {
      return;
    }
    if (!access.writes() && unless_guess == 0) casebook_.note_bad_value(access.warp, lane);
    const Race race{access,
                    lane,
                    cell.begin,
                    manner,
                    {block, earlier.thread(), site_of(earlier), earlier.manner(), earlier_writes}};
    if (Casebook::Entry* entry = report_race(casebook_, race)) entry->unless_guess = unless_guess;
  }

  SiteId site_of(Stamp stamp) const {
    return static_cast<SiteId>(sites_.entries[stamp.site_number()]);
  }

  Casebook& casebook_;
  SiteTable<std::size_t> sites_;
  std::unordered_map<std::uint64_t, Shadow> shadows_;
  std::array<std::pair<std::uint64_t, Shadow*>, 8> recent_{};
  Stamp excused_{};  // the last that was found to be ordered before this lane's access
  DeferredReads deferred_;
  bool has_pending_copies_ = false, uses_copies_ = false;  // in this cluster; in the launch
};

}  // namespace

std::unique_ptr<Observer> check_races(Casebook& casebook) {
  return std::make_unique<RaceCheck>(casebook);
}

}  // namespace emulator
