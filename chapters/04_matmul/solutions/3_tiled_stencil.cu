// A tiled stencil: a solution
//
// A block's 16 x 16 outputs need a 20 x 20 patch of inputs: the tile and a border, or halo.
// Loading the patch once takes 400 loads for 256 outputs, about 1.6 each.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

constexpr int tile = 16;
constexpr int radius = 2;

__device__ int pixel_or_zero(const int* image, int row, int column, int height, int width) {
  const bool inside = row >= 0 && row < height && column >= 0 && column < width;
  return inside ? image[static_cast<std::size_t>(row) * width + column] : 0;
}

__global__ void sum_neighbours(const int* image, int* sums, int height, int width) {
  constexpr int side = tile + 2 * radius;
  __shared__ int patch[side][side];
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;

  // The patch has more pixels than the block has threads, so some threads load two. Threads whose
  // own pixel lies outside the image must help as well.
  for (int index = threadIdx.y * tile + threadIdx.x; index < side * side; index += tile * tile) {
    const int y = index / side;
    const int x = index % side;
    patch[y][x] = pixel_or_zero(image, top + y - radius, left + x - radius, height, width);
  }
  __syncthreads();

  const int row = top + threadIdx.y;
  const int column = left + threadIdx.x;
  if (row >= height || column >= width) return;
  int sum = 0;
  // The patch starts `radius` above and left of the tile, so these offsets start at 0.
  for (int down = 0; down <= 2 * radius; ++down) {
    for (int right = 0; right <= 2 * radius; ++right) {
      sum += patch[threadIdx.y + down][threadIdx.x + right];
    }
  }
  sums[static_cast<std::size_t>(row) * width + column] = sum;
}

void tiled_stencil(const int* image, int* sums, int height, int width) {
  if (height == 0 || width == 0) return;
  const dim3 grid((width + tile - 1) / tile, (height + tile - 1) / tile);
  sum_neighbours<<<grid, dim3(tile, tile)>>>(image, sums, height, width);
  CUDA_CHECK(cudaGetLastError());
}
