// In fast mode a product of the same bytes is not worked out again. Whatever changes it must be
// noticed, and it must take as long on the modelled card.
#include <cublas_v2.h>

#include <cmath>
#include <vector>

#include "expect.cuh"

constexpr int kSide = 192, kElements = kSide * kSide, kRounds = 4;

void fill(float* device, float value) {
  const std::vector<float> values(kElements, value);
  cudaMemcpy(device, values.data(), kElements * sizeof(float), cudaMemcpyHostToDevice);
}

__global__ void set_first(float* values, float value) { *values = value; }

int main() {
  float *a = nullptr, *b = nullptr, *c = nullptr;
  for (float** matrix : {&a, &b, &c}) cudaMalloc(matrix, kElements * sizeof(float));
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  const auto multiply = [&](float alpha, float beta, int depth) {
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, kSide, kSide, depth, &alpha, a, kSide, b, kSide,
                &beta, c, kSide);
  };
  const auto corner_after = [&](float alpha, float beta, int depth) {
    for (int round = 0; round < kRounds; ++round) multiply(alpha, beta, depth);
    float corner = 0;
    cudaMemcpy(&corner, c, sizeof corner, cudaMemcpyDeviceToHost);
    return corner;
  };
  cudaEvent_t start = nullptr, stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  const auto milliseconds = [&] {
    cudaEventRecord(start);
    multiply(1, 0, kSide);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float elapsed = 0;
    cudaEventElapsedTime(&elapsed, start, stop);
    return elapsed;
  };

  fill(a, 1);
  fill(b, 2);
  const float at_first = milliseconds();
  EXPECT(corner_after(1, 0, kSide) == 2 * kSide);
  EXPECT(at_first > 0 && std::fabs(milliseconds() - at_first) < at_first / 100);
  EXPECT(corner_after(3, 0, kSide) == 6 * kSide);
  EXPECT(corner_after(1, 0, kSide) == 2 * kSide);
  EXPECT(corner_after(1, 0, kSide - 1) == 2 * (kSide - 1));
  fill(b, 5);
  EXPECT(corner_after(1, 0, kSide) == 5 * kSide);
  set_first<<<1, 1>>>(a, 2);
  EXPECT(corner_after(1, 0, kSide) == 5 * (kSide + 1));
  fill(c, 0);
  EXPECT(corner_after(1, 1, kSide) == kRounds * 5 * (kSide + 1));

  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  cublasDestroy(handle);
  for (float* matrix : {a, b, c}) cudaFree(matrix);
  return verdict();
}
