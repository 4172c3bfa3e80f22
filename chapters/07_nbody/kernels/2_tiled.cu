// Rung 2: a block fetches a tile of bodies into shared memory once, and all its threads use it.
// This is how NVIDIA's nbody sample works.
#include "gravity.cuh"

namespace nbody {

constexpr int tile_size = 256;

// The launch bound makes the compiler leave enough registers for the largest block.
template <class Real>
__global__ void __launch_bounds__(1024)
    tiled_kernel(const Body<Real>* bodies, Real* accelerations, int count, Real softening_squared) {
  __shared__ Body<Real> tile[tile_size];

  // Threads past the last body stay: they still have to help to fetch the tiles.
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const Body<Real> target = body_or_padding(bodies, index, count);
  Vector<Real> sum = {0, 0, 0};

  for (int first = 0; first < count; first += tile_size) {
    for (int slot = threadIdx.x; slot < tile_size; slot += blockDim.x) {
      tile[slot] = body_or_padding(bodies, first + slot, count);
    }
    __syncthreads();  // nobody reads the tile before all of it is there

    // A sum for each tile is more accurate: small terms added to a large total lose their digits.
    Vector<Real> part = {0, 0, 0};
#pragma unroll 8
    for (int slot = 0; slot < tile_size; ++slot) {
      const Body<Real> source = tile[slot];  // all lanes read one address: a broadcast
      add_pull(target, source, softening_squared, part);
    }
    sum = {sum.x + part.x, sum.y + part.y, sum.z + part.z};
    __syncthreads();  // nobody overwrites the tile while another thread still reads it
  }

  if (index >= count) return;
  accelerations[index] = sum.x;
  accelerations[count + index] = sum.y;
  accelerations[2 * count + index] = sum.z;
}

template <class Real>
void tiled(const Body<Real>* bodies, Real* accelerations, int count, Real softening,
           int block_size) {
  if (count == 0) return;
  const unsigned blocks = workbook::blocks_for(count, block_size);
  tiled_kernel<<<blocks, block_size>>>(bodies, accelerations, count, softening * softening);
  CUDA_CHECK(cudaGetLastError());
}

template void tiled(const Body<float>*, float*, int, float, int);
template void tiled(const Body<double>*, double*, int, double, int);

}  // namespace nbody
