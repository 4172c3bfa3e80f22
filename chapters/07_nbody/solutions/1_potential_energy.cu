// Potential energy: a solution
//
// Each thread adds up the pairs of its body with the later ones in a register. That counts every
// pair once and never pairs a body with itself. One atomic for each thread then joins the sums.
#include <cuda_runtime.h>

#include "workbook/check.h"

struct Body {
  float x, y, z, mass;
};

__global__ void energy_kernel(const Body* bodies, int count, float* energy) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const Body mine = bodies[index];

  float sum = 0;
  for (int later = index + 1; later < count; ++later) {
    const Body other = bodies[later];
    const float dx = other.x - mine.x;
    const float dy = other.y - mine.y;
    const float dz = other.z - mine.z;
    sum -= other.mass * rsqrtf(dx * dx + dy * dy + dz * dz);
  }
  // With a plain +=, two threads could read the same old total, and one sum would be lost.
  atomicAdd(energy, mine.mass * sum);
}

void potential_energy(const Body* bodies, int count, float* energy) {
  CUDA_CHECK(cudaMemset(energy, 0, sizeof(float)));  // also the answer for no bodies
  if (count == 0) return;
  energy_kernel<<<(count + 127) / 128, 128>>>(bodies, count, energy);
  CUDA_CHECK(cudaGetLastError());
}
