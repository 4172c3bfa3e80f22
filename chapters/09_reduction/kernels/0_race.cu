// A race and its cure. `*counter += 1` is three steps: load, add, store. Threads that load the
// same old value all store the same new one, and all but one of their additions are lost.
#include "reduction.h"
#include "workbook/launch.h"

namespace reduction {
namespace {

__global__ void add_one_racing(unsigned* counter) { *counter += 1; }

// An atomic operation does the three steps as one, which no other thread can get between.
__global__ void add_one_atomically(unsigned* counter) { atomicAdd(counter, 1u); }

}  // namespace

void count_with_race(unsigned* counter, unsigned blocks) {
  CUDA_CHECK(cudaMemsetAsync(counter, 0, sizeof(unsigned)));
  if (blocks == 0) return;
  add_one_racing<<<blocks, race_block_size>>>(counter);
  CUDA_CHECK(cudaGetLastError());
}

void count_with_atomic(unsigned* counter, unsigned blocks) {
  CUDA_CHECK(cudaMemsetAsync(counter, 0, sizeof(unsigned)));
  if (blocks == 0) return;
  add_one_atomically<<<blocks, race_block_size>>>(counter);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace reduction
