#include "../project.h"

namespace exercise {

static Work check_rows(int rows, int width, float mean, double tolerance) {
  describe("rows = %d, width = %d, values near %g", rows, width, mean);
  const Floats x = random_floats(count(rows, width), mean - 1, mean + 1);
  const reference::Norm norm{random_floats(width, 0.5f, 1.5f), random_floats(width)};
  const Input<float> device_x("x", x);
  const Input<float> gain("gain", norm.gain);
  const Input<float> bias("bias", norm.bias);
  const Output<float> y("y", x.size());
  Work work =
      run([&] { layer_norm(device_x.data(), gain.data(), bias.data(), y.data(), rows, width); });
  expect_near("y", y.download(), reference::normalize(x, norm), tolerance, width);
  return work;
}

void check() {
  check_rows(1, 5, 0, 1e-4);
  check_rows(0, 5, 0, 1e-4);
  check_rows(2, 1, 0, 1e-4);
  check_rows(random_int(5, 7), random_int(1030, 1100), 0, 1e-4);
  check_rows(3, random_int(33, 63), 3000, 2e-2);
  const Work work = check_rows(32, 128, 0, 1e-4);
  expect_coalesced(work, 1.5, "Let neighbouring threads take neighbouring elements of one row.");
  expect_many_threads(work);
}

}  // namespace exercise
