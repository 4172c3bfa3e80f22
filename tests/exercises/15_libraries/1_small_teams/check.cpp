#include <algorithm>

#include "exercise.h"

void gaps_to_best(const int* scores, std::size_t teams, int* gaps);

void exercise::check() {
  for (const std::size_t teams :
       std::vector<std::size_t>{1, 0, 5, 32, 33, random_size(900, 1100)}) {
    describe("teams = %zu", teams);
    const std::vector<int> scores = random_ints(8 * teams, -1000, 100);
    std::vector<int> expected(scores.size());
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const int* team = &scores[i / 8 * 8];
      expected[i] = *std::max_element(team, team + 8) - scores[i];
    }

    const Input<int> device_scores("scores", scores);
    const Output<int> gaps("gaps", scores.size());
    const Work work = run([&] { gaps_to_best(device_scores.data(), teams, gaps.data()); });
    expect_equal("gaps", gaps.download(), expected, 8);
    if (teams < 900) continue;
    expect_at_most("loads of each score",
                   static_cast<double>(work.counts.global_load_bytes) / (32.0 * teams), 1.1,
                   "Let each thread load its own score, and get the best one from its group.");
    expect_at_most("stores to shared memory",
                   static_cast<double>(work.counts.shared_store_requests), 0,
                   "A tile's threads can exchange values in registers, with cg::reduce.");
    expect_many_threads(work);
  }
}
