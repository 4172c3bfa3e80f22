#include "exercise.h"

void simulate_tanks(const int* rain, int days, std::size_t count, int* levels);

void exercise::check() {
  needs_access_checks();
  for (const std::size_t count : std::vector<std::size_t>{3, 0, 256, random_size(1100, 1500)}) {
    const auto days = static_cast<int>(random_size(5, 9));
    describe("count = %zu, days = %d", count, days);
    const std::vector<int> rain = random_ints(days, 0, 500);
    const std::vector<int> levels = random_ints(count, 0, 10000);
    std::vector<int> expected = levels;
    for (int& level : expected) {
      for (const int today : rain) {
        level += today;
        level -= level / 16;
      }
    }

    const Input<int> device_rain("rain", rain);
    const Output<int> device_levels("levels", levels);
    const Work work =
        run([&] { simulate_tanks(device_rain.data(), days, count, device_levels.data()); });
    expect_equal("levels", device_levels.download(), expected);
    if (count > 1000) expect_many_threads(work);
  }
}
