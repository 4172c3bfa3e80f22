// Rung 5: warp tiles (see warp_tile.cuh) and pipelined loads.
//
// Rung 4 loads, waits, computes, and loads again. Here shared memory holds three stages, and while
// the block computes from one, asynchronous copies fill the other two. Cards older than compute
// capability 8.0 make ordinary copies instead: the result is the same, but nothing overlaps.
#include <cuda_pipeline.h>

#include "matmul.h"
#include "warp_tile.cuh"

namespace matmul {
namespace {

constexpr int threads = 128;
constexpr int tile_rows = 64;
constexpr int tile_columns = 128;
constexpr int depth = 16;
constexpr int stage_count = 3;

struct alignas(16) Stage {
  // Transposed. The 4 spare floats spread a warp's writes over all banks (see chapter 05).
  float a[depth][tile_rows + 4];
  float b[depth][tile_columns];
};

// Starts a copy of `width` floats from global to shared memory, and does not wait for it.
template <int width>
__device__ __forceinline__ void copy_or_zero(float* to, const float* from, bool inside) {
  if (inside) {
    __pipeline_memcpy_async(to, from, width * sizeof(float));
  } else {
    for (int i = 0; i < width; ++i) to[i] = 0;
  }
}

// Starts the copies for the step that begins at k = `start`. If the caller knows that both tiles
// lie `wholly_inside` their matrices, the compiler drops the bounds checks.
template <int b_width, bool wholly_inside>
__device__ __forceinline__ void fill(Stage& stage, const Product<float>& product, Place corner,
                                     size_t start) {
  const auto [a, b, c, m, n, k, workspace] = product;

  // A copy cannot transpose, so A moves one float at a time. Eight threads share a row.
  const unsigned a_row = threadIdx.x / 8;
  const unsigned a_slice = threadIdx.x % 8;
  const float* from_a = a + (corner.row + a_row) * k + start + a_slice;
#pragma unroll
  for (int y = 0; y < tile_rows; y += threads / 8) {
#pragma unroll
    for (int x = 0; x < depth; x += 8) {
      const bool inside = wholly_inside || (corner.row + a_row + y < m && start + a_slice + x < k);
      copy_or_zero<1>(&stage.a[a_slice + x][a_row + y], from_a + y * k + x, inside);
    }
  }

  // A warp shares a row of B.
  const unsigned b_slice = threadIdx.x / 32;
  const unsigned b_column = threadIdx.x % 32 * b_width;
  const float* from_b = b + (start + b_slice) * n + corner.column + b_column;
#pragma unroll
  for (int y = 0; y < depth; y += threads / 32) {
#pragma unroll
    for (int x = 0; x < tile_columns; x += 32 * b_width) {
      const bool inside =
          wholly_inside || (start + b_slice + y < k && corner.column + b_column + x < n);
      copy_or_zero<b_width>(&stage.b[b_slice + y][b_column + x], from_b + y * n + x, inside);
    }
  }
}

// __launch_bounds__ tells the compiler the block size, so that it can budget the registers.
template <int b_width>
__global__ void __launch_bounds__(threads) multiply_pipelined(Product<float> product) {
  __shared__ Stage stages[stage_count];
  const Place corner = tile_corner(product.n, tile_rows, tile_columns);
  const bool whole_tile =
      corner.row + tile_rows <= product.m && corner.column + tile_columns <= product.n;

  // Each call commits one batch of copies, even an empty one, so that batches can be counted.
  size_t requested = 0;
  const auto request_next_step = [&](Stage& stage) {
    if (whole_tile && requested + depth <= product.k) {
      fill<b_width, true>(stage, product, corner, requested);
    } else if (requested < product.k) {
      fill<b_width, false>(stage, product, corner, requested);
    }
    __pipeline_commit();
    requested += depth;
  };
  for (int stage = 0; stage < stage_count - 1; ++stage) request_next_step(stages[stage]);

  ThreadTile<tile_columns, 8, 8> mine;
  int current = 0;
  int spare = stage_count - 1;
  for (size_t start = 0; start < product.k; start += depth) {
    // Wait for all of this thread's batches but the newest, then for the other threads. The same
    // barrier shows that all have finished the step before, so its stage may be filled again.
    __pipeline_wait_prior(stage_count - 2);
    __syncthreads();
    request_next_step(stages[spare]);
#pragma unroll
    for (int slice = 0; slice < depth; ++slice) {
      mine.accumulate(mine.load(stages[current].a[slice], stages[current].b[slice]));
    }
    spare = current;
    current = current + 1 == stage_count ? 0 : current + 1;
  }
  mine.store(product.c, product.m, product.n, corner);
}

}  // namespace

void pipelined(const Product<float>& product) {
  if (product.m == 0 || product.n == 0) return;
  const unsigned blocks = tile_count(product.m, product.n, tile_rows, tile_columns);
  if (rows_are_aligned(product.b, product.n)) {
    multiply_pipelined<4><<<blocks, threads>>>(product);
  } else {
    multiply_pipelined<1><<<blocks, threads>>>(product);
  }
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace matmul
