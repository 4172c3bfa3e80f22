// One stream of random numbers for the whole check, so that no two inputs look alike.
#include "exercise.h"
#include "verdict.h"
#include "workbook/random.h"

namespace exercise {
namespace {

workbook::Random& stream() {
  static workbook::Random random(seed());
  return random;
}

}  // namespace

std::size_t random_size(std::size_t low, std::size_t high) {
  return low + static_cast<std::size_t>(random_ints(1, 0, static_cast<int>(high - low))[0]);
}

std::vector<int> random_ints(std::size_t count, int low, int high) {
  return stream().ints(count, low, high);
}

std::vector<float> random_floats(std::size_t count, float low, float high) {
  return stream().floats(count, low, high);
}

std::vector<double> random_doubles(std::size_t count, double low, double high) {
  return stream().doubles(count, low, high);
}

}  // namespace exercise
