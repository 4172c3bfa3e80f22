#include "exercise.h"

void move_points(const float* points, float* moved, std::size_t count, float dx, float dy,
                 float dz);

void exercise::check() {
  for (const std::size_t count :
       std::vector<std::size_t>{0, 1, 87, random_size(1500, 2000), 40'003}) {
    describe("count = %zu", count);
    const std::vector<float> values = random_floats(3 * count);
    const std::vector<float> shift = random_floats(3, -100, 100);
    std::vector<double> expected(values.begin(), values.end());
    for (std::size_t index = 0; index < expected.size(); ++index)
      expected[index] += shift[index % 3];
    const Input<float> points("points", values);
    const Output<float> moved("moved", values.size());
    const Work work =
        run([&] { move_points(points.data(), moved.data(), count, shift[0], shift[1], shift[2]); });
    expect_near("moved", moved.download(), expected, 1e-5);
    if (count < 1000) continue;

    // Not sectors per request: float4 answers need more of those, and one lone thread needs fewer.
    const double filled = static_cast<double>(values.size()) / 8;
    expect_at_most("sectors loaded for each sector of points",
                   static_cast<double>(work.counts.global_load_sectors) / filled, 1.2,
                   "Make neighbouring threads read neighbouring floats, in one and the same load. "
                   "A load in each branch of an `if` is a request of its own.");
    expect_at_most("sectors stored for each sector of points",
                   static_cast<double>(work.counts.global_store_sectors) / filled, 1.2,
                   "Make neighbouring threads write neighbouring floats, in one and the same "
                   "store. A store in each branch of an `if` is a request of its own.");
    expect_parallel(work, count / 10);
    if (count > 40'000) expect_many_blocks(work);
  }
}
