// WMMA fragments: results in every shape and layout, and what the checks and counters make of them.
#include <gtest/gtest.h>
#include <mma.h>

#include <string>
#include <type_traits>
#include <vector>

#include "workbook/backend.h"
#include "workbook/device_buffer.h"
#include "workbook/random.h"

namespace {

using namespace nvcuda::wmma;
using workbook::DeviceBuffer;

constexpr int stride = 40;  // of every matrix here, so that none is packed
constexpr int room = 32 * stride;

// d = a * b + 2 * c. The block is 8 x 4, so a lane is not the same as threadIdx.x.
template <int m, int n, class Input, class Sum, class LayoutA, class LayoutB>
__global__ void product(const Input* a, const Input* b, const Sum* c, Sum* d, layout_t layout) {
  fragment<matrix_a, m, n, 16, Input, LayoutA> from_a;
  fragment<matrix_b, m, n, 16, Input, LayoutB> from_b;
  fragment<accumulator, m, n, 16, Sum> sums;
  load_matrix_sync(from_a, a, stride);
  load_matrix_sync(from_b, b, stride);
  load_matrix_sync(sums, c, stride, layout);
  for (int index = 0; index < sums.num_elements; ++index) sums.x[index] *= Sum(2);
  mma_sync(sums, from_a, from_b, sums);
  store_matrix_sync(d, sums, stride, mem_row_major);
}

int place(int row, int column, bool by_rows) {
  return by_rows ? row * stride + column : column * stride + row;
}

template <class T>
DeviceBuffer<T> on_device(const std::vector<int>& values) {
  return DeviceBuffer<T>(std::vector<T>(values.begin(), values.end()));
}

// Small whole numbers are exact in every format.
template <int m, int n, class Input, class Sum, class LayoutA, class LayoutB>
int count_wrong(layout_t layout) {
  workbook::Random random(m + 100 * n);
  const std::vector<int> a = random.ints(room, -4, 4);
  const std::vector<int> b = random.ints(room, -4, 4);
  const std::vector<int> c = random.ints(room, -4, 4);
  const auto device_a = on_device<Input>(a), device_b = on_device<Input>(b);
  const auto device_c = on_device<Sum>(c);
  DeviceBuffer<Sum> d(room);
  d.poison();
  product<m, n, Input, Sum, LayoutA, LayoutB>
      <<<1, dim3(8, 4)>>>(device_a.data(), device_b.data(), device_c.data(), d.data(), layout);

  const std::vector<Sum> result = d.download();
  int wrong = 0;
  for (int row = 0; row < m; ++row) {
    for (int column = 0; column < n; ++column) {
      int sum = 2 * c[place(row, column, layout == mem_row_major)];
      for (int depth = 0; depth < 16; ++depth) {
        sum += a[place(row, depth, std::is_same_v<LayoutA, row_major>)] *
               b[place(depth, column, std::is_same_v<LayoutB, row_major>)];
      }
      if (float(result[place(row, column, true)]) != float(sum)) ++wrong;
    }
  }
  return wrong;
}

TEST(Wmma, MultipliesInEveryShapeFormatAndLayout) {
  EXPECT_EQ((count_wrong<16, 16, half, float, row_major, col_major>(mem_row_major)), 0);
  EXPECT_EQ((count_wrong<16, 16, nv_bfloat16, float, col_major, row_major>(mem_col_major)), 0);
  EXPECT_EQ((count_wrong<32, 8, half, half, row_major, row_major>(mem_row_major)), 0);
  EXPECT_EQ((count_wrong<32, 8, half, float, col_major, col_major>(mem_col_major)), 0);
  EXPECT_EQ((count_wrong<8, 32, nv_bfloat16, float, row_major, row_major>(mem_row_major)), 0);
  EXPECT_EQ((count_wrong<8, 32, half, half, col_major, col_major>(mem_col_major)), 0);
}

__global__ void load_fragment(const half* matrix, unsigned row_length, unsigned lanes) {
  fragment<matrix_a, 16, 16, 16, half, row_major> loaded;
  if (threadIdx.x < lanes) load_matrix_sync(loaded, matrix, row_length);
  __syncthreads();
}

std::string first_finding(unsigned offset, unsigned row_length, unsigned lanes) {
  const auto matrix = on_device<half>(std::vector<int>(16 * 24, 1));
  workbook::ExpectedErrors expected;
  load_fragment<<<1, 32>>>(matrix.data() + offset, row_length, lanes);
  cudaDeviceSynchronize();
  const std::vector<std::string> kinds = expected.finish();
  return kinds.empty() ? "none" : kinds.front();
}

class WmmaChecked : public testing::Test {
 protected:
  void SetUp() override {
    if (!workbook::why_no_counts().empty()) GTEST_SKIP() << workbook::why_no_counts();
  }
  void TearDown() override { cudaDeviceReset(); }  // a fault in a kernel sticks until then
};

TEST_F(WmmaChecked, AllowsPaddedRows) { EXPECT_EQ(first_finding(0, 24, 32), "none"); }

TEST_F(WmmaChecked, FindsAMisalignedStart) {
  EXPECT_EQ(first_finding(1, 16, 32), "misaligned-access");
}

TEST_F(WmmaChecked, FindsMisalignedRows) {
  EXPECT_EQ(first_finding(0, 17, 32), "misaligned-access");
}

TEST_F(WmmaChecked, FindsRowsPastTheEnd) {
  EXPECT_EQ(first_finding(0, 32, 32), "global-out-of-bounds");
}

TEST_F(WmmaChecked, FindsHalfAWarp) { EXPECT_EQ(first_finding(0, 16, 16), "warp-mask"); }

__global__ void load_from_shared(unsigned row_length) {
  __shared__ __align__(32) half tile[16 * 80];
  for (unsigned index = threadIdx.x; index < 16 * 80; index += 32) tile[index] = 1;
  __syncthreads();
  fragment<matrix_b, 16, 16, 16, half, row_major> loaded;
  load_matrix_sync(loaded, tile, row_length);
}

TEST_F(WmmaChecked, CountsBankConflictsAsLdmatrixMeetsThem) {
  const auto wavefronts = [](unsigned row_length) {
    const workbook::LaunchWatcher watcher;
    load_from_shared<<<1, 32>>>(row_length);
    return watcher.counts().shared_loads.cost;
  };
  EXPECT_EQ(wavefronts(64), 32U);
  EXPECT_EQ(wavefronts(72), 4U);
  EXPECT_EQ(wavefronts(80), 8U);
}

}  // namespace
