// The two kernels that a simulation needs besides the forces: one moves the bodies, and one
// measures their potential, to show whether energy is conserved.
#include "gravity.cuh"

namespace nbody {

constexpr int threads_per_block = 256;

// The two kicks are not merged into one. Rounded one by one, they give the same bits whether or not
// the run stops between them to draw a frame or save a file.
template <class Real>
__device__ inline void move_along_axis(Real& position, Real& velocity, Real acceleration,
                                       const Move<Real>& move) {
  velocity += acceleration * move.closing_kick;
  velocity += acceleration * move.opening_kick;
  position += velocity * move.drift;
}

// This cannot be part of a force kernel: a body would move while other blocks still read it.
template <class Real>
__global__ void move_kernel(Body<Real>* bodies, Vector<Real>* velocities, const Real* accelerations,
                            int count, Move<Real> move) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  Body<Real> body = bodies[index];
  Vector<Real> velocity = velocities[index];
  move_along_axis(body.x, velocity.x, accelerations[index], move);
  move_along_axis(body.y, velocity.y, accelerations[count + index], move);
  move_along_axis(body.z, velocity.z, accelerations[2 * count + index], move);
  bodies[index] = body;
  velocities[index] = velocity;
}

template <class Real>
void move_bodies(Body<Real>* bodies, Vector<Real>* velocities, const Real* accelerations, int count,
                 Move<Real> move) {
  if (count == 0) return;
  const unsigned blocks = workbook::blocks_for(count, threads_per_block);
  move_kernel<<<blocks, threads_per_block>>>(bodies, velocities, accelerations, count, move);
  CUDA_CHECK(cudaGetLastError());
}

// It runs only before and after a simulation, so it is as plain as rung 1.
template <class Real>
__global__ void potential_kernel(const Body<Real>* bodies, double* results, int count,
                                 Real softening_squared) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const Body<Real> target = bodies[index];

  // Short sums in Real are fast, and their total in double is accurate.
  constexpr int terms_per_part = 64;
  double total = 0;
  for (int first = 0; first < count; first += terms_per_part) {
    const int end = min(first + terms_per_part, count);
    Real part = 0;
    for (int other = first; other < end; ++other) {
      const Body<Real> source = bodies[other];
      const Real dx = source.x - target.x;
      const Real dy = source.y - target.y;
      const Real dz = source.z - target.z;
      const Real distance_squared = softening_squared + dx * dx + dy * dy + dz * dz;
      const Real term = source.mass * rsqrt(distance_squared);
      part -= other != index && distance_squared > 0 ? term : 0;
    }
    total += part;
  }
  results[index] = total;
}

template <class Real>
void potentials(const Body<Real>* bodies, double* results, int count, Real softening) {
  if (count == 0) return;
  const unsigned blocks = workbook::blocks_for(count, threads_per_block);
  potential_kernel<<<blocks, threads_per_block>>>(bodies, results, count, softening * softening);
  CUDA_CHECK(cudaGetLastError());
}

template void move_bodies(Body<float>*, Vector<float>*, const float*, int, Move<float>);
template void move_bodies(Body<double>*, Vector<double>*, const double*, int, Move<double>);
template void potentials(const Body<float>*, double*, int, float);
template void potentials(const Body<double>*, double*, int, double);

}  // namespace nbody
