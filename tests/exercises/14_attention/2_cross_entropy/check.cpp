#include <cmath>

#include "exercise.h"

void cross_entropy(const float* logits, const int* labels, float* losses, int rows, int classes);

namespace exercise {

static Work check_rows(std::size_t rows, std::size_t classes, float middle) {
  describe("rows = %zu, classes = %zu, logits near %g", rows, classes, middle);
  const std::vector<float> logits = random_floats(rows * classes, middle - 5, middle + 5);
  const std::vector<int> labels = random_ints(rows, 0, int(classes) - 1);
  std::vector<double> expected(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const float* first = &logits[row * classes];
    double total = 0;
    for (std::size_t i = 0; i < classes; ++i)
      total += std::exp(double{first[i]} - first[labels[row]]);
    expected[row] = std::log(total);
  }
  const Input<float> device_logits("logits", logits);
  const Input<int> device_labels("labels", labels);
  const Output<float> losses("losses", rows);
  Work work = run([&] {
    cross_entropy(device_logits.data(), device_labels.data(), losses.data(), int(rows),
                  int(classes));
  });
  expect_near("losses", losses.download(), expected, 1e-3);
  return work;
}

void check() {
  check_rows(3, 64, 0);
  check_rows(0, 3, 0);
  check_rows(2, 1, 0);
  check_rows(random_size(5, 9), random_size(3, 20), 0);
  check_rows(4, random_size(300, 400), 200);
  expect_many_threads(check_rows(4, random_size(300, 400), -200), 8);
}

}  // namespace exercise
