// In fast mode a launch on the same bytes is not run again. Whatever changes them must be noticed.
#include <initializer_list>

#include "expect.cuh"

constexpr int kThreads = 1024, kRounds = 6;
__constant__ unsigned step = 1;

// Slow enough to be worth remembering.
__device__ unsigned mix(unsigned value) {
  for (int i = 0; i < 1000; ++i) value = (value ^ value >> 7) * 2654435761U;
  return value;
}

__global__ void hash(const unsigned* in, unsigned* out) {
  out[threadIdx.x] = mix(in[threadIdx.x]) + step;
}
__global__ void accumulate(const unsigned* in, unsigned* sums) {
  sums[threadIdx.x] += mix(in[threadIdx.x]);
}
__global__ void set_first(unsigned* values, unsigned value) { *values = value; }
__global__ void read_clock(const unsigned* in, unsigned* out) {
  out[threadIdx.x] = mix(in[threadIdx.x]) + clock();
}
__global__ void speak(const unsigned* in) {
  if (mix(in[threadIdx.x]) == 0 && threadIdx.x == 0) printf(".");
}

unsigned first(const unsigned* device) {
  unsigned value = 0;
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDefault);
  return value;
}

unsigned hashed(const unsigned* in, unsigned* out) {
  for (int round = 0; round < kRounds; ++round) hash<<<1, kThreads>>>(in, out);
  return first(out);
}

int main() {
  constexpr size_t bytes = kThreads * sizeof(unsigned);
  unsigned *in = nullptr, *out = nullptr, *managed = nullptr;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMallocManaged(&managed, bytes);
  cudaMemset(in, 0, bytes);
  EXPECT(hashed(in, out) == 1);
  cudaMemset(out, 0, bytes);
  EXPECT(hashed(in, out) == 1);

  set_first<<<1, 1>>>(in, 5);
  const unsigned of_five = hashed(in, out) - 1;
  EXPECT(of_five != 0);
  cudaMemset(in, 0, bytes);  // as before, but a kernel has written since
  EXPECT(hashed(in, out) == 1);
  const unsigned five = 5;
  cudaMemcpy(in, &five, sizeof five, cudaMemcpyHostToDevice);
  EXPECT(hashed(in, out) == of_five + 1);
  cudaMemcpyToSymbol(step, &five, sizeof five);
  EXPECT(hashed(in, out) == of_five + 5);
  for (const unsigned value : {0U, 5U}) {
    for (int i = 0; i < kThreads; ++i) managed[i] = value;
    EXPECT(hashed(managed, out) == (value == 0 ? 0 : of_five) + 5);
  }

  for (int round = 0; round < kRounds; ++round) {
    cudaMemset(out, 0, bytes);
    accumulate<<<1, kThreads>>>(in, out);
    accumulate<<<1, kThreads>>>(in, out);
    EXPECT(first(out) == 2 * of_five);
  }
  for (int round = 0; round < kRounds; ++round) accumulate<<<1, kThreads>>>(in, out);
  EXPECT(first(out) == (2 + kRounds) * of_five);

  cudaMemset(in, 0, bytes);
  for (unsigned round = 0, last = 0; round < kRounds; ++round) {
    speak<<<1, kThreads>>>(in);
    read_clock<<<1, kThreads>>>(in, out);
    EXPECT(first(out) > last);
    last = first(out);
  }
  for (unsigned* memory : {in, out, managed}) cudaFree(memory);
  return verdict();
}
