#include "checks/race_wording.h"

#include <utility>

#include "checks/spot.h"
#include "platform/text.h"

namespace emulator {
namespace {

const char* verb(Manner manner, bool writes) {
  if (manner == Manner::kAtomic) return "atomically updates";
  return writes ? "writes" : "reads";
}

bool crosses_blocks(const Race& race) { return race.other.block != race.access.warp.block.index; }

const char* advice_between_blocks(const Race& race, bool is_one_line) {
  if (race.access.region == nullptr)
    return "Blocks of a cluster that use each other's shared memory need cluster.sync() between.";
  if (is_one_line) {
    return "Threads run in no fixed order, and these are in different blocks. If several update "
           "one place, use an atomic such as atomicAdd. If each should have its own place, check "
           "that the index uses blockIdx. If they read their neighbours', write to a second array.";
  }
  return "Blocks run in no fixed order, and no barrier in a block reaches across them. Write to a "
         "second array, split the work into two launches, or use an atomic. A value handed over "
         "through an atomic flag needs __threadfence() first.";
}

const char* advice_for(const Race& race) {
  const Warp& warp = race.access.warp;
  const Program& program = warp.core.program;
  const bool is_same_block = !crosses_blocks(race);
  if (race.manner == Manner::kPending) {
    return "The copy may land at any time. Start it only once every thread has finished with the "
           "memory, as a barrier or an mbarrier tells.";
  }
  if (race.other.manner == Manner::kDelivered)
    return "Each thread that uses what a copy brings must first wait for that copy's mbarrier.";
  if (race.manner == Manner::kVolatile && is_same_block &&
      race.other.thread / kWarpSize == warp.index) {
    return "Since Volta the lanes of a warp need not run in step, and volatile does not make them. "
           "Use shuffles, or put __syncwarp() between the reads and the writes.";
  }
  const bool is_one_line = place_of(program.origin_of(race.other.site)) ==
                           place_of(program.origin_of(race.access.request.site));
  if (!is_same_block) return advice_between_blocks(race, is_one_line);
  if (is_one_line) {
    return "Threads run in no fixed order. If several update one place, use an atomic such as "
           "atomicAdd. If each should have its own place, check the index. If they read their "
           "neighbours', read first, synchronize, then write, or write to a second array.";
  }
  return "Put a __syncthreads() between the two. A loop that reuses the memory needs two: one "
         "after filling it, and one after using it.";
}

void describe_early_use(Draft& draft, const Race& race) {
  draft.headline = text("a thread ", verb(race.manner, race.access.writes()),
                        " memory that an asynchronous copy has not filled yet");
  draft.notes.push_back(
      {"the copy starts here", race.access.warp.core.program.origin_of(race.other.site)});
  draft.advice =
      "Commit the copy and wait for it with __pipeline_wait_prior, or wait for its mbarrier. Other "
      "threads may read it after a __syncthreads() that follows the wait.";
}

void describe_conflict(Draft& draft, const Race& race) {
  const Grid& grid = race.access.warp.core.grid;
  const std::string thread = describe_thread(grid, race.other.thread);
  const std::string party =
      race.other.manner == Manner::kDelivered ? "a copy"
      : race.other.block == race.access.warp.block.index
          ? thread + " of the same block"
          : text("block ", coordinates(grid.blocks.position_of(race.other.block), grid.blocks),
                 ", ", thread);
  const char* other_verb = verb(race.other.manner, race.other.writes);
  draft.headline = text("a thread ", verb(race.manner, race.access.writes()),
                        " memory that another ", other_verb, ", and nothing orders the two");
  draft.notes.push_back(
      {text(party, " ", other_verb, " it here"), grid.program->origin_of(race.other.site)});
  draft.advice = advice_for(race);
}

}  // namespace

Casebook::Entry* report_race(Casebook& casebook, const Race& race) {
  const Spot spot(race.access, race.offset);
  const char* kind = spot.is_shared() ? "shared-race" : "global-race";
  const SiteId site = race.access.request.site;
  Casebook::Entry* entry = casebook.open({race.access.warp, race.lane, site}, kind, Rank::kRace,
                                         spot.memory(), race.other.site);
  if (entry == nullptr) {
    // A barrier would have cured the first instance, but not this one.
    Casebook::Entry* known =
        crosses_blocks(race) ? casebook.find(kind, site, race.other.site) : nullptr;
    if (known != nullptr && !std::exchange(known->crosses_blocks, true)) {
      known->details.emplace_back("threads of different blocks race here too");
      known->advice = advice_for(race);
    }
    return nullptr;
  }
  entry->crosses_blocks = crosses_blocks(race);
  if (race.other.manner == Manner::kPending) {
    describe_early_use(*entry, race);
  } else {
    describe_conflict(*entry, race);
  }
  spot.add_to(*entry);
  return entry;
}

}  // namespace emulator
