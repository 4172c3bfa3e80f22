// Thread indexing in one, two and three dimensions: each thread signs the element that is its own.
#include "vector_add.h"
#include "workbook/check.h"

namespace vector_add {

// Dimensions that a launch leaves out have size 1 and index 0, so one kernel serves all three.
__global__ void sign_elements_kernel(Owner* owners, dim3 size) {
  // The formula of rung 2, once for each axis.
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= size.x || y >= size.y || z >= size.z) return;

  // Memory has one dimension. Elements, blocks and threads are all numbered the same way:
  // x changes fastest, then y, then z.
  const std::size_t element = (std::size_t{z} * size.y + y) * size.x + x;
  owners[element].block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  owners[element].thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

dim3 grid_to_cover(dim3 size, dim3 block) {
  return {(size.x + block.x - 1) / block.x, (size.y + block.y - 1) / block.y,
          (size.z + block.z - 1) / block.z};
}

void sign_elements(Owner* owners, dim3 size, dim3 block) {
  sign_elements_kernel<<<grid_to_cover(size, block), block>>>(owners, size);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace vector_add
