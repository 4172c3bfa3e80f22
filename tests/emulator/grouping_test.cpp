// Random structured programs run twice: a whole warp at once under a mask, as on a GPU, and lane by
// lane, as on the emulator. Grouping the lanes' traces must give the warp's requests.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "counters/trace.h"
#include "dice.h"

namespace {

using namespace emulator;
using Lanes = std::uint32_t;
using Requests = std::multiset<std::pair<std::uint64_t, Lanes>>;  // the statement and its lanes

struct Statement {
  enum Type { kAccess, kIf, kLoop, kContinue, kBreak, kReturn } type;
  std::uint64_t id;
  std::vector<Statement> body, otherwise;
};
using Program = std::vector<Statement>;

Program generate(Dice& dice, int depth, bool in_loop, bool leaves_loops, std::uint64_t& ids) {
  Program program;
  for (std::size_t left = 1 + dice.below(3); left > 0; --left) {
    const std::size_t types = !in_loop ? 3 : leaves_loops ? 6 : 4;
    Statement statement{
        static_cast<Statement::Type>(depth == 0 ? 0 : dice.below(types)), ++ids, {}, {}};
    if (statement.type == Statement::kIf || statement.type == Statement::kLoop) {
      statement.body = generate(dice, depth - 1, in_loop || statement.type == Statement::kLoop,
                                leaves_loops, ids);
    }
    if (statement.type == Statement::kIf && dice.below(2) == 0) {
      statement.otherwise = generate(dice, depth - 1, in_loop, leaves_loops, ids);
    }
    program.push_back(statement);
  }
  return program;
}

// Runs some lanes together. With one lane, it also leaves that lane's trace.
class Machine {
 public:
  Requests requests;
  std::vector<Event> trace;

  void run(const Program& program, Lanes lanes) {
    trace.clear();
    Jumps jumps;
    run(program, lanes, 0, jumps);
    returned_ = 0;
    branch(0, 0);
  }

 private:
  struct Jumps {
    Lanes continued = 0, broken = 0;
  };

  // The lanes for which a condition holds. It depends on the rounds of the loops around it.
  static Lanes where(std::uint64_t id, std::uint64_t rounds, std::size_t odds) {
    Dice dice(id * 1000003 + rounds);
    Lanes lanes = 0;
    for (int lane = 0; lane < 32; ++lane) lanes = lanes << 1 | (dice.below(odds) == 0 ? 1 : 0);
    return lanes;
  }

  SiteId site(std::uint64_t id, int part) {
    return sites_.try_emplace({id, part}, static_cast<SiteId>(sites_.size() + 1)).first->second;
  }
  void branch(std::uint64_t id, int part) { trace.push_back(branch_event(site(id, part))); }

  // Returns the lanes that reach the end.
  Lanes run(const Program& program, Lanes lanes, std::uint64_t rounds, Jumps& jumps) {
    for (const Statement& statement : program) {
      if (lanes == 0) break;
      const Lanes chosen =
          lanes & where(statement.id, rounds, statement.type == Statement::kIf ? 2 : 5);
      if (statement.type == Statement::kAccess) {
        requests.emplace(statement.id, lanes);
        trace.push_back(access_event(site(statement.id, 0), Kind::kGlobalLoad, {statement.id, 4}));
      } else if (statement.type == Statement::kIf) {
        if (chosen != 0) branch(statement.id, 1);
        const Lanes others = lanes & ~chosen;
        lanes = run(statement.body, chosen, rounds, jumps) |
                run(statement.otherwise, others, rounds, jumps);
      } else if (statement.type == Statement::kLoop) {
        lanes = run_loop(statement, lanes, rounds);
      } else {
        Lanes& target = statement.type == Statement::kContinue ? jumps.continued
                        : statement.type == Statement::kBreak  ? jumps.broken
                                                               : returned_;
        target |= chosen;
        lanes &= ~chosen;
      }
      if (lanes != 0) branch(statement.id, 2);
    }
    return lanes;
  }

  Lanes run_loop(const Statement& loop, Lanes lanes, std::uint64_t rounds) {
    const Lanes entered = lanes;
    for (std::uint64_t round = 1; lanes != 0; ++round) {
      branch(loop.id, 1);
      lanes &= round > 4 ? 0 : ~where(loop.id, rounds * 8 + round, 4);
      Jumps jumps;
      lanes = run(loop.body, lanes, rounds * 8 + round, jumps);
      lanes |= jumps.continued;
    }
    return entered & ~returned_;
  }

  std::map<std::pair<std::uint64_t, int>, SiteId> sites_;  // numbered as they first run
  Lanes returned_ = 0;
};

Requests grouped;

void collect(const Request& request) {
  grouped.emplace(request.event & kAddressMask, request.lanes);
}

// Returns the requests on a GPU, and leaves the emulator's in `grouped`.
Requests run_both_ways(unsigned seed, bool leaves_loops) {
  Dice dice(seed);
  std::uint64_t ids = std::uint64_t{seed} * 1000;
  const Program program = generate(dice, 3, false, leaves_loops, ids);
  Machine warp;
  warp.run(program, 0xffffffff);

  Machine thread;
  std::vector<Event> traces[32];
  LaneTrace lanes[32];
  for (unsigned lane = 0; lane < 32; ++lane) {
    thread.run(program, 1U << lane);
    traces[lane] = thread.trace;
    lanes[lane] = {traces[lane].data(), traces[lane].data() + traces[lane].size(), false};
  }
  grouped.clear();
  group_into_requests(lanes, 32, collect);
  return warp.requests;
}

TEST(Grouping, GivesTheWarpsRequestsThroughBranchesLoopsAndJumps) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    for (const bool leaves_loops : {false, true}) {
      const Requests expected = run_both_ways(seed, leaves_loops);
      ASSERT_EQ(grouped, expected) << "seed " << seed;
    }
  }
}

TEST(Cost, SectorsAndWavefrontsOfRandomWordsFollowTheirDefinitions) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    const std::size_t words = std::size_t{2} << dice.below(12);
    Request request{0, static_cast<Lanes>(dice.below(1U << 31) * 2 + 1), {}};
    std::set<std::uint64_t> sectors;
    std::set<std::uint64_t> words_in[32];
    std::size_t deepest = 0;
    for (unsigned lane = 0; lane < 32; ++lane) {
      const std::size_t word = dice.below(words);
      request.addresses[lane] = 4 * word;
      if ((request.lanes >> lane & 1U) == 0) continue;
      sectors.insert(word / 8);
      words_in[word % 32].insert(word);
      deepest = std::max(deepest, words_in[word % 32].size());
    }
    request.event = access_event(1, Kind::kGlobalLoad, {0, 4});
    ASSERT_EQ(cost_of(request).actual, sectors.size()) << "seed " << seed;
    request.event = access_event(1, Kind::kSharedLoad, {0, 4});
    ASSERT_EQ(cost_of(request).actual, deepest) << "seed " << seed;
  }
}

}  // namespace
