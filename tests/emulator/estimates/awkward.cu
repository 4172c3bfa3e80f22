// Launches that a sample of blocks could misjudge or disturb. It prints the times between events.
#include <cstdio>

#include "show_time.cuh"

__global__ void count_launches(int* launches) {
  if (blockIdx.x == 0 && threadIdx.x == 0) printf("launch %d\n", ++*launches);
}

__device__ void* kept;
__global__ void allocate() { kept = malloc(64); }
__global__ void release() { free(kept); }

// Each block waits for the one before it.
__global__ void relay(int* baton) {
  while (atomicAdd(baton, 0) != blockIdx.x) {
  }
  atomicAdd(baton, 1);
}

__device__ void work_on(float* values, int item) {
  float x = values[item * 128 + threadIdx.x];
  for (int i = 0; i < 50; ++i) x = x * x + 1;
  values[item * 128 + threadIdx.x] = x;
}

__global__ void fixed_shares(float* values, int items) {
  for (int item = blockIdx.x; item < items; item += gridDim.x) work_on(values, item);
}

__global__ void from_a_queue(float* values, int items, int* next) {
  __shared__ int item;
  for (;;) {
    __syncthreads();
    if (threadIdx.x == 0) item = atomicAdd(next, 1);
    __syncthreads();
    if (item >= items) return;
    work_on(values, item);
  }
}

int main() {
  constexpr int kItems = 512;
  int* counters;
  float* values;
  cudaMalloc(&counters, 3 * sizeof(int));
  cudaMalloc(&values, kItems * 128 * sizeof(float));
  cudaMemset(counters, 0, 3 * sizeof(int));
  cudaMemset(values, 0, kItems * 128 * sizeof(float));

  count_launches<<<1, 32>>>(counters);
  count_launches<<<1, 32>>>(counters);
  allocate<<<1, 1>>>();
  release<<<1, 1>>>();
  show_time("relay", [&] { relay<<<100, 1>>>(counters + 1); });
  show_time("one_block", [&] { fixed_shares<<<1, 128>>>(values, kItems); });
  show_time("many_blocks", [&] { fixed_shares<<<128, 128>>>(values, kItems); });
  show_time("queue", [&] { from_a_queue<<<128, 128>>>(values, kItems, counters + 2); });
  cudaFree(values);
  cudaFree(counters);
}
