#include "../halves.h"

void long_sums(const __half* a, const __half* b, __half* c, int m, int n, int k);

void exercise::check() {
  needs_tensor_cores();
  for (const Shape shape :
       {Shape{32, 32, 32}, {32, 16 * random_size(3, 5), 32}, {16, 16, 4096}, {128, 128, 32}}) {
    describe("m = %zu, n = %zu, k = %zu", shape.m, shape.n, shape.k);
    // Positive inputs, so that the sums grow: to about k / 4.
    const std::vector<__half> a = random_halves(shape.m * shape.k, 0, 1);
    const std::vector<__half> b = random_halves(shape.k * shape.n, 0, 1);
    const Input<__half> device_a("a", a);
    const Input<__half> device_b("b", b);
    const Output<__half> c("c", shape.m * shape.n);
    const Work work = run([&] {
      long_sums(device_a.data(), device_b.data(), c.data(), int(shape.m), int(shape.n),
                int(shape.k));
    });
    // Twice the error of one rounding to 11 bits, for a sum of up to k / 2.
    expect_near("c", widen(c.download()), product(a, b, shape), double(shape.k) / 2048, shape.n);
    expect_tensor_cores(work, double(shape.m * shape.n * shape.k));
    if (shape.m > 100) expect_many_threads(work);
  }
}
