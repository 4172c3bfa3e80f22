// Rung 2: as many blocks as the data needs, and a bounds check for the last one.
#include "vector_add.h"
#include "workbook/check.h"

namespace vector_add {

__global__ void many_blocks_kernel(const float* a, const float* b, float* c, std::size_t count) {
  // Skip the blocks before mine, then the threads before me. The built-in variables have 32 bits,
  // so widen before multiplying, or the product wraps round at about four billion.
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  // Blocks come whole, so the last one usually has threads with no element to add.
  if (index < count) {
    c[index] = a[index] + b[index];
  }
}

void add_many_blocks(const float* a, const float* b, float* c, std::size_t count) {
  if (count == 0) return;
  constexpr unsigned block_size = 256;
  // Round up: 1000 elements need 4 blocks, and 1000 / 256 is 3.
  const auto blocks = static_cast<unsigned>((count + block_size - 1) / block_size);
  many_blocks_kernel<<<blocks, block_size>>>(a, b, c, count);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace vector_add
