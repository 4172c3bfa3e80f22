// Ordering pairs (find the bug)
//
// For each pair of neighbours (0 and 1, 2 and 3, ...), out should get the smaller value first and
// the larger second. Both arrays are on the device, and the count is even.
//
// Every thread passes a __syncthreads() before it reads its partner's value. Yet this program is
// not valid CUDA, and on a GPU it may hang. Find out why, and mend it.
//
// Check: python3 scripts/workbook.py check 6/order_pairs
// Stuck: python3 scripts/workbook.py hint 6/order_pairs
#include <cuda_runtime.h>

#include "workbook/check.h"

constexpr int block_size = 128;

// TODO: mend this kernel.
__global__ void order_pairs_kernel(const float* in, float* out, int count) {
  __shared__ float values[block_size];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) {
    const float mine = in[index];
    values[threadIdx.x] = mine;
    if (threadIdx.x % 2 == 0) {
      __syncthreads();
      out[index] = fminf(mine, values[threadIdx.x + 1]);
    } else {
      __syncthreads();
      out[index] = fmaxf(mine, values[threadIdx.x - 1]);
    }
  }
}

void order_pairs(const float* in, float* out, int count) {
  if (count == 0) return;
  order_pairs_kernel<<<(count + block_size - 1) / block_size, block_size>>>(in, out, count);
  CUDA_CHECK(cudaGetLastError());
}
