// Rung 4: each pair once. By Newton's third law two bodies pull on each other along the same line,
// so one distance serves both: 17 instructions for two interactions, where rung 3 takes 13 for one.
//
// The difficulty is the reactions. Every thread now has something to add to every other body, and
// an atomic for each would cost far more than was saved. So they travel in registers:
//
//   - A warp takes two tiles. It keeps the "residents" of one in registers, 8 in each lane.
//   - The "visitors" of the other come 32 at a time, in a strip, one for each lane.
//   - At every step each visitor moves on by one lane, and the sum of its reactions goes with it.
//   - After 32 steps it has met all the residents, and only then is its sum added to memory.
#include "gravity.cuh"

namespace nbody {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_warps_per_block = 4;
constexpr int residents_per_lane = 8;
constexpr int tile_size = residents_per_lane * warp_size;
constexpr int strips_per_tile = tile_size / warp_size;

// Asking for room for this many blocks on an SM caps a thread's registers: at 102 for floats, and
// at 255 for doubles, which take two each. Found by measuring, like the other numbers here.
template <class Real>
constexpr int blocks_per_sm = sizeof(Real) == sizeof(float) ? 5 : 2;

// A Body with its mass in front. Registers lie in two banks, even and odd, and an instruction that
// needs two from the same bank may have to wait. A 16-byte load fills four registers in a row, so
// two Bodies have their x in the same bank. Shifting one by a place puts them in different banks.
template <class Real>
struct alignas(16) Visitor {
  Real mass, x, y, z;
};

// Adds the visitor's pull on the resident to `action`, and the opposite pull to `reaction`.
template <bool zero_test, class Real>
__device__ inline void interact(const Body<Real>& resident, const Visitor<Real>& visitor,
                                Real softening_squared, Vector<Real>& action,
                                Vector<Real>& reaction) {
  const Real dx = visitor.x - resident.x;
  const Real dy = visitor.y - resident.y;
  const Real dz = visitor.z - resident.z;
  const Real distance_squared = softening_squared + dx * dx + dy * dy + dz * dz;
  const Real per_mass = inverse_cube_or_zero<zero_test>(distance_squared);
  const Real on_resident = visitor.mass * per_mass;
  const Real on_visitor = resident.mass * per_mass;
  action.x += on_resident * dx;
  action.y += on_resident * dy;
  action.z += on_resident * dz;
  reaction.x -= on_visitor * dx;
  reaction.y -= on_visitor * dy;
  reaction.z -= on_visitor * dz;
}

// A shuffle reads another lane's register, with no memory in between. Lane 32 means lane 0.
template <class Real>
__device__ inline Vector<Real> from_next_lane(const Vector<Real>& value, int lane) {
  return {__shfl_sync(all_lanes, value.x, lane + 1), __shfl_sync(all_lanes, value.y, lane + 1),
          __shfl_sync(all_lanes, value.z, lane + 1)};
}

// blockIdx.x and the warp pick the residents' tile, and blockIdx.y how far ahead the visitors' tile
// lies. blockIdx.z picks a share of its strips.
template <bool zero_test, class Real>
__global__ void __launch_bounds__(most_warps_per_block* warp_size, blocks_per_sm<Real>)
    pairs_once_kernel(const Body<Real>* bodies, Real* accelerations, int count,
                      Real softening_squared, int tiles) {
  // Each warp has a strip of its own, so warps never wait for each other. It is stored twice in a
  // row, so that `lane + step` needs no wrapping round.
  __shared__ Visitor<Real> strips[most_warps_per_block][2 * warp_size];
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;

  // Think of the tiles as a ring. If each meets those up to half way round, every two meet once,
  // except that two which lie exactly opposite would meet twice. One of those stands back.
  const int home = blockIdx.x * (blockDim.x / warp_size) + warp;
  const int ahead = blockIdx.y;
  if (home >= tiles || (2 * ahead == tiles && home >= ahead)) return;
  const int away = (home + ahead) % tiles;

  Body<Real> residents[residents_per_lane];
  Vector<Real> actions[residents_per_lane];
#pragma unroll
  for (int k = 0; k < residents_per_lane; ++k) {
    residents[k] = body_or_padding(bodies, home * tile_size + k * warp_size + lane, count);
    actions[k] = {0, 0, 0};
  }

#pragma unroll 1
  for (int strip = blockIdx.z; strip < strips_per_tile; strip += gridDim.z) {
    const int first = away * tile_size + strip * warp_size;
    if (first >= count) break;  // nothing but padding from here on
    const Body<Real> body = body_or_padding(bodies, first + lane, count);
    const Visitor<Real> arrival = {body.mass, body.x, body.y, body.z};
    strips[warp][lane] = arrival;
    strips[warp][lane + warp_size] = arrival;
    __syncwarp();  // no lane reads the strip before all have written it

    // At step s this lane has visitor lane + s, which the next lane had one step earlier.
    Vector<Real> reaction = {0, 0, 0};
#pragma unroll 8  // unrolled all the way, the loop would overflow the instruction cache
    for (int step = 0; step < warp_size; ++step) {
      const Visitor<Real> visitor = strips[warp][lane + step];
#pragma unroll
      for (int k = 0; k < residents_per_lane; ++k) {
        interact<zero_test>(residents[k], visitor, softening_squared, actions[k], reaction);
      }
      reaction = from_next_lane(reaction, lane);
    }
    __syncwarp();  // no lane writes the next strip before all have read this one

    // 32 moves have brought each sum back to the lane where it began. A tile that visits itself
    // sees each pair from both sides, so there the actions are already the whole answer.
    if (ahead != 0) add_to_total(accelerations, first + lane, count, reaction);
  }

#pragma unroll
  for (int k = 0; k < residents_per_lane; ++k) {
    add_to_total(accelerations, home * tile_size + k * warp_size + lane, count, actions[k]);
  }
}

// With few tiles, a warp for each two would leave part of the GPU idle. Several then share them.
constexpr int warps_per_meeting(int tiles) { return tiles <= 256 ? 4 : 1; }

template <class Real>
void pairs_once(const Body<Real>* bodies, Real* accelerations, int count, Real softening,
                int block_size) {
  if (count == 0) return;
  CUDA_CHECK(cudaMemsetAsync(accelerations, 0, 3 * sizeof(Real) * count));

  const int tiles = workbook::blocks_for(count, tile_size);
  int warps = workbook::blocks_for(block_size, warp_size);
  if (warps > most_warps_per_block) warps = most_warps_per_block;
  const dim3 grid(workbook::blocks_for(tiles, warps), tiles / 2 + 1, warps_per_meeting(tiles));
  const dim3 block(warps * warp_size);

  const Real squared = softening * softening;
  if (needs_zero_test(softening)) {
    pairs_once_kernel<true><<<grid, block>>>(bodies, accelerations, count, squared, tiles);
  } else {
    pairs_once_kernel<false><<<grid, block>>>(bodies, accelerations, count, squared, tiles);
  }
  CUDA_CHECK(cudaGetLastError());
}

template void pairs_once(const Body<float>*, float*, int, float, int);
template void pairs_once(const Body<double>*, double*, int, double, int);

}  // namespace nbody
