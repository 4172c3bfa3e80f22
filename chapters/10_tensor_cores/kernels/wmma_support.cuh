// What every WMMA kernel needs: fragment types, a test of the hardware and a way to store results.
#pragma once

#include <mma.h>

#include <cstddef>
#include <type_traits>

#include "tensor_cores.h"

// nvcc compiles a kernel once for each architecture and sets __CUDA_ARCH__ each time. WMMA came
// with 7.0 and learnt bfloat16 with 8.0. For older cards the kernels are compiled empty, and
// the ladder skips them.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define WMMA_FORMATS 2
#elif __CUDA_ARCH__ >= 700
#define WMMA_FORMATS 1
#else
#define WMMA_FORMATS 0
#endif

namespace tensor_cores {

constexpr int warp_size = 32;
constexpr int fragment_edge = 16;

#if WMMA_FORMATS > 0

template <typename Number>
constexpr bool wmma_accepts = std::is_same_v<Number, float16> || WMMA_FORMATS == 2;

namespace wmma = nvcuda::wmma;

// A fragment is a 16 x 16 matrix spread over the registers of a warp's 32 lanes. The three numbers
// are the m, n and k of the product that it takes part in.
template <typename Number>
using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, Number, wmma::row_major>;
template <typename Number>
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, Number, wmma::row_major>;
using FragmentSum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// Shared memory for one warp's sums. WMMA wants addresses that are multiples of 32 bytes.
struct alignas(32) Scratch {
  float values[fragment_edge * fragment_edge];
};

// Rounds a fragment of sums to 16 bits and stores it at `corner`, in a matrix `columns` wide.
// Which lane holds which sum is not documented, so the sums go through shared memory to get their
// places back.
template <typename Number>
__device__ void store_rounded(const FragmentSum& sums, Scratch& scratch, Number* corner,
                              std::size_t columns) {
  wmma::store_matrix_sync(scratch.values, sums, fragment_edge, wmma::mem_row_major);
  __syncwarp();  // each lane reads what other lanes stored
  for (unsigned index = threadIdx.x % warp_size; index < fragment_edge * fragment_edge;
       index += warp_size) {
    corner[index / fragment_edge * columns + index % fragment_edge] = Number(scratch.values[index]);
  }
  __syncwarp();  // and has done so before the next fragment overwrites it
}

#endif

}  // namespace tensor_cores
