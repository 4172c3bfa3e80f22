// A dot product: a solution
//
// A tree that halves its width needs a power of two: from 192 it comes to 3 and drops a value.
// And a warp's threads need not move in step, so the last levels need a barrier too, if only
// the warp's own.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

constexpr unsigned block_size = 256;

__global__ void multiply_and_sum(const int* a, const int* b, std::size_t count, int* result) {
  __shared__ int sums[block_size];
  const unsigned thread = threadIdx.x;
  const std::size_t index = std::size_t{blockIdx.x} * block_size + thread;
  sums[thread] = index < count ? a[index] * b[index] : 0;
  __syncthreads();

  unsigned half = block_size / 2;
  for (; half > 32; half /= 2) {
    if (thread < half) sums[thread] += sums[thread + half];
    __syncthreads();
  }
  // Only the first warp is still at work.
  for (; half > 0; half /= 2) {
    if (thread < half) sums[thread] += sums[thread + half];
    __syncwarp();  // outside the `if`: all 32 lanes must reach it
  }
  if (thread == 0) atomicAdd(result, sums[0]);
}

void dot_product(const int* a, const int* b, std::size_t count, int* result) {
  CUDA_CHECK(cudaMemset(result, 0, sizeof(int)));
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>((count + block_size - 1) / block_size);
  multiply_and_sum<<<blocks, block_size>>>(a, b, count, result);
  CUDA_CHECK(cudaGetLastError());
}
