#include <cmath>
#include <map>

#include "exercise.h"

void roll_dice(unsigned long long seed, std::size_t players, int rounds, int* rolls);

namespace {

using namespace exercise;

// Two players roll alike in this many rounds about once in 10^18 games.
constexpr int rounds = 24;

std::vector<int> play(unsigned long long seed, std::size_t players) {
  const Output<int> rolls("rolls", players * rounds);
  const Work work = run([&] { roll_dice(seed, players, rounds, rolls.data()); });
  if (players >= 100) expect_many_threads(work);
  return rolls.download();
}

// Chance gives one in six, and strays by six standard deviations once in 500 million.
void expect_a_sixth(double count, double among, const std::string& what) {
  if (std::abs(count - among / 6) <= 6 * std::sqrt(among * 5 / 36)) return;
  fail("wrong-result", std::to_string(std::lround(100 * count / among)) + "% of the rolls " + what +
                           ", where chance gives about 17%.");
}

double count_equal(const std::vector<int>& first, const std::vector<int>& second,
                   std::size_t later) {
  double equal = 0;
  for (std::size_t i = 0; i + later < first.size(); ++i)
    equal += first[i] == second[i + later] ? 1 : 0;
  return equal;
}

}  // namespace

void exercise::check() {
  const std::size_t players = random_size(400, 500);
  const unsigned long long seed = random_size(1, 1'000'000);
  describe("seed = %llu, players = %zu, rounds = %d", seed, players, rounds);
  play(seed, 0);
  const std::vector<int> rolls = play(seed, players);
  const auto all = static_cast<double>(rolls.size());

  double faces[6] = {};
  for (std::size_t at = 0; at < rolls.size(); ++at) {
    if (rolls[at] < 1 || rolls[at] > 6) {
      fail("wrong-result",
           "rolls[" + std::to_string(at) + "] is " + std::to_string(rolls[at]) + ".");
    }
    ++faces[rolls[at] - 1];
  }
  expect_a_sixth(count_equal(rolls, rolls, players), all - players, "repeat the player's last one");
  expect_a_sixth(count_equal(rolls, rolls, players - 1), all - players,
                 "repeat the next player's last one");

  std::map<std::vector<int>, std::size_t> histories;
  for (std::size_t player = 0; player < players; ++player) {
    std::vector<int> history;
    for (std::size_t at = player; at < rolls.size(); at += players) history.push_back(rolls[at]);
    const std::size_t first = histories.emplace(history, player).first->second;
    if (first != player) {
      fail("wrong-result", "Players " + std::to_string(first) + " and " + std::to_string(player) +
                               " rolled alike in every round.");
    }
  }
  for (int face = 0; face < 6; ++face)
    expect_a_sixth(faces[face], all, "show " + std::to_string(face + 1));
  expect_a_sixth(count_equal(rolls, play(seed + 1, players), 0), all,
                 "stay the same with another seed");
  expect_equal("the second game's rolls", play(seed, players), rolls, players);
}
