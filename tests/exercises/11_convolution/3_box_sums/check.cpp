#include <algorithm>

#include "shared_out.h"

void box_sums(const int* image, int height, int width, int* scratch, int* sums);

void exercise::check() {
  const int shapes[][2] = {
      {9, 20}, {3, 0}, {1, 1}, {33, 5}, {static_cast<int>(random_size(60, 64)), 95}};
  for (const auto& shape : shapes) {
    const int height = shape[0], width = shape[1];
    describe("height = %d, width = %d", height, width);
    const std::vector<int> image = random_ints(height * width, 0, 255);
    std::vector<int> expected(image.size());
    for (int pixel = 0; pixel < height * width; ++pixel) {
      const int row = pixel / width, column = pixel % width;
      for (int y = std::max(row - 7, 0); y < std::min(row + 8, height); ++y) {
        for (int x = std::max(column - 7, 0); x < std::min(column + 8, width); ++x) {
          expected[pixel] += image[y * width + x];
        }
      }
    }
    const Input<int> device_image("image", image);
    const Output<int> scratch("scratch", image.size());
    const Output<int> sums("sums", image.size());
    const Work work =
        run([&] { box_sums(device_image.data(), height, width, scratch.data(), sums.data()); });
    expect_equal("sums", sums.download(), expected, width);
    if (height < 60) continue;
    const auto loads = work.counts.global_load_requests + work.counts.shared_load_requests;
    expect_at_most("load requests per 32 pixels",
                   32 * static_cast<double>(loads) / (height * width), 60,
                   "Sum across first, and then down.");
    expect_at_least("active lanes per request", work.active_lanes(), 8,
                    "Give every thread pixels of its own.");
    expect_many_threads(work, 36);
  }
}
