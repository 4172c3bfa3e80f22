// All distances: a solution
//
// A thread computes 4 x 4 distances. For each coordinate it loads 4 + 4 values into registers
// and makes 16 terms of them: half a load per term.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

constexpr int dimensions = 16;
constexpr int block_side = 16;
constexpr int per_thread = 4;
constexpr int tile = block_side * per_thread;

// Copies `tile` points, coordinate by coordinate. Points past the end become zeros.
__device__ void load_points(float (&shared)[dimensions][tile], const float* points, int first,
                            int count) {
  for (int point = threadIdx.y; point < tile; point += block_side) {
    shared[threadIdx.x][point] =
        first + point < count ? points[(first + point) * dimensions + threadIdx.x] : 0.0f;
  }
}

__global__ void measure(const float* points, float* table, int count) {
  __shared__ float down[dimensions][tile];
  __shared__ float across[dimensions][tile];
  load_points(down, points, blockIdx.y * tile, count);
  load_points(across, points, blockIdx.x * tile, count);
  __syncthreads();

  float sums[per_thread][per_thread] = {};
  for (int coordinate = 0; coordinate < dimensions; ++coordinate) {
    float a[per_thread];
    float b[per_thread];
    for (int i = 0; i < per_thread; ++i) {
      a[i] = down[coordinate][threadIdx.y + i * block_side];
      b[i] = across[coordinate][threadIdx.x + i * block_side];
    }
    for (int i = 0; i < per_thread; ++i) {
      for (int j = 0; j < per_thread; ++j) {
        const float difference = a[i] - b[j];  // registers only
        sums[i][j] += difference * difference;
      }
    }
  }
  for (int i = 0; i < per_thread; ++i) {
    for (int j = 0; j < per_thread; ++j) {
      // Each of the 16 results needs its own bounds check.
      const int row = blockIdx.y * tile + threadIdx.y + i * block_side;
      const int column = blockIdx.x * tile + threadIdx.x + j * block_side;
      if (row < count && column < count) table[row * count + column] = sums[i][j];
    }
  }
}

void distances(const float* points, float* table, int count) {
  if (count == 0) return;
  const unsigned tiles = (count + tile - 1) / tile;
  measure<<<dim3(tiles, tiles), dim3(block_side, block_side)>>>(points, table, count);
  CUDA_CHECK(cudaGetLastError());
}
