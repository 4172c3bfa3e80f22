// Roll call: ask the device for its limit instead of remembering a number.
#include <cuda_runtime.h>

#include "workbook/check.h"

__global__ void answer_roll_call(unsigned* block_of, unsigned* thread_of) {
  const unsigned slot = blockIdx.x * blockDim.x + threadIdx.x;
  block_of[slot] = blockIdx.x;
  thread_of[slot] = threadIdx.x;
}

void roll_call(unsigned* block_of, unsigned* thread_of, int blocks) {
  cudaDeviceProp properties{};
  CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));

  // A multiprocessor holds more threads than this, but only as several blocks.
  const int threads = properties.maxThreadsPerBlock;

  // The number of blocks comes first, then the threads in each.
  answer_roll_call<<<blocks, threads>>>(block_of, thread_of);
  CUDA_CHECK(cudaGetLastError());
}
