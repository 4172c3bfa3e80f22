#include <algorithm>
#include <cmath>

#include "exercise.h"

void window_attention(const float* q, const float* k, const float* v, float* out, int tokens,
                      int window);

namespace exercise {

constexpr std::size_t width = 16;

static Work check_window(std::size_t tokens, std::size_t window, float largest_query) {
  describe("tokens = %zu, window = %zu, queries up to %g", tokens, window, largest_query);
  const std::vector<float> q = random_floats(tokens * width, -largest_query, largest_query);
  const std::vector<float> k = random_floats(tokens * width);
  const std::vector<float> v = random_floats(tokens * width);
  std::vector<double> expected(q.size());
  for (std::size_t query = 0; query < tokens; ++query) {
    double total = 0;  // a double holds these exponentials as they are
    for (std::size_t key = query + 1 - std::min(window, query + 1); key <= query; ++key) {
      double score = 0;
      for (std::size_t i = 0; i < width; ++i) score += q[query * width + i] * k[key * width + i];
      const double weight = std::exp(score / 4);
      total += weight;
      for (std::size_t i = 0; i < width; ++i)
        expected[query * width + i] += weight * v[key * width + i];
    }
    for (std::size_t i = 0; i < width; ++i) expected[query * width + i] /= total;
  }
  const Input<float> device_q("q", q);
  const Input<float> device_k("k", k);
  const Input<float> device_v("v", v);
  const Output<float> out("out", q.size());
  Work work = run([&] {
    window_attention(device_q.data(), device_k.data(), device_v.data(), out.data(), int(tokens),
                     int(window));
  });
  expect_near("out", out.download(), expected, 5e-4, width);
  return work;
}

void check() {
  check_window(3, 2, 4);
  check_window(0, 2, 4);
  check_window(5, 100, 4);
  check_window(random_size(65, 79), random_size(5, 9), 200);
  constexpr double tokens = 192, window = 48;
  const Work work = check_window(std::size_t(tokens), std::size_t(window), 4);
  const emulator::Counts& counts = work.counts;
  expect_at_most("floats stored per result",
                 double(counts.global_store_bytes) / (sizeof(float) * tokens * width), 1,
                 "Keep the scores and the running sums in local variables.");
  expect_at_most("bytes loaded per pair",
                 double(counts.global_load_bytes) / (tokens * window - window * (window - 1) / 2),
                 16, "Load the query once, and share the keys and values through shared memory.");
  expect_many_threads(work);
}

}  // namespace exercise
