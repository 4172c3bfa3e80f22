// In fast mode, the blocks at the end of a grid that did nothing are left out the next time. A
// block that has looked at global memory, or has printed, is not one of those.
#include "expect.cuh"

constexpr int kBlocks = 200, kThreads = 64, kAll = kBlocks * kThreads, kRounds = 3;
__constant__ int limit;

__device__ int own_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void count_below_argument(int* counts, int n) {
  if (own_index() < n) ++counts[own_index()];
}
__global__ void count_below_constant(int* counts) {
  if (own_index() < limit) ++counts[own_index()];
}
__global__ void count_below_global(int* counts, const int* n) {
  if (own_index() < *n) ++counts[own_index()];
}
__global__ void speak_at_the_end() {
  if (own_index() == kAll - 1) printf(".");
}

int main() {
  int *counts = nullptr, *n = nullptr;
  cudaMallocManaged(&counts, kAll * sizeof(int));
  cudaMallocManaged(&n, sizeof(int));
  for (const int size : {0, 1, kThreads + 1, kAll / 3, kAll}) {
    cudaMemset(counts, 0, kAll * sizeof(int));
    cudaMemcpy(n, &size, sizeof size, cudaMemcpyDefault);
    cudaMemcpyToSymbol(limit, &size, sizeof size);
    for (int round = 0; round < kRounds; ++round) {
      count_below_argument<<<kBlocks, kThreads>>>(counts, size);
      count_below_constant<<<kBlocks, kThreads>>>(counts);
      count_below_global<<<kBlocks, kThreads>>>(counts, n);
    }
    speak_at_the_end<<<kBlocks, kThreads>>>();
    cudaDeviceSynchronize();
    for (int i = 0; i < kAll && failures == 0; ++i)
      EXPECT(counts[i] == (i < size ? 3 * kRounds : 0));
  }
  cudaFree(counts);
  cudaFree(n);
  return verdict();
}
