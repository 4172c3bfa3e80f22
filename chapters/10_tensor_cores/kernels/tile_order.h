// Which tiles a persistent block computes, and in what order. Reading main memory costs both time
// and power, so tiles that are computed at the same moment should share their rows of A and columns
// of B through the L2 cache.
#pragma once

#include "tensor_cores.h"

namespace tensor_cores {

// Tiles are numbered down the columns of a band 2048 rows high, band after band. The 128 or so that
// run together, a wave, then cover a square of C, the shape that needs the least of A and B.
constexpr int band_rows = 2048;

__host__ __device__ inline Corner corner_by_bands(int tile, Shape shape, int rows, int columns) {
  const int down = divide_up(shape.m, rows);
  const int across = divide_up(shape.n, columns);
  const int full_height = band_rows / rows;
  const int band = tile / (full_height * across);
  const int within = tile % (full_height * across);
  const int remaining = down - band * full_height;
  const int height = remaining < full_height ? remaining : full_height;
  // Every second band runs right to left, and so starts with the columns that are in the cache.
  const int column = band % 2 == 0 ? within / height : across - 1 - within / height;
  return {(band * full_height + within % height) * rows, column * columns};
}

// Likewise every second wave runs backwards along k: the end of a row was the last to be cached.
__host__ __device__ inline int step_in_wave(int step, int steps, int wave) {
  return wave % 2 == 0 ? step : steps - 1 - step;
}

// The fewest workers that finish in as many waves as all of them would. 2048 tiles take 16 waves on
// 132 multiprocessors and also on 128, and waves of 128 are exact squares.
inline int count_workers(int tiles, int available) {
  return divide_up(tiles, divide_up(tiles, available));
}

}  // namespace tensor_cores
