#include <algorithm>
#include <cmath>

#include "exercise.h"

void rms_norm(const float* x, const float* gain, float* y, int rows, int columns);

namespace exercise {

static Work check_rows(std::size_t rows, std::size_t columns) {
  describe("rows = %zu, columns = %zu", rows, columns);
  std::vector<float> x = random_floats(rows * columns, -2, 3);
  if (rows > 2) std::fill_n(&x[columns], columns, 0.0f);  // only the 1e-5 saves this row
  const std::vector<float> gain = random_floats(columns, 0.5f, 1.5f);
  std::vector<double> expected(x.size());
  for (std::size_t start = 0; start < x.size(); start += columns) {
    double mean = 0;
    for (std::size_t i = 0; i < columns; ++i) mean += x[start + i] * x[start + i] / double(columns);
    for (std::size_t i = 0; i < columns; ++i)
      expected[start + i] = x[start + i] / std::sqrt(mean + 1e-5) * gain[i];
  }
  const Input<float> device_x("x", x);
  const Input<float> device_gain("gain", gain);
  const Output<float> y("y", x.size());
  Work work = run(
      [&] { rms_norm(device_x.data(), device_gain.data(), y.data(), int(rows), int(columns)); });
  expect_near("y", y.download(), expected, 1e-4, columns);
  return work;
}

void check() {
  check_rows(1, 5);
  check_rows(0, 5);
  check_rows(5, 0);
  check_rows(random_size(5, 7), random_size(33, 63));
  check_rows(3, random_size(1100, 1200));
  const Work work = check_rows(32, 256);
  const emulator::Counts& counts = work.counts;
  expect_at_most("sectors per sector needed",
                 double(counts.global_load_sectors + counts.global_store_sectors) /
                     double(counts.fewest_sectors),
                 1.5, "Let neighbouring threads take neighbouring elements of one row.");
  expect_many_threads(work);
}

}  // namespace exercise
