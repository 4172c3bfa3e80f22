#include "../pinned.h"

void chunked_differences(const int* values, int* differences, std::size_t count);

namespace {

void expect_overlap(const exercise::Work& work, std::size_t array_bytes) {
  using namespace exercise;
  int uploads = 0;
  int blocking_copies = 0;
  int in_other_streams = 0;
  for (const emulator::Copy& copy : work.copies) {
    if (copy.direction == emulator::Copy::Direction::to_device) ++uploads;
    if (!copy.asynchronous || !copy.pinned || copy.stream == 0) ++blocking_copies;
    if (copy.stream != work.copies[0].stream) ++in_other_streams;
  }
  expect_at_least("uploads", uploads, 4, "Cut the array into four chunks or more.");
  expect_at_least("launches", double(work.launches.size()), 4, "Give each chunk its own launch.");
  expect_at_most("copies that hold up the others", blocking_copies, 0,
                 "Use cudaMemcpyAsync on the pinned arrays, in streams that you have created.");
  expect_at_least("copies outside the first stream", in_other_streams, 1,
                  "One stream does one thing at a time: spread the chunks over several.");
  expect_at_most("bytes moved per byte of the arrays",
                 bytes_transferred(work) / double(array_bytes), 1.1,
                 "Upload only the values that a chunk needs.");
}

}  // namespace

void exercise::check() {
  needs_access_checks();
  for (const std::size_t count : std::vector<std::size_t>{2, 6, 1025, 4 * random_size(400, 600)}) {
    describe("count = %zu", count);
    const PinnedInts values(random_ints(count));
    const PinnedInts differences(random_ints(count - 1, 5000, 6000));  // no difference is so large
    std::vector<int> expected(count - 1);
    for (std::size_t index = 0; index + 1 < count; ++index) {
      expected[index] = values.data()[index + 1] - values.data()[index];
    }

    const Work work =
        run_from_host([&] { chunked_differences(values.data(), differences.data(), count); },
                      values.bytes(), differences.data(), differences.bytes());
    expect_equal("differences", differences.values(), expected);
    if (on_emulator() && count >= 1000) expect_overlap(work, values.bytes() + differences.bytes());
  }
}
