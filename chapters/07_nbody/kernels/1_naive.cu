// Rung 1: one thread for each body. It reads every other body from global memory.
#include "gravity.cuh"

namespace nbody {

template <class Real>
__global__ void naive_kernel(const Body<Real>* bodies, Real* accelerations, int count,
                             Real softening_squared) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;

  const Body<Real> target = bodies[index];
  Vector<Real> sum = {0, 0, 0};
  for (int other = 0; other < count; ++other) {
    const Body<Real> source = bodies[other];
    add_pull(target, source, softening_squared, sum);
  }
  accelerations[index] = sum.x;
  accelerations[count + index] = sum.y;
  accelerations[2 * count + index] = sum.z;
}

template <class Real>
void naive(const Body<Real>* bodies, Real* accelerations, int count, Real softening,
           int block_size) {
  if (count == 0) return;  // a grid of no blocks is an error
  const unsigned blocks = workbook::blocks_for(count, block_size);
  naive_kernel<<<blocks, block_size>>>(bodies, accelerations, count, softening * softening);
  CUDA_CHECK(cudaGetLastError());
}

template void naive(const Body<float>*, float*, int, float, int);
template void naive(const Body<double>*, double*, int, double, int);

}  // namespace nbody
