// Nearest neighbour: a solution
//
// Both bugs were in the ragged end. Threads past the last point returned early, but their block
// still needed them to fetch their slots of every tile. And the last tile was padded with points at
// the origin. Padding must be harmless to the operation at hand: a mass of 0 is, to a sum of
// forces, but a point at 0 is not, to a minimum.
#include <cuda_runtime.h>

#include <cmath>

#include "workbook/check.h"

struct Point {
  float x, y;
};

constexpr int tile_size = 64;

__global__ void nearest_kernel(const Point* points, float* distances, int count) {
  __shared__ Point tile[tile_size];
  const int index = blockIdx.x * tile_size + threadIdx.x;
  // A thread with no point of its own stays to fetch tiles, and stores no result.
  const Point mine = index < count ? points[index] : Point{0, 0};

  float least = INFINITY;
  for (int first = 0; first < count; first += tile_size) {
    const int fetched = first + threadIdx.x;
    // Padding that lies infinitely far away is nobody's nearest neighbour.
    tile[threadIdx.x] = fetched < count ? points[fetched] : Point{INFINITY, 0};
    __syncthreads();
    for (int slot = 0; slot < tile_size; ++slot) {
      const float dx = tile[slot].x - mine.x;
      const float dy = tile[slot].y - mine.y;
      if (first + slot != index) least = fminf(least, dx * dx + dy * dy);
    }
    __syncthreads();
  }
  if (index < count) distances[index] = sqrtf(least);
}

void nearest(const Point* points, float* distances, int count) {
  if (count == 0) return;
  nearest_kernel<<<(count + tile_size - 1) / tile_size, tile_size>>>(points, distances, count);
  CUDA_CHECK(cudaGetLastError());
}
