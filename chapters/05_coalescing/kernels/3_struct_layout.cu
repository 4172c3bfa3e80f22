// Two kernels that find each particle's momentum along x. They differ only in the data's layout.
#include "coalescing.h"
#include "workbook/launch.h"

namespace coalescing {

// An array of structs: one particle's mass is 32 bytes from the next one's. It is a stride of 8
// in disguise, and the six fields that the kernel ignores are fetched all the same.
__global__ void array_of_structs_kernel(const Particle* particles, float* momentum,
                                        std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) {
    momentum[index] = particles[index].mass * particles[index].velocity_x;
  }
}

// A struct of arrays: all the masses lie side by side, and the other six arrays are never touched.
__global__ void struct_of_arrays_kernel(ParticleArrays particles, float* momentum,
                                        std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) {
    momentum[index] = particles.mass[index] * particles.velocity_x[index];
  }
}

constexpr unsigned block_size = 256;

void momentum_from_structs(const Particle* particles, float* momentum, std::size_t count) {
  if (count == 0) return;
  const unsigned blocks = workbook::blocks_for(count, block_size);
  array_of_structs_kernel<<<blocks, block_size>>>(particles, momentum, count);
  CUDA_CHECK(cudaGetLastError());
}

void momentum_from_arrays(const ParticleArrays& particles, float* momentum, std::size_t count) {
  if (count == 0) return;
  const unsigned blocks = workbook::blocks_for(count, block_size);
  struct_of_arrays_kernel<<<blocks, block_size>>>(particles, momentum, count);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace coalescing
