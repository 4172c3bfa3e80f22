// Cross-entropy (find the bug)
//
// A classifier gives each of `classes` (at least 1) a score, its logit. The loss of a row is
// -log(softmax(logits)[label]), and an online softmax finds it in one pass. Logits may be any
// finite numbers. This kernel has two bugs: one shows at once, and one only when all of a row's
// logits are far below zero. Mend both, and keep a row shared among threads.
//
// Check: python3 scripts/workbook.py check 14/cross_entropy
// Stuck: python3 scripts/workbook.py hint 14/cross_entropy
#include <cfloat>
#include <cmath>

#include "workbook/check.h"

constexpr int threads = 64;

// A block takes a row.
__global__ void loss_kernel(const float* logits, const int* labels, float* losses, int classes) {
  __shared__ float largest[threads];
  __shared__ float total[threads];  // of exp(logit - largest)
  const int thread = threadIdx.x;
  logits += size_t{blockIdx.x} * classes;

  // TODO: find and mend both bugs.
  float my_largest = 0;
  float my_total = 0;
  for (int i = thread; i < classes; i += threads) {
    const float logit = logits[i];
    const float larger = fmaxf(my_largest, logit);
    my_total = my_total * expf(my_largest - larger) + expf(logit - larger);
    my_largest = larger;
  }
  largest[thread] = my_largest;
  total[thread] = my_total;
  __syncthreads();

  for (int half = threads / 2; half > 0; half /= 2) {
    if (thread < half) {
      const int other = thread + half;
      const float larger = fmaxf(largest[thread], largest[other]);
      total[thread] += total[other];
      largest[thread] = larger;
    }
    __syncthreads();
  }
  if (thread == 0) losses[blockIdx.x] = largest[0] - logits[labels[blockIdx.x]] + logf(total[0]);
}

void cross_entropy(const float* logits, const int* labels, float* losses, int rows, int classes) {
  if (rows == 0) return;
  loss_kernel<<<rows, threads>>>(logits, labels, losses, classes);
  CUDA_CHECK(cudaGetLastError());
}
