// The arithmetic of rungs 2 and 3, which differ only in how tiles reach shared memory. A block of
// four warps computes 128 x 128 of C, and each warp a quarter of that: 4 x 4 fragments.
#pragma once

#include "kernels/wmma_support.cuh"

namespace tensor_cores::warp_tile {

constexpr int block_edge = 128;
constexpr int block_depth = 32;
constexpr int warps = 4;
constexpr int warp_edge = 64;
constexpr int fragments = warp_edge / fragment_edge;  // along each side of a warp's tile

// A fragment is loaded eight rows at a time, 16 bytes from each. Rows of 64 or 256 bytes would put
// those pieces in the same banks; 16 bytes more a row spreads them over all 32.
constexpr int padding = 8;
constexpr int a_pitch = block_depth + padding;
constexpr int b_pitch = block_edge + padding;

// The tiles of A and B for one step along k.
template <typename Number>
struct alignas(128) Stage {
  Number a[block_edge][a_pitch];
  Number b[block_depth][b_pitch];
};

#if WMMA_FORMATS > 0

struct Sums {
  FragmentSum tile[fragments][fragments];
  int row = static_cast<int>(threadIdx.x / warp_size / 2 * warp_edge);  // within the block's tile
  int column = static_cast<int>(threadIdx.x / warp_size % 2 * warp_edge);

  __device__ Sums() {
    for (auto& line : tile) {
      for (FragmentSum& sums : line) wmma::fill_fragment(sums, 0.0f);
    }
  }

  // Eight fragment loads feed sixteen products. Rung 1 needs two loads for each.
  template <typename Number>
  __device__ void add_product(const Stage<Number>& stage) {
#pragma unroll
    for (int depth = 0; depth < block_depth; depth += fragment_edge) {
      FragmentB<Number> from_b[fragments];
#pragma unroll
      for (int j = 0; j < fragments; ++j) {
        wmma::load_matrix_sync(from_b[j], &stage.b[depth][column + j * fragment_edge], b_pitch);
      }
#pragma unroll
      for (int i = 0; i < fragments; ++i) {
        FragmentA<Number> from_a;
        wmma::load_matrix_sync(from_a, &stage.a[row + i * fragment_edge][depth], a_pitch);
#pragma unroll
        for (int j = 0; j < fragments; ++j) {
          wmma::mma_sync(tile[i][j], from_a, from_b[j], tile[i][j]);
        }
      }
    }
  }

  // Fragments that lie outside C are left out. None may lie partly outside.
  template <typename Number>
  __device__ void store(Scratch& scratch, Number* c, Shape shape, Corner block) const {
#pragma unroll
    for (int i = 0; i < fragments; ++i) {
#pragma unroll
      for (int j = 0; j < fragments; ++j) {
        const int top = block.row + row + i * fragment_edge;
        const int left = block.column + column + j * fragment_edge;
        if (top < shape.m && left < shape.n) {
          store_rounded(tile[i][j], scratch, c + elements(top, shape.n) + left, shape.n);
        }
      }
    }
  }
};

#endif

}  // namespace tensor_cores::warp_tile
