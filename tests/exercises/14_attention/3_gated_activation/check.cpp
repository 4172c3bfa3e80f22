#include <cmath>

#include "exercise.h"

void gated_activation(const float* gate, const float* up, const float* bias, float* out, int rows,
                      int columns);

namespace exercise {

static Work check_shape(std::size_t rows, std::size_t columns) {
  describe("rows = %zu, columns = %zu", rows, columns);
  const std::vector<float> gate = random_floats(rows * columns, -4, 4);
  const std::vector<float> up = random_floats(rows * columns);
  const std::vector<float> bias = random_floats(columns);
  std::vector<double> expected(gate.size());
  for (std::size_t i = 0; i < gate.size(); ++i) {
    const double z = gate[i] + bias[i % columns];
    expected[i] = z / (1 + std::exp(-z)) * up[i];
  }
  const Input<float> device_gate("gate", gate);
  const Input<float> device_up("up", up);
  const Input<float> device_bias("bias", bias);
  const Output<float> out("out", gate.size());
  Work work = run([&] {
    gated_activation(device_gate.data(), device_up.data(), device_bias.data(), out.data(),
                     int(rows), int(columns));
  });
  expect_near("out", out.download(), expected, 2e-5, columns);
  return work;
}

void check() {
  check_shape(1, 1);
  check_shape(0, 3);
  check_shape(random_size(5, 9), random_size(65, 99));
  const Work work = check_shape(16, 256);
  expect_at_most("bytes moved per byte needed", work.bytes_moved() / (16 * 256 * 4 * sizeof(float)),
                 1.25, "Use one kernel, and keep the values between the steps in local variables.");
  expect_many_threads(work);
}

}  // namespace exercise
