// Cheapest trips: a solution
//
// The loop needs two barriers: one between filling the tiles and reading them, and one between
// reading them and filling them again. With 16 cities or fewer there is no "again".
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

constexpr int tile = 16;
constexpr int no_flight = 1 << 29;  // dearer than any trip, and twice this still fits in an int

__global__ void search_stops(const int* fares, int* trips, int cities) {
  __shared__ int first_flights[tile][tile];
  __shared__ int second_flights[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int from = blockIdx.y * tile + y;
  const int to = blockIdx.x * tile + x;

  int cheapest = no_flight;
  for (int start = 0; start < cities; start += tile) {
    first_flights[y][x] =
        from < cities && start + x < cities ? fares[from * cities + start + x] : no_flight;
    second_flights[y][x] =
        start + y < cities && to < cities ? fares[(start + y) * cities + to] : no_flight;
    __syncthreads();  // the tiles are full
    for (int stop = 0; stop < tile; ++stop) {
      cheapest = min(cheapest, first_flights[y][stop] + second_flights[stop][x]);
    }
    __syncthreads();  // nobody still reads the tiles, so they may be overwritten
  }
  if (from < cities && to < cities) trips[from * cities + to] = cheapest;
}

void cheapest_trips(const int* fares, int* trips, int cities) {
  if (cities == 0) return;
  const unsigned tiles = (cities + tile - 1) / tile;
  search_stops<<<dim3(tiles, tiles), dim3(tile, tile)>>>(fares, trips, cities);
  CUDA_CHECK(cudaGetLastError());
}
