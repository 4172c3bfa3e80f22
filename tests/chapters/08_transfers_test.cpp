#include <algorithm>

#include "bandwidth_test.h"
#include "ladder.h"
#include "support/kernel_test.h"
#include "workbook/errors.h"

namespace transfers {

void PrintTo(const Pipeline& pipeline, std::ostream* out) {  // NOLINT: GoogleTest's name
  *out << pipeline.rung.name;
}

namespace {

using namespace workbook;

class Pipelines : public KernelTest, public testing::WithParamInterface<Pipeline> {
 protected:
  // The output is read as soon as the rung returns, so one that forgets to wait fails here.
  Verdict run(std::size_t count, std::size_t chunk_size, int rounds, Resources& resources) {
    constexpr std::size_t guard = 64;
    constexpr State poison = ~State{0};
    const std::vector<int> values = random.ints(count, 0, 1 << 30);
    const std::vector<State> states(values.begin(), values.end());
    const HostArray<State> input(count, GetParam().memory);
    const HostArray<State> output(count + 2 * guard, GetParam().memory);
    std::copy(states.begin(), states.end(), input.data());
    std::fill_n(output.data(), count + 2 * guard, poison);

    GetParam().rung.launch({input.data(), output.data() + guard, count, rounds, chunk_size},
                           resources);
    const std::vector<State> actual(output.data(), output.data() + count + 2 * guard);
    std::vector<State> expected = advance_on_cpu(states, rounds);
    expected.insert(expected.begin(), guard, poison);
    expected.insert(expected.end(), guard, poison);
    return compare(actual, expected);
  }
};

TEST_P(Pipelines, MatchTheCpu) {
  for (const std::size_t count : awkward_sizes(256)) {
    Resources resources(count);
    for (const std::size_t chunk_size : {50, 256, 5000}) {
      EXPECT_TRUE(passes(run(count, chunk_size, 3, resources)))
          << count << " elements in chunks of " << chunk_size;
    }
  }
}

// With a slow kernel the uploads run ahead, and a missing wait overwrites a chunk in use.
TEST_P(Pipelines, KeepTheirOrderWhenTheKernelIsSlow) {
  if (on_emulator()) GTEST_SKIP() << "the emulator has no speeds";
  constexpr std::size_t count = 1000003;
  Resources resources(count);
  EXPECT_TRUE(passes(run(count, 40000, 20000, resources)));
}

TEST_P(Pipelines, CopyEachByteOnceEachWayAndOverlapIfTheyClaimTo) {
  SKIP_IF(why_no_counts());
  Resources resources(1000);
  const LaunchWatcher watcher;
  EXPECT_TRUE(passes(run(1000, 100, 1, resources)));
  const Counts counts = watcher.counts();
  const bool chunked = GetParam().rung.name == "streams" || GetParam().rung.name == "events";
  EXPECT_EQ(counts.copied_bytes, GetParam().memory == Memory::managed ? 0U : 8000U);
  EXPECT_EQ(counts.overlappable_copies, chunked ? 20U : 0U);
  EXPECT_EQ(counts.launches, chunked ? 10U : 1U);
}

std::vector<Pipeline> both_ladders() {
  std::vector<Pipeline> all = ladder();
  for (const Pipeline& pipeline : managed_ladder()) all.push_back(pipeline);
  return all;
}

INSTANTIATE_TEST_SUITE_P(, Pipelines, testing::ValuesIn(both_ladders()),
                         [](const auto& pipeline) { return test_name(pipeline.param.rung); });

TEST(Reference, FoldsRoundsAsIfItTookThemOneByOne) {
  EXPECT_EQ(advance_on_cpu({0}, 1)[0], 0x3C6EF35FU);
  EXPECT_EQ(advance_on_cpu({0}, 2)[0], 0x47502932U);
  State state = 12345;
  for (int round = 0; round < 1500; ++round) state = state * 1664525U + 1013904223U;
  EXPECT_EQ(advance_on_cpu({12345}, 1500)[0], state);
}

using Copies = KernelTest;

TEST_F(Copies, ArriveOnEveryRouteAndHaveATimeOnlyOnAGpu) {
  const Route routes[] = {{Direction::host_to_device, Memory::pageable},
                          {Direction::host_to_device, Memory::pinned},
                          {Direction::host_to_device, Memory::write_combined},
                          {Direction::device_to_host, Memory::pageable},
                          {Direction::device_to_host, Memory::pinned, true},
                          {Direction::device_to_device, Memory::pinned}};
  for (const Route& route : routes) {
    const std::vector<Copied> results = measure_copies(route, {1, 4099}, random, 1);
    ASSERT_EQ(results.size(), 2U);
    for (const Copied& copied : results) {
      EXPECT_TRUE(passes(copied.verdict));
      EXPECT_EQ(copied.timing.has_value(), !on_emulator());
    }
    EXPECT_EQ(results[1].bytes_moved, route.direction == Direction::device_to_device ? 8198 : 4099);
  }
}

BandwidthTest range(std::size_t start, std::size_t end, std::size_t increment) {
  BandwidthTest test;
  test.mode = "range";
  test.start = start;
  test.end = end;
  test.increment = increment;
  return test;
}

TEST(BandwidthOptions, RangeIncludesBothEndsAndNeverOverflows) {
  using Sizes = std::vector<std::size_t>;
  EXPECT_EQ(range(10, 30, 10).sizes(), (Sizes{10, 20, 30}));
  EXPECT_EQ(range(10, 29, 10).sizes(), (Sizes{10, 20}));
  EXPECT_EQ(range(7, 7, 1).sizes(), Sizes{7});
  EXPECT_EQ(range(5, SIZE_MAX, SIZE_MAX).sizes(), Sizes{5});
  EXPECT_EQ(range(1, 1000, 1).sizes().size(), 1000U);
}

TEST(BandwidthOptions, ContradictionsAreRefused) {
  EXPECT_THROW(range(10, 30, 0).sizes(), UsageError);
  EXPECT_THROW(range(30, 10, 1).sizes(), UsageError);
  EXPECT_THROW(range(1, 1001, 1).sizes(), UsageError);
  EXPECT_THROW(range(1, SIZE_MAX, 1).sizes(), UsageError);
  BandwidthTest test = range(10, 30, 10);
  test.mode = "quick";
  EXPECT_THROW(test.sizes(), UsageError);
}

TEST(BandwidthOptions, QuickIsTheDefaultMode) {
  BandwidthTest test;
  test.csv = true;
  EXPECT_EQ(test.sizes(), std::vector<std::size_t>{32000000});
}

TEST(BandwidthOptions, ShmooTakesNvidiasSteps) {
  BandwidthTest test;
  test.mode = "shmoo";
  const std::vector<std::size_t> sizes = test.sizes();
  ASSERT_EQ(sizes.size(), on_emulator() ? 49U : 81U);
  EXPECT_EQ(sizes[0], 1000U);
  EXPECT_EQ(sizes[20], 22000U);
  EXPECT_EQ(sizes.back(), on_emulator() ? 1000000U : 68000000U);
}

TEST(BandwidthOptions, CsvHasNvidiasFields) {
  Copied copied{32000000, 32000000, {}, Timing{2, 0, 1}};
  EXPECT_EQ(csv_line({Direction::host_to_device, Memory::pinned}, copied),
            "bandwidthTest-H2D-Pinned, Bandwidth = 16.0 GB/s, Time = 0.00200 s, "
            "Size = 32000000 bytes, NumDevsUsed = 1");
  copied.timing.reset();
  EXPECT_EQ(csv_line({Direction::device_to_host, Memory::pageable}, copied),
            "bandwidthTest-D2H-Paged, Bandwidth = n/a GB/s, Time = n/a s, "
            "Size = 32000000 bytes, NumDevsUsed = 1");
}

}  // namespace
}  // namespace transfers
