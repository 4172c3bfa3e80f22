// For each operation: the cycles of a scheduler that one warp's use of it takes when 32 warps are
// busy with it, and the cycles until its result can be used.
#include <cuda_fp16.h>
#include <mma.h>

#include "measure.cuh"

constexpr int kUnrolled = 8;

template <class T, int Chains, class Operation>
__global__ void repeat(T* values, int iterations, Operation operation) {
  T x[Chains];
  const T y = values[2048 + threadIdx.x];
  for (int chain = 0; chain < Chains; ++chain) x[chain] = values[threadIdx.x + chain];
#pragma unroll 1
  for (int i = 0; i < iterations; i += kUnrolled) {
#pragma unroll
    for (int step = 0; step < kUnrolled * Chains; ++step)
      x[step % Chains] = operation(x[step % Chains], y);
  }
  for (int chain = 0; chain < Chains; ++chain) values[4096 + 1024 * chain + threadIdx.x] = x[chain];
}

template <class T, class Operation>
void measure(const char* name, T start, Operation operation) {
  T* values = zeros<T>(8192);
  const std::vector<T> filled(8192, start);
  check(cudaMemcpy(values, filled.data(), 8192 * sizeof(T), cudaMemcpyHostToDevice));
  const double busy =
      cycles_each(1024, [&](int n) { repeat<T, 4><<<1, 1024>>>(values, n, operation); });
  const double alone =
      cycles_each(8192, [&](int n) { repeat<T, 1><<<1, 32>>>(values, n, operation); });
  std::printf("%-44s %8.2f cycles of a scheduler %8.1f of latency\n", name, busy / 4 / 8, alone);
  check(cudaFree(values));
}
// The expressions keep x in an ordinary range, where a function takes its usual path.
#define MEASURE(T, start, ...) \
  measure<T>(#T ": " #__VA_ARGS__, start, [] __device__(T x, T y) -> T { return __VA_ARGS__; })

__global__ void barriers(int iterations) {
#pragma unroll 8
  for (int i = 0; i < iterations; ++i) __syncthreads();
}

__global__ void short_loop(float* values, int iterations) {
  float x = values[0];
#pragma unroll 1
  for (int i = 0; i < iterations; ++i) x = x * x + 1;
  values[threadIdx.x] = x;
}

template <int Chains>
__global__ void matrix_products(float* values, int iterations) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sums[Chains];
  load_matrix_sync(a, reinterpret_cast<half*>(values), 16);
  load_matrix_sync(b, reinterpret_cast<half*>(values), 16);
  for (int c = 0; c < Chains; ++c) load_matrix_sync(sums[c], values + 256 * c, 16, mem_row_major);
  for (int i = 0; i < iterations; ++i)
    for (auto& sum : sums) mma_sync(sum, a, b, sum);
  for (int c = 0; c < Chains; ++c) store_matrix_sync(values + 256 * c, sums[c], 16, mem_row_major);
}

__device__ double rough_rsqrt(double x) {
  asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(x));
  return x;
}

int main() {
  MEASURE(float, 0.5F, x* y + y);
  MEASURE(float, 0.5F, fmaxf(x * y, y));
  MEASURE(double, 0.5, x* y + y);
  MEASURE(half2, half2(0.5, 0.5), __hfma2(x, y, y));
  MEASURE(unsigned, 7, x* y + y);
  MEASURE(unsigned, 7, (x >> 3) ^ y);
  MEASURE(unsigned, 7, __umulhi(x, y) + y);
  MEASURE(unsigned, 7, __popc(x) + y);
  MEASURE(unsigned, 7, y / x + y);
  MEASURE(unsigned, 7, x / y + 1000);
  MEASURE(int, 7, y / x + y);
  MEASURE(int, 7, x % y + 1000);
  MEASURE(long long, 7, x* y + y);
  MEASURE(long long, 7, y / x + y);
  MEASURE(long long, 1LL << 40, y / x + y);
  MEASURE(float, 0.5F, static_cast<int>(x) + y);
  MEASURE(float, 0.5F, x * 0.3 + y);
  MEASURE(float, 0.5F, __expf(-x));
  MEASURE(float, 0.5F, rsqrtf(x));
  MEASURE(float, 0.5F, __fdividef(y, x));
  MEASURE(float, 0.5F, y / x);
  MEASURE(float, 0.5F, 1 / x);
  MEASURE(float, 0.5F, sqrtf(x));
  MEASURE(float, 0.5F, expf(-x));
  MEASURE(float, 0.5F, logf(x + 2));
  MEASURE(float, 0.5F, cosf(x));
  MEASURE(float, 0.5F, tanf(x) * y);
  MEASURE(float, 0.5F, tanhf(x + y));
  MEASURE(float, 0.5F, erff(x + y));
  MEASURE(float, 0.5F, powf(x + y, y));
  MEASURE(float, 0.5F, atan2f(x + y, y));
  MEASURE(float, 0.5F, fmodf(x + 7.3F, y));
  MEASURE(double, 0.5, y / x);
  MEASURE(double, 0.5, sqrt(x));
  MEASURE(double, 0.5, rsqrt(x));
  MEASURE(double, 0.5, rough_rsqrt(x));
  MEASURE(double, 0.5, exp(-x));
  MEASURE(double, 0.5, log(x + 2));
  MEASURE(double, 0.5, cos(x));
  MEASURE(double, 0.5, pow(x + y, y));
  MEASURE(unsigned, 7, __shfl_xor_sync(~0U, x, 1));
  MEASURE(unsigned, 7, __ballot_sync(~0U, x > y));
  MEASURE(unsigned, 7, __reduce_add_sync(~0U, x));
  MEASURE(unsigned, 7, __match_any_sync(~0U, x));

  float* values = zeros<float>(4096);
  for (const int threads : {32, 256, 1024}) {
    show("barrier of " + std::to_string(threads) + " threads",
         cycles_each(8192, [&](int n) { barriers<<<1, threads>>>(n); }), "cycles");
  }
  show("iteration of a loop with one FMA, one warp",
       cycles_each(8192, [&](int n) { short_loop<<<1, 32>>>(values, n); }), "cycles");
  show("iteration of a loop with one FMA, 32 warps",
       cycles_each(8192, [&](int n) { short_loop<<<1, 1024>>>(values, n); }) / 8,
       "cycles of a scheduler");
  show("wmma 16x16x16, latency",
       cycles_each(4096, [&](int n) { matrix_products<1><<<1, 32>>>(values, n); }), "cycles");
  show("wmma 16x16x16, 16 warps",
       16 * 4 * 8192 / cycles_each(1024, [&](int n) { matrix_products<4><<<1, 512>>>(values, n); }),
       "FLOP a cycle");
}
