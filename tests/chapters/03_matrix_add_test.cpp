#include "costs.h"
#include "support/huge_array.h"
#include "support/kernel_test.h"

using namespace matrix_add;
using namespace workbook;

// Every rung can work on rows that lie `pitch` ints apart in one array, so the tests give each the
// same guarded arrays. Only "flat" needs the pitch to equal the width.
using AddRows = void(int* a, int* b, int* c, std::size_t pitch, Shape shape);

static void through_row_pointers(int* a, int* b, int* c, std::size_t pitch, Shape shape) {
  const auto table_for = [&](int* matrix) {
    std::vector<int*> rows(shape.rows);
    // Last row first, so that a kernel which ignores a table and counts on from its start fails.
    for (std::size_t row = 0; row < shape.rows; ++row) {
      rows[shape.rows - 1 - row] = matrix + row * pitch;
    }
    return DeviceBuffer<int*>(rows);
  };
  const DeviceBuffer<int*> tables[] = {table_for(a), table_for(b), table_for(c)};
  add_row_pointers(tables[0].data(), tables[1].data(), tables[2].data(), shape);
  CUDA_CHECK(cudaDeviceSynchronize());
}

static void through_flat(int* a, int* b, int* c, std::size_t /*pitch*/, Shape shape) {
  add_flat(a, b, c, shape);
}

template <auto add>
static void through_pitch(int* a, int* b, int* c, std::size_t pitch, Shape shape) {
  const auto pitched = [&](int* matrix) {
    return PitchedPointer{reinterpret_cast<char*>(matrix), pitch * sizeof(int)};
  };
  add(pitched(a), pitched(b), pitched(c), shape);
}

static Ladder<AddRows> ladder() {
  return {{"row_pointers", "", through_row_pointers},
          {"flat", "", through_flat},
          {"pitched", "", through_pitch<add_pitched>},
          {"wide", "", through_pitch<add_wide>}};
}

class MatrixAdd : public RungTest<AddRows> {
 protected:
  void expect_right(Shape shape, std::size_t pitch, std::size_t offset_a = 0,
                    std::size_t offset_b = 0, std::size_t offset_c = 0) {
    if (rung().launch == through_flat) pitch = shape.columns;
    const std::size_t size = shape.rows * pitch;
    const std::vector<int> a = random.ints(size, 0, 1'000'000);
    const std::vector<int> b = random.ints(size, 0, 1'000'000);
    std::vector<int> expected(size, -1);  // the padding must keep its poison
    for (std::size_t start = 0; start < size; start += pitch) {
      add_on_cpu(&a[start], &b[start], &expected[start], {1, shape.columns});
    }
    GuardedBuffer<int> device_a(a, offset_a);
    GuardedBuffer<int> device_b(b, offset_b);
    GuardedBuffer<int> device_c(size, offset_c);
    rung().launch(device_a.data(), device_b.data(), device_c.data(), pitch, shape);
    EXPECT_TRUE(passes(device_c.holds(expected))) << shape.rows << " x " << shape.columns;
  }
};

TEST_P(MatrixAdd, MatchesTheCpu) {
  for (const std::size_t edge : awkward_sizes(16)) {
    const std::size_t pitch = edge / 4 * 4 + 8;
    expect_right({edge, edge}, pitch);
    expect_right({3, edge}, pitch);
    expect_right({edge, 6}, 8);
  }
  for (const std::size_t columns : {1023, 1024, 1025, 2053}) expect_right({5, columns}, 2056);
}

TEST_P(MatrixAdd, MatchesTheCpuAtAnyAlignment) {
  expect_right({7, 21}, 23);
  expect_right({7, 21}, 24, 1, 0, 0);
  expect_right({7, 21}, 24, 0, 2, 0);
  expect_right({7, 21}, 24, 0, 0, 3);
}

TEST_P(MatrixAdd, MatchesTheCpuOnMoreRowsThanAGridHas) {
  if (on_emulator()) GTEST_SKIP() << "needs a GPU: the tallest grid has 17 million threads";
  expect_right({65535 * 16 + 19, 5}, 8);
}

TEST_EACH_RUNG(MatrixAdd, ladder());

TEST(MatrixAddReference, AddsElementByElement) {
  const std::vector<int> a{1, 2, 3, 4, 5, 6};
  const std::vector<int> b{10, 20, 30, 40, 50, 60};
  std::vector<int> c(6);
  add_on_cpu(a.data(), b.data(), c.data(), {2, 3});
  EXPECT_EQ(c, (std::vector<int>{11, 22, 33, 44, 55, 66}));
}

