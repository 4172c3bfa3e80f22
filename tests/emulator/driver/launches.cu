// Launches from a kernel. It needs -rdc=true.
#include "expect.cuh"

namespace steps {

template <class T, int kFactor = 2>
__global__ void __launch_bounds__(64) scale(const T* from, T* to, size_t n) {
  if (threadIdx.x < n) to[threadIdx.x] = kFactor * from[threadIdx.x];
}

}  // namespace steps

__global__ void add_up(const float* values, int n, float* sum) {
  for (int i = 0; i < n; ++i) *sum += values[i];
}

__global__ void parent(float* values, float* scaled, float* sum) {
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x != 0) return;
  steps::scale<<<1, 32>>>(values, scaled, 8);
  steps::scale<float, 5><<<1, 32>>>(scaled, scaled, 4);
  add_up<<<1, 1, 0, cudaStreamTailLaunch>>>(scaled, 8, sum);
  EXPECT(cudaGetLastError() == cudaSuccess);
}

template <class T>
__global__ void count_nodes(T* count, int depth) {
  atomicAdd(count, T{1});
  if (depth > 0) count_nodes<<<1, 2>>>(count, depth - 1);
}

int main() {
  float* memory = nullptr;
  int* count = nullptr;
  cudaMallocManaged(&memory, 17 * sizeof(float));
  cudaMallocManaged(&count, sizeof(int));
  memory[16] = 0;
  *count = 0;
  parent<<<1, 8>>>(memory, memory + 8, memory + 16);
  count_nodes<<<1, 1>>>(count, 3);
  cudaDeviceSynchronize();
  EXPECT(memory[16] == 10 * (0 + 1 + 2 + 3) + 2 * (4 + 5 + 6 + 7));
  EXPECT(*count == 15);
  cudaFree(memory);
  cudaFree(count);
  return verdict();
}
