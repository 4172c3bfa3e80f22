// Collatz steps: a solution
//
// The lanes of a warp leave the loop at different times, and the warp stays until the last has
// left. No sorting can help, since an item's length is known only once the work is done. Divergence
// never changes a result, though: each thread's code means just what it says.
#include <cuda_runtime.h>

#include "workbook/check.h"

__global__ void collatz_kernel(const int* starts, int* steps, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;

  unsigned long long n = starts[index];  // 159,487 already climbs past 32 bits
  int taken = 0;
  while (n > 1) {
    // Both sides are so short that the compiler computes both and picks one, with no branch.
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    ++taken;
  }
  steps[index] = taken;
}

void collatz(const int* starts, int* steps, int count) {
  if (count == 0) return;  // a grid of no blocks is an error
  collatz_kernel<<<(count + 255) / 256, 256>>>(starts, steps, count);
  CUDA_CHECK(cudaGetLastError());
}
