#include <map>

#include "ladder.h"
#include "support/huge_array.h"
#include "support/kernel_test.h"

using namespace coalescing;
using namespace workbook;

TEST(CoalescingReference, GivesTheAnswersWorkedByHand) {
  using Floats = std::vector<float>;
  const Floats values{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(gather_on_cpu(values, 3, 1, 2), (Floats{2, 4, 6}));
  EXPECT_EQ(double_on_cpu(values), (Floats{2, 4, 6, 8, 10, 12}));
  EXPECT_EQ(transpose_on_cpu(values, {2, 3}), (Floats{1, 4, 2, 5, 3, 6}));
  const Floats two_particles{0, 0, 0, 0, 0, 0, 2, 3, 5, 7, 0, 0, 0, 0, 0, 0};
  EXPECT_EQ(momentum_on_cpu(as_structs(two_particles)), (Floats{10, 21}));
}

class MatrixJobTest : public RungTest<MatrixJob> {
 protected:
  virtual std::vector<float> on_cpu(const std::vector<float>& input, Shape shape) = 0;

  void expect_right(Shape shape, std::size_t input_offset = 0, std::size_t output_offset = 0) {
    const std::vector<float> values = random.floats(shape.elements());
    GuardedBuffer<float> input(values, input_offset);
    GuardedBuffer<float> output(values.size(), output_offset);
    rung().launch(input.data(), output.data(), shape);
    EXPECT_TRUE(passes(output.holds(on_cpu(values, shape))))
        << shape.rows << " x " << shape.columns;
  }

  void expect_right_at_awkward_shapes() {
    for (const std::size_t edge : awkward_sizes(64)) {
      expect_right({edge, 35});
      expect_right({4, edge});
    }
    expect_right({1, 1});
    // Multiples of 4, which "wide" does not hand to another rung.
    for (const Shape shape : {Shape{4, 4}, {64, 64}, {60, 68}, {132, 28}, {128, 196}, {196, 72}}) {
      expect_right(shape);
    }
  }
};

class Order : public MatrixJobTest {
  std::vector<float> on_cpu(const std::vector<float>& input, Shape /*shape*/) override {
    return double_on_cpu(input);
  }
};

TEST_P(Order, MatchesTheCpu) { expect_right_at_awkward_shapes(); }

TEST_EACH_RUNG(Order, orders());

class Transpose : public MatrixJobTest {
  std::vector<float> on_cpu(const std::vector<float>& input, Shape shape) override {
    return transpose_on_cpu(input, shape);
  }
};

TEST_P(Transpose, MatchesTheCpu) { expect_right_at_awkward_shapes(); }

TEST_P(Transpose, MatchesTheCpuAtAnyAlignment) {
  expect_right({36, 68}, 1, 0);
  expect_right({36, 68}, 0, 2);
}

TEST_P(Transpose, MatchesTheCpuOnMoreTilesThanAGridIsHigh) {
  if (on_emulator()) GTEST_SKIP() << "needs a GPU: it takes over 30 million threads";
  expect_right({65536 * 64 + 4, 4});
  expect_right({4, 65536 * 64 + 4});
}

static Ladder<MatrixJob> transposes_and_cublas() {
  Ladder<MatrixJob> rungs = transposes();
  rungs.push_back(cublas_yardstick());
  return rungs;
}

TEST_EACH_RUNG(Transpose, transposes_and_cublas());

using Coalescing = KernelTest;

TEST_F(Coalescing, GatherMatchesTheCpu) {
  for (const std::size_t count : awkward_sizes(256)) {
    for (const auto& [offset, stride] :
         {std::pair<std::size_t, std::size_t>{0, 1}, {9, 1}, {3, 32}}) {
      const std::vector<float> values =
          random.floats(count == 0 ? 0 : offset + (count - 1) * stride + 1);
      const DeviceBuffer<float> input(values);
      GuardedBuffer<float> output(count);
      gather(input.data(), output.data(), count, offset, stride);
      EXPECT_TRUE(passes(output.holds(gather_on_cpu(values, count, offset, stride))))
          << "size " << count << ", offset " << offset << ", stride " << stride;
    }
  }
}

TEST_F(Coalescing, ArrayOfStructsMatchesTheCpu) {
  for (const std::size_t count : awkward_sizes(256)) {
    const std::vector<Particle> particles = as_structs(random.floats(particle_fields * count));
    const DeviceBuffer<Particle> input(particles);
    GuardedBuffer<float> output(count);
    momentum_from_structs(input.data(), output.data(), count);
    EXPECT_TRUE(passes(output.holds(momentum_on_cpu(particles)))) << "size " << count;
  }
}

TEST_F(Coalescing, StructOfArraysMatchesTheCpu) {
  for (const std::size_t count : awkward_sizes(256)) {
    const std::vector<float> fields = random.floats(particle_fields * count);
    const DeviceBuffer<float> input(fields);
    GuardedBuffer<float> output(count);
    momentum_from_arrays(as_arrays(input.data(), count), output.data(), count);
    EXPECT_TRUE(passes(output.holds(momentum_on_cpu(as_structs(fields))))) << "size " << count;
  }
}

TEST_F(Coalescing, IndexesPastTwoToThe31) {
  constexpr Shape huge{46344,
                       46348};  // a little over 2^31 elements, the last rows of both included
  SKIP_IF(why_no_room_for(2 * huge.elements()));
  DeviceBuffer<float> input(huge.elements());
  DeviceBuffer<float> output(huge.elements());
  input.zero();
  const std::size_t last_row = huge.elements() - huge.columns;
  ASSERT_GT(last_row, two_to_the_31);
  const std::vector<float> values = random.floats(huge.columns);
  write_piece(input.data() + last_row, values);

  for (const auto& rung : transposes()) {
    output.poison();
    rung.launch(input.data(), output.data(), huge);
    // The input's last row has become the output's last column.
    std::vector<float> column(huge.columns);
    CUDA_CHECK(cudaMemcpy2D(column.data(), sizeof(float), output.data() + huge.rows - 1,
                            huge.rows * sizeof(float), sizeof(float), huge.columns,
                            cudaMemcpyDeviceToHost));
    EXPECT_TRUE(passes(compare(column, values))) << rung.name;
  }
  for (const auto& rung : orders()) {
    output.poison();
    rung.launch(input.data(), output.data(), huge);
    const std::vector<float> row = read_piece(output.data() + last_row, huge.columns);
    EXPECT_TRUE(passes(compare(row, double_on_cpu(values)))) << rung.name;
  }
  gather(input.data(), output.data(), huge.elements(), 0, 1);
  EXPECT_TRUE(passes(compare(read_piece(output.data() + last_row, huge.columns), values)));
}

// The figures that the lesson teaches.
class CoalescingCounts : public KernelTest {
 protected:
  void SetUp() override {
    SKIP_IF(why_no_counts());
    input = DeviceBuffer<float>(random.floats(8192));
    output = DeviceBuffer<float>(4096);
  }

  Counts counts_of(MatrixJob* job) {
    const LaunchWatcher watcher;
    job(input.data(), output.data(), {64, 64});
    return watcher.counts();
  }

  DeviceBuffer<float> input, output;
};

TEST_F(CoalescingCounts, OffsetsAndStridesTouchTheSectorsThatArithmeticPredicts) {
  const std::map<std::string, double> sectors{
      {"offset_0", 4},  {"offset_1", 5},  {"offset_4", 5},   {"offset_8", 4},
      {"offset_9", 5},  {"offset_32", 4}, {"stride_1", 4},   {"stride_2", 8},
      {"stride_4", 16}, {"stride_8", 32}, {"stride_16", 32}, {"stride_32", 32}};
  for (const std::vector<Pattern>& sweep : {offsets(), strides()}) {
    for (const Pattern& pattern : sweep) {
      const LaunchWatcher watcher;
      gather(input.data(), output.data(), 256, pattern.offset, pattern.stride);
      EXPECT_EQ(watcher.counts().global_loads.per_request(), sectors.at(pattern.name))
          << pattern.name;
    }
  }
}

TEST_F(CoalescingCounts, ColumnOrderTouchesEightTimesTheSectors) {
  EXPECT_EQ(counts_of(double_in_row_order).global_loads.per_request(), 4);
  EXPECT_EQ(counts_of(double_in_column_order).global_loads.per_request(), 32);
}

TEST_F(CoalescingCounts, StructsTouchEightTimesTheSectors) {
  const DeviceBuffer<Particle> particles(as_structs(random.floats(particle_fields * 256)));
  const LaunchWatcher structs;
  momentum_from_structs(particles.data(), output.data(), 256);
  EXPECT_EQ(structs.counts().global_loads.per_request(), 32);
  const LaunchWatcher arrays;
  momentum_from_arrays(as_arrays(input.data(), 256), output.data(), 256);
  EXPECT_EQ(arrays.counts().global_loads.per_request(), 4);
}

TEST_F(CoalescingCounts, EachTransposeCuresWhatItClaimsTo) {
  EXPECT_EQ(counts_of(transpose_naive).global_stores.per_request(), 32);
  const Counts tiled = counts_of(transpose_tiled);
  EXPECT_EQ(tiled.global_stores.per_request(), 4);
  EXPECT_EQ(tiled.shared_loads.per_request(), 32);
  const Counts padded = counts_of(transpose_padded);
  EXPECT_EQ(padded.shared_loads.per_request(), 1);
  const Counts wide = counts_of(transpose_wide);
  EXPECT_EQ(4 * wide.global_loads.requests, padded.global_loads.requests);
  EXPECT_EQ(4 * wide.global_stores.requests, padded.global_stores.requests);
  EXPECT_EQ(wide.global_stores.cost, padded.global_stores.cost);
}
