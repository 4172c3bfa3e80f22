#include <algorithm>
#include <cmath>

#include "exercise.h"

void merge_parts(const float* largest, const float* total, const float* partial, float* out,
                 int queries, int parts, int width);

namespace exercise {

// Each part has two keys, and the expected result is the softmax over all of them at once.
static Work check_parts(std::size_t queries, std::size_t parts, std::size_t width, float middle) {
  describe("queries = %zu, parts = %zu, width = %zu, scores near %g", queries, parts, width,
           middle);
  std::vector<float> largest(queries * parts, -INFINITY);
  std::vector<float> total(queries * parts);
  std::vector<float> partial(queries * parts * width);
  std::vector<double> expected(queries * width);
  for (std::size_t query = 0; query < queries; ++query) {
    double all_weights = 0;
    const bool first_is_masked = parts > 1 && query % 2 == 1;
    for (std::size_t part = query * parts + first_is_masked; part < (query + 1) * parts; ++part) {
      const std::vector<float> scores = random_floats(2, middle - 3, middle + 3);
      largest[part] = std::max(scores[0], scores[1]);
      for (const float score : scores) {
        const std::vector<float> value = random_floats(width);
        total[part] += std::exp(score - largest[part]);
        all_weights += std::exp(score - middle);
        for (std::size_t i = 0; i < width; ++i) {
          partial[part * width + i] += std::exp(score - largest[part]) * value[i];
          expected[query * width + i] += std::exp(score - middle) * value[i];
        }
      }
    }
    for (std::size_t i = 0; i < width; ++i) expected[query * width + i] /= all_weights;
  }
  const Input<float> device_largest("largest", largest);
  const Input<float> device_total("total", total);
  const Input<float> device_partial("partial", partial);
  const Output<float> out("out", expected.size());
  Work work = run([&] {
    merge_parts(device_largest.data(), device_total.data(), device_partial.data(), out.data(),
                int(queries), int(parts), int(width));
  });
  expect_near("out", out.download(), expected, 1e-4, width);
  return work;
}

void check() {
  check_parts(1, 1, 3, 0);
  check_parts(1, 2, 3, 0);
  check_parts(0, 2, 3, 0);
  check_parts(random_size(5, 9), random_size(3, 7), random_size(65, 99), 300);
  check_parts(3, random_size(33, 40), 16, -300);
  expect_many_threads(check_parts(64, 4, 32, 0));
}

}  // namespace exercise
