// Half and bfloat16. Every expectation here also holds under nvcc on a GPU.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <cstring>
#include <limits>

namespace {

unsigned bits(__half value) { return __half_as_ushort(value); }
unsigned bits(__nv_bfloat16 value) { return __bfloat16_as_ushort(value); }

TEST(Half, HasIeeeEncodings) {
  EXPECT_EQ(bits(__float2half(1.0f)), 0x3C00U);
  EXPECT_EQ(bits(__float2half(-2.5f)), 0xC100U);
  EXPECT_EQ(bits(__float2half(-0.0f)), 0x8000U);
  EXPECT_EQ(bits(__float2half(65504.0f)), 0x7BFFU);
  EXPECT_EQ(bits(__float2half(0x1p-14f)), 0x0400U);
  EXPECT_EQ(bits(__float2half(0x1p-24f)), 0x0001U);
  EXPECT_EQ(bits(__float2half(std::numeric_limits<float>::quiet_NaN())), 0x7FFFU);
}

TEST(Half, RoundsTiesToEvenAndOverflowsToInfinity) {
  EXPECT_EQ(__half2float(__float2half(2049.0f)), 2048.0f);
  EXPECT_EQ(__half2float(__float2half(2051.0f)), 2052.0f);
  EXPECT_EQ(bits(__float2half(0x1p-25f)), 0U);
  EXPECT_EQ(bits(__float2half(0x1.8p-24f)), 2U);
  EXPECT_EQ(bits(__float2half(65519.0f)), 0x7BFFU);
  EXPECT_EQ(bits(__float2half(65520.0f)), 0x7C00U);
  EXPECT_EQ(bits(__double2half(-1e300)), 0xFC00U);
}

TEST(Half, RoundsInTheDirectionAskedFor) {
  EXPECT_EQ(__half2float(__float2half_ru(2049.0f)), 2050.0f);
  EXPECT_EQ(__half2float(__float2half_rd(-2049.0f)), -2050.0f);
  EXPECT_EQ(__half2float(__float2half_rz(-2051.0f)), -2050.0f);
  EXPECT_EQ(__half2float(__float2half_rz(1e9f)), 65504.0f);
}

TEST(Half, EveryNumberSurvivesTheTripThroughFloat) {
  unsigned changed = 0;
  for (unsigned pattern = 0; pattern <= 0x7C00; ++pattern) {
    const float value = __half2float(__ushort_as_half(static_cast<unsigned short>(pattern)));
    if (bits(__float2half(value)) != pattern) ++changed;
  }
  EXPECT_EQ(changed, 0U);
}

TEST(Bfloat16, IsTheUpperHalfOfAFloatRoundedToEven) {
  unsigned wrong = 0;
  for (unsigned upper = 0; upper < 0x7F80; ++upper) {
    for (const unsigned lower : {0U, 0x7FFFU, 0x8000U, 0x8001U}) {
      const unsigned pattern = upper << 16 | lower;
      float value = 0;
      std::memcpy(&value, &pattern, sizeof(value));
      const bool up = lower > 0x8000 || (lower == 0x8000 && upper % 2 == 1);
      if (bits(__float2bfloat16(value)) != upper + (up ? 1 : 0)) ++wrong;
      if (lower == 0 && __bfloat162float(__float2bfloat16(value)) != value) ++wrong;
    }
  }
  EXPECT_EQ(wrong, 0U);
}

__global__ void calculate(float* results, __half* total) {
  atomicAdd(total, __half(0.5f));
  if (threadIdx.x > 0) return;
  const __half2 pair = __hfma2(__floats2half2_rn(1.5f, -2.0f), __float2half2_rn(4.0f),
                               __floats2half2_rn(0.25f, 1.0f));
  __half sum = 2048;
  sum += __half(1);
  results[0] = __low2float(pair);
  results[1] = __high2float(pair);
  results[2] = sum;
  results[3] = __nv_bfloat16(256.0f) + __nv_bfloat16(1.0f);
  results[4] = hsqrt(__habs(__half(-9.0f)));
  results[5] = static_cast<float>(__half2int_rn(__half(2.5f)));
}

TEST(SmallFloats, RoundEachOperationInAKernel) {
  float* results = nullptr;
  __half* total = nullptr;
  ASSERT_EQ(cudaMallocManaged(&results, 6 * sizeof(float)), cudaSuccess);
  ASSERT_EQ(cudaMallocManaged(&total, sizeof(__half)), cudaSuccess);
  *total = 1.0f;
  calculate<<<1, 64>>>(results, total);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  const float expected[] = {6.25f, -7.0f, 2048.0f, 256.0f, 3.0f, 2.0f};
  for (int index = 0; index < 6; ++index) EXPECT_EQ(results[index], expected[index]) << index;
  EXPECT_EQ(__half2float(*total), 33.0f);
  cudaFree(total);
  cudaFree(results);
}

}  // namespace
