// Reverses 64 numbers through shared memory, with a mistake. docs/debugging.md walks through it.
#include <cstdio>

constexpr int count = 64;

__global__ void reverse(int* data) {
  __shared__ int stage[count];
  stage[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = stage[count - 1 - threadIdx.x];
}

int main() {
  int numbers[count];
  for (int i = 0; i < count; ++i) numbers[i] = i;
  int* data = nullptr;
  cudaMalloc(&data, sizeof numbers);
  cudaMemcpy(data, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  reverse<<<1, count>>>(data);
  cudaMemcpy(numbers, data, sizeof numbers, cudaMemcpyDeviceToHost);
  std::printf("The last number is now %d.\n", numbers[count - 1]);
  cudaFree(data);
}
