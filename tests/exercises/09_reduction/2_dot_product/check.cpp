#include "exercise.h"

void dot_product(const int* a, const int* b, std::size_t count, int* result);

void exercise::check() {
  needs_access_checks();
  for (const std::size_t count : std::vector<std::size_t>{0, 1, 193, random_size(2100, 2300)}) {
    describe("count = %zu", count);
    // Every product is positive, so none can be lost unnoticed.
    const std::vector<int> a = random_ints(count, 1, 100);
    const std::vector<int> b = random_ints(count, 1, 100);
    std::vector<int> expected(1);
    for (std::size_t index = 0; index < count; ++index) expected[0] += a[index] * b[index];
    const Input<int> device_a("a", a);
    const Input<int> device_b("b", b);
    const Output<int> result("result", 1);
    run([&] { dot_product(device_a.data(), device_b.data(), count, result.data()); });
    expect_equal("result", result.download(), expected);
  }
}