TEST(MatrixAddGeometry, RoundsUpAndStopsAtTheTallestGrid) {
  EXPECT_EQ(cover(17, 33, dim3(16, 16)).grid.x, 3U);
  EXPECT_EQ(cover(17, 33, dim3(16, 16)).grid.y, 2U);
  EXPECT_EQ(cover(5'000'000, 1, dim3(16, 16)).grid.y, 65535U);
}

TEST(MatrixAddCosts, ShowThreadsAndAddUpTheTimes) {
  const Costs job{"flat", cover(1024, 1024, dim3(16, 16)), {}, 1, 20, 3, 15};
  const std::string launches = launches_text({job}, {1024, 1024});
  for (const char* cell : {"16 x 16", "64 x 64", " 1,048,576 ", " 1.00"}) {
    EXPECT_NE(launches.find(cell), std::string::npos) << cell << " is not in\n" << launches;
  }
  EXPECT_NE(times_text({job}, 400, 2).find(" 439"), std::string::npos);
}

class MatrixAddChapter : public KernelTest {
 protected:
  static constexpr Shape shape{19, 37};
  static constexpr std::size_t matrix_bytes = sizeof(int) * 19 * 37;

  // From host arrays to a host array, as main.cpp does it.
  template <typename Matrix, typename Add>
  Bill whole_job(Add add) {
    const std::vector<int> a = random.ints(shape.elements(), 0, 1'000'000);
    const std::vector<int> b = random.ints(shape.elements(), 0, 1'000'000);
    std::vector<int> expected(shape.elements());
    add_on_cpu(a.data(), b.data(), expected.data(), shape);

    Bill bill;
    Matrix device_a(shape, bill);
    Matrix device_b(shape, bill);
    Matrix device_c(shape, bill);
    device_a.upload(a.data());
    device_b.upload(b.data());
    device_c.poison();
    add(device_a.data(), device_b.data(), device_c.data(), shape);
    std::vector<int> c(shape.elements());
    device_c.download(c.data());
    EXPECT_TRUE(passes(compare(c, expected)));
    EXPECT_EQ(bill.downloads.bytes, matrix_bytes);
    return bill;
  }
};

TEST_F(MatrixAddChapter, RowPointersCopyEveryRowAndThreeTables) {
  const Bill bill = whole_job<RowPointerMatrix>(add_row_pointers);
  EXPECT_EQ(bill.allocations, 3 * (shape.rows + 1));
  EXPECT_EQ(bill.uploads.calls, 2 * shape.rows + 3);
  EXPECT_EQ(bill.uploads.bytes, 2 * matrix_bytes + 3 * shape.rows * sizeof(int*));
}

TEST_F(MatrixAddChapter, FlatAndPitchedCopyEachMatrixOnceWithoutPadding) {
  for (const Bill& bill : {whole_job<FlatMatrix>(add_flat), whole_job<PitchedMatrix>(add_pitched),
                           whole_job<PitchedMatrix>(add_wide)}) {
    EXPECT_EQ(bill.allocations, 3U);
    EXPECT_EQ(bill.uploads.calls, 2U);
    EXPECT_EQ(bill.uploads.bytes, 2 * matrix_bytes);
  }
}

TEST_F(MatrixAddChapter, IndexesPastTwoToThe31) {
  constexpr Shape huge{32771, 65540};  // the last three rows start past 2^31
  constexpr std::size_t shift = 4;     // b is a, four elements on, which saves a third matrix
  const std::size_t piece = 5 * huge.columns;
  const std::size_t piece_start = huge.elements() - piece;
  SKIP_IF(why_no_room_for(2 * huge.elements()));
  DeviceBuffer<int> input(huge.elements() + shift);
  DeviceBuffer<int> output(huge.elements());
  input.zero();
  const std::vector<int> end = random.ints(piece + shift, 0, 1'000'000);
  write_piece(input.data() + piece_start, end);
  std::vector<int> expected(piece);
  add_on_cpu(end.data(), end.data() + shift, expected.data(), {5, huge.columns});

  for (const Rung<AddRows>& rung : ladder()) {
    output.poison();
    rung.launch(input.data(), input.data() + shift, output.data(), huge.columns, huge);
    EXPECT_TRUE(passes(compare(read_piece(output.data() + piece_start, piece), expected)))
        << rung.name;
  }
}
