// What nvcc accepts and Clang, left to itself, does not.
#include <limits>
#include <type_traits>
#include <utility>

#include "dialect.cuh"

__managed__ int counter = 5;
__constant__ int table[2];

struct Point {
  float x, y;
  __device__ Point() : x(0), y(0) {}
};

__device__ unsigned volume(dim3 size) { return size.x * size.y * size.z; }
__device__ unsigned through_reference(const unsigned& value) { return value; }

// The operand must be a constant, which it is only once the function is inlined.
__device__ __forceinline__ int plus(int value, int constant) {
  asm("add.s32 %0, %0, %1;" : "+r"(value) : "n"(constant));
  return value;
}

template <class T>
__global__ void kernel(int first, int second = 7) {
  static_assert(std::is_same_v<decltype(threadIdx), const uint3>);
  auto thread = threadIdx;
  thread.x += 1;
  EXPECT(thread.x == through_reference(threadIdx.x) + 1 && volume(blockDim) == 4 && warpSize == 32);
  EXPECT(first == 1 && second == 7 && plus(table[1], 3) == 23);

  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  EXPECT(lane == threadIdx.x + 2 * threadIdx.y);

  __shared__ T points[2][2], last;
  points[threadIdx.y][threadIdx.x].x = threadIdx.x + 2 * threadIdx.y;
  if (threadIdx.x + threadIdx.y == 0) last.y = 9;
  __syncthreads();
  EXPECT(points[1][1].x == 3 && last.y == 9);

  constexpr int kLargest = std::numeric_limits<int>::max();
  int* own = new int(kLargest);
  EXPECT(std::move(*own) == 0x7fffffff);
  delete own;
#if __CUDA_ARCH__ == 900 && defined(__NVCC__)
  atomicAdd(&counter, 1);
#endif
}

// The division never runs, so it must not warn, though the back end lifts it out of the loop.
__global__ void divide_if_any(int total, int parts, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    if (parts != 0) counter += total / parts;
  }
}

int main() {
  divide_if_any<<<1, 1>>>(100, 0, 4);
  const int values[] = {10, 20};
  cudaMemcpyToSymbol(table, values, sizeof values);
  int side = 2;
  const dim3 block = {side, side};
  // clang-format off
  kernel<Point> << <{1, 1}, block >> > (1);
  // clang-format on
  launch_from_header();
  cudaDeviceSynchronize();
  EXPECT(counter == 9);
  return verdict();
}
