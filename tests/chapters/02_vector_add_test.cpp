#include <cstdlib>

#include "demos.h"
#include "ladder.h"
#include "support/huge_array.h"
#include "support/kernel_test.h"
#include "workbook/errors.h"
#include "workbook/launch.h"

using namespace vector_add;
using namespace workbook;

class VectorAdd : public RungTest<Add> {
 protected:
  // The offsets move each array off its 16-byte boundary by that many floats.
  void expect_right(std::size_t count, std::size_t offset_a = 0, std::size_t offset_b = 0,
                    std::size_t offset_c = 0) {
    if (rung().launch == add_one_block) count = std::min(count, max_block_size);
    const std::vector<float> a = random.floats(count);
    const std::vector<float> b = random.floats(count);
    std::vector<float> expected(count);
    add_on_cpu(a.data(), b.data(), expected.data(), count);

    GuardedBuffer<float> device_a(a, offset_a);
    GuardedBuffer<float> device_b(b, offset_b);
    GuardedBuffer<float> device_c(count, offset_c);
    rung().launch(device_a.data(), device_b.data(), device_c.data(), count);
    EXPECT_TRUE(passes(device_c.holds(expected))) << "size " << count;
    EXPECT_TRUE(passes(device_a.holds(a))) << "the kernel changed a";
    EXPECT_TRUE(passes(device_b.holds(b))) << "the kernel changed b";
  }
};

TEST_P(VectorAdd, MatchesTheCpu) {
  for (const std::size_t count : awkward_sizes(256)) expect_right(count);
  for (const std::size_t count : {2, 3, 4, 4095, 4096, 4097, 4102}) expect_right(count);
}

TEST_P(VectorAdd, MatchesTheCpuWithMoreElementsThanTheDeviceHasThreads) {
  expect_right(std::size_t{2} * 2048 * multiprocessor_count() + 3);
}

TEST_P(VectorAdd, MatchesTheCpuAtAnyAlignment) {
  expect_right(301, 1, 0, 0);
  expect_right(301, 0, 2, 0);
  expect_right(301, 0, 0, 3);
}

// Threads that overlap still give the right sums, so only the counts can tell.
TEST_P(VectorAdd, WritesEachElementOnce) {
  SKIP_IF(why_no_counts());
  const LaunchWatcher watcher;
  expect_right(1001);
  EXPECT_EQ(watcher.counts().global_store_bytes, 1001 * sizeof(float));
}

TEST_EACH_RUNG(VectorAdd, ladder());

using VectorAddChapter = KernelTest;

TEST(VectorAddReference, AddsElementByElement) {
  const std::vector<float> a{1, 2, 3};
  const std::vector<float> b{10, 20, 30};
  std::vector<float> c(3);
  add_on_cpu(a.data(), b.data(), c.data(), 3);
  EXPECT_EQ(c, (std::vector<float>{11, 22, 33}));
}

TEST_F(VectorAddChapter, FirstProgramGivesElevenTwentyTwoThirtyThree) {
  EXPECT_EQ(first_program(), (std::vector<float>{11, 22, 33}));
}

TEST_F(VectorAddChapter, OneBlockReportsTooManyThreads) {
  DeviceBuffer<float> buffer(1025);
  const ExpectedErrors on_purpose;
  EXPECT_THROW(add_one_block(buffer.data(), buffer.data(), buffer.data(), 1025), CudaError);
}

TEST_F(VectorAddChapter, Float4NeedsAQuarterOfTheRequests) {
  SKIP_IF(why_no_counts());
  const DeviceBuffer<float> input(random.floats(4096));
  DeviceBuffer<float> output(4096);
  const auto stores_of = [&](Add* add) {
    const LaunchWatcher watcher;
    add(input.data(), input.data(), output.data(), 4096);
    return watcher.counts().global_stores;
  };
  EXPECT_EQ(stores_of(add_many_blocks).requests, 128U);
  EXPECT_EQ(stores_of(add_float4).requests, 32U);
  EXPECT_EQ(stores_of(add_float4).cost, 512U);
}

TEST_F(VectorAddChapter, IndexesPastTwoToThe31) {
  constexpr std::size_t count = two_to_the_31 + 4099;
  constexpr std::size_t piece = 10'000;  // the end of the array, on both sides of 2^31
  constexpr std::size_t shift = 4;       // b is a, four elements on, which saves a third array
  SKIP_IF(why_no_room_for(2 * count));
  DeviceBuffer<float> input(count + shift);
  DeviceBuffer<float> output(count);
  input.zero();
  const std::vector<float> end = random.floats(piece + shift);
  write_piece(input.data() + count - piece, end);
  std::vector<float> expected(piece);
  add_on_cpu(end.data(), end.data() + shift, expected.data(), piece);

  for (const Rung<Add>& rung : ladder()) {
    if (rung.launch == add_one_block) continue;
    output.poison();
    rung.launch(input.data(), input.data() + shift, output.data(), count);
    EXPECT_TRUE(passes(compare(read_piece(output.data() + count - piece, piece), expected)))
        << rung.name;
  }
}

TEST_F(VectorAddChapter, SignElementsMatchesTheCpuInOneTwoAndThreeDimensions) {
  std::string map;
  EXPECT_TRUE(passes(map_threads(dim3(97), dim3(32), map)));
  EXPECT_TRUE(passes(map_threads(dim3(33, 7), dim3(16, 2), map)));
  EXPECT_TRUE(passes(map_threads(dim3(9, 7, 11), dim3(4, 2, 3), map)));
}

TEST_F(VectorAddChapter, SignElementsIsDrawnAsAMap) {
  std::string map;
  EXPECT_TRUE(passes(map_threads(dim3(3, 3), dim3(2, 2), map)));
  EXPECT_EQ(map,
            "size (3, 3, 1), block (2, 2, 1), grid (2, 2, 1)\n"
            "  A0 A1 B0\n"
            "  A2 A3 B2\n"
            "  C0 C1 D0\n");
}

TEST_F(VectorAddChapter, ThreeProvokedErrorsLeaveTheDeviceUsable) {
  EXPECT_TRUE(passes(show_failed_allocation()));
  EXPECT_TRUE(passes(show_bad_launch()));
  EXPECT_TRUE(passes(show_wrong_copy_direction()));
  EXPECT_EQ(first_program(), (std::vector<float>{11, 22, 33}));
}

TEST_F(VectorAddChapter, TheProvokedFaultSticks) {
  if (on_emulator()) {
    SKIP_IF(why_no_access_checks());
  }
  // The fault spoils its process for good, so it gets a fresh one.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(show_sticky_fault().passed() ? 0 : 1), testing::ExitedWithCode(0), "");
}
