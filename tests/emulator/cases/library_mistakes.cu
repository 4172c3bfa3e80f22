// Mistakes in calls of cuBLAS and cuRAND, each beside its near miss.
#include <cublas_v2.h>
#include <curand_kernel.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#include <initializer_list>
#include <nvtx3/nvtx3.hpp>

#include "cases.h"

namespace {

const float one = 1, zero = 0;
constexpr auto N = CUBLAS_OP_N;

cublasHandle_t new_handle() {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  return handle;
}

// Row-major C (2 x 3) = A (2 x 4) * B (4 x 3).
cublasStatus_t multiply(const float* a, int lda, const float* b, float beta, float* c) {
  const cublasHandle_t h = new_handle();
  const auto status = cublasSgemm(h, N, N, 3, 2, 4, &one, b, 3, a, lda, &beta, c, 3);  // <- here
  cudaDeviceSynchronize();
  return status;
}

CORRECT(cublas_row_major_product_into_fresh_memory) {
  const nvtx3::scoped_range range("product");
  float* c = fresh<float>(6);
  CHECK(multiply(ramp<float>(8), 4, ramp<float>(12), 0, c) == CUBLAS_STATUS_SUCCESS);
  CHECK(fetch(c + 5) == 4 * 2 + 5 * 5 + 6 * 8 + 7 * 11);
}

MISTAKE(cublas_leading_dimension_too_small, "library-argument", kAnyMode) {
  CHECK(multiply(ramp<float>(8), 2, ramp<float>(12), 0, fresh<float>(6)) ==
        CUBLAS_STATUS_INVALID_VALUE);
}

MISTAKE(cublas_leading_dimension_too_large, "global-out-of-bounds", kAnyMode) {
  multiply(ramp<float>(8), 5, ramp<float>(12), 0, fresh<float>(6));
}

MISTAKE(cublas_given_host_memory, "host-pointer-in-kernel", kAnyMode) {
  const float a[8] = {};
  multiply(a, 4, ramp<float>(12), 0, fresh<float>(6));
}

MISTAKE(cublas_adds_to_fresh_memory, "uninitialized-global", kHooks) {
  multiply(ramp<float>(8), 4, ramp<float>(12), 1, fresh<float>(6));
}

MISTAKE(cublas_given_freed_memory, "use-after-free", kAnyMode) {
  float *a = ramp<float>(8), *b = ramp<float>(12), *c = fresh<float>(6);
  cudaFree(a);
  multiply(a, 4, b, 0, c);
}

MISTAKE(cublas_result_on_the_device_in_host_mode, "library-argument", kAnyMode) {
  cublasSasum(new_handle(), 8, ramp<float>(8), 1, fresh<float>(1));  // <- here
}

MISTAKE(cublas_handle_destroyed, "invalid-handle", kAnyMode) {
  const cublasHandle_t handle = new_handle();
  cublasDestroy(handle);
  cublasSscal(handle, 8, &zero, ramp<float>(8), 1);  // <- here
}

CORRECT(cublas_large_product_on_every_core) {
  constexpr int n = 333;
  float *ones = fresh<float>(n * n), *c = fresh<float>(n * n), sum = 0;
  const cublasHandle_t handle = new_handle();
  cublasScopy(handle, n * n, ramp<float>(2) + 1, 0, ones, 1);
  cublasSgemm(handle, N, N, n, n, n, &one, ones, n, ones, n, &zero, c, n);
  cublasSasum(handle, n * n, c, 1, &sum);
  CHECK(sum == static_cast<float>(n * n * n));
}

__global__ void count_up(float* values) {
  values[threadIdx.x] = threadIdx.x;  // <- here
}

float sum_in_other_stream(bool waits) {
  cudaStream_t first = nullptr, second = nullptr;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  nvtxNameCudaStreamA(second, "sums");
  float *values = zeros<float>(8), sum = 0;
  const cublasHandle_t handle = new_handle();
  cublasSetStream(handle, second);
  count_up<<<1, 8, 0, first>>>(values);
  if (waits) cudaStreamSynchronize(first);
  cublasSasum(handle, 8, values, 1, &sum);
  cudaDeviceSynchronize();
  return sum;
}

CORRECT(cublas_after_the_other_stream) { CHECK(sum_in_other_stream(true) == 28); }
MISTAKE(cublas_beside_the_other_stream, "global-race", kHooks) { sum_in_other_stream(false); }

MISTAKE(cublas_is_named_in_a_race, "missing-synchronization", kHooks) {
  float* values = nullptr;
  cudaMallocManaged(&values, sizeof(float));
  *values = 1;
  cublasSscal(new_handle(), 1, &one, values, 1);
  *values = 2;  // <- here, saying cublasSscal reads it
  cudaDeviceSynchronize();
}

curandGenerator_t new_generator(curandRngType_t type = CURAND_RNG_PSEUDO_DEFAULT) {
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator, type);
  return generator;
}

MISTAKE(curand_odd_count_of_normals, "library-argument", kAnyMode) {
  curandGenerateNormal(new_generator(), fresh<float>(7), 7, 0, 1);  // <- here
}

MISTAKE(curand_count_in_bytes, "global-out-of-bounds", kAnyMode) {
  curandGenerateUniform(new_generator(), fresh<float>(8), 8 * sizeof(float));  // <- here
}

MISTAKE(curand_seed_for_a_quasirandom_generator, "library-argument", kAnyMode) {
  curandSetPseudoRandomGeneratorSeed(new_generator(CURAND_RNG_QUASI_SOBOL32), 1);  // <- here
}

// In any dimension, scrambled or not, the first 64 points lie one in each sixty-fourth.
CORRECT(curand_sobol_points_are_evenly_spread) {
  constexpr int dimensions = 200;
  static unsigned numbers[dimensions][64];
  for (const auto type : {CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32}) {
    const curandGenerator_t generator = new_generator(type);
    curandSetQuasiRandomGeneratorDimensions(generator, dimensions);
    unsigned* device = fresh<unsigned>(dimensions * 64);
    curandGenerate(generator, device, dimensions * 64);
    cudaMemcpy(numbers, device, sizeof numbers, cudaMemcpyDeviceToHost);
    for (const auto& dimension : numbers) {
      unsigned long long parts = 0;
      for (const unsigned number : dimension) parts |= 1ULL << (number >> 26);
      CHECK(parts == ~0ULL);
    }
    CHECK((numbers[1][0] == 0) == (type == CURAND_RNG_QUASI_SOBOL32));
  }
}

// No recording covers Poisson numbers, as their sequence is the emulator's own.
CORRECT(curand_poisson_has_its_mean_and_variance) {
  constexpr int count = 20000;
  static unsigned numbers[count];
  for (const auto type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A}) {
    for (const double lambda : {0.5, 30.0, 4000.0}) {
      curandGenerator_t generator = nullptr;
      curandCreateGeneratorHost(&generator, type);
      curandGeneratePoisson(generator, numbers, count, lambda);
      double mean = 0, variance = 0;
      for (const unsigned number : numbers) {
        mean += number / double{count};
        variance += (number - lambda) * (number - lambda) / count;
      }
      CHECK(fabs(mean - lambda) < 4 * sqrt(lambda / count) && fabs(variance / lambda - 1) < 0.06);
    }
  }
}

}  // namespace
