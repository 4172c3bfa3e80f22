#include "exercise.h"

void keep_positive(const int* values, unsigned count, int* kept, int* kept_count);

void exercise::check() {
  needs_access_checks();
  for (const std::size_t count : std::vector<std::size_t>{0, 1, 33, random_size(130, 250), 256}) {
    describe("count = %zu", count);
    std::vector<int> values = random_ints(count);
    for (std::size_t index = 5; index < count; index += 11) values[index] = 0;
    const std::vector<int> untouched(count, -7);
    std::vector<int> expected = untouched;
    int positives = 0;
    for (const int value : values) {
      if (value > 0) expected[positives++] = value;
    }
    const Input<int> device_values("values", values);
    const Output<int> kept("kept", untouched);
    const Output<int> kept_count("kept_count", 1);
    const Work work = run([&] {
      keep_positive(device_values.data(), static_cast<unsigned>(count), kept.data(),
                    kept_count.data());
    });
    expect_equal("kept", kept.download(), expected);
    expect_equal("kept_count", kept_count.download(), std::vector<int>{positives});
    if (count < 256) continue;
    expect_at_least("active lanes per request", work.active_lanes(), 8,
                    "Let every thread find its own value's place, with a scan.");
    expect_parallel(work, 100,
                    "A thread should not go through all the values before its own. A scan adds "
                    "them up for all threads together, in a few steps.");
    expect_at_most("barriers", static_cast<double>(work.counts.barriers), 64,
                   "The threads should not take their turns one by one. A scan of 256 values needs "
                   "only 8 steps, or 16.");
    // The emulator runs threads in order, which would let an atomic counter keep the order by luck.
    const auto atomics = work.counts.global_atomic_requests + work.counts.shared_atomic_requests;
    expect_at_most("atomic requests", static_cast<double>(atomics), 0,
                   "On a GPU, atomics hand out places in no fixed order. Use a scan.");
  }
}
