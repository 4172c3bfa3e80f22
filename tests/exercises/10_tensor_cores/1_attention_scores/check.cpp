#include "../halves.h"

void attention_scores(const __half* queries, const __half* keys, float scale, float* scores, int m,
                      int n, int k);

void exercise::check() {
  needs_tensor_cores();
  for (const Shape shape :
       {Shape{16, 16, 16}, {48, 32, 64}, {32, 16 * random_size(3, 5), 112}, {128, 256, 16}}) {
    describe("m = %zu, n = %zu, k = %zu", shape.m, shape.n, shape.k);
    const std::vector<__half> queries = random_halves(shape.m * shape.k);
    const std::vector<__half> keys = random_halves(shape.n * shape.k);
    const float scale = random_floats(1, 0.1f, 0.5f)[0];
    std::vector<double> expected = product(queries, keys, shape, true);
    for (double& score : expected) score *= scale;

    const Input<__half> device_queries("queries", queries);
    const Input<__half> device_keys("keys", keys);
    const Output<float> scores("scores", expected.size());
    const Work work = run([&] {
      attention_scores(device_queries.data(), device_keys.data(), scale, scores.data(),
                       int(shape.m), int(shape.n), int(shape.k));
    });
    expect_near("scores", scores.download(), expected, 1e-6 * double(shape.k), shape.n);
    expect_tensor_cores(work, double(shape.m * shape.n * shape.k));
    if (shape.m > 100) expect_many_threads(work);
  }
}
