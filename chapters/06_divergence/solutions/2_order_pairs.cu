// Ordering pairs: a solution
//
// A barrier is a place in the code, and every thread of the block that is still running must reach
// that same place. Two barriers in two branches are two places. The cure is to end the branch,
// meet, and branch again.
#include <cuda_runtime.h>

#include "workbook/check.h"

constexpr int block_size = 128;

__global__ void order_pairs_kernel(const float* in, float* out, int count) {
  __shared__ float values[block_size];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const float mine = index < count ? in[index] : 0;
  values[threadIdx.x] = mine;
  __syncthreads();  // outside every branch, the bounds check too
  if (index >= count) return;

  // Flipping the lowest bit gives the partner of an even thread and of an odd one alike.
  const float partner = values[threadIdx.x ^ 1];
  out[index] = threadIdx.x % 2 == 0 ? fminf(mine, partner) : fmaxf(mine, partner);
}

void order_pairs(const float* in, float* out, int count) {
  if (count == 0) return;
  order_pairs_kernel<<<(count + block_size - 1) / block_size, block_size>>>(in, out, count);
  CUDA_CHECK(cudaGetLastError());
}
