// Rung 3: a loop in the kernel, so that the grid can be sized for the GPU and not for the data.
#include "vector_add.h"
#include "workbook/launch.h"

namespace vector_add {

__global__ void grid_stride_kernel(const float* a, const float* b, float* c, std::size_t count) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t threads_in_grid = std::size_t{gridDim.x} * blockDim.x;
  // The whole grid steps forward together, so neighbouring threads always touch neighbouring
  // elements. The loop's condition is also the bounds check.
  for (std::size_t index = first; index < count; index += threads_in_grid) {
    c[index] = a[index] + b[index];
  }
}

void add_grid_stride(const float* a, const float* b, float* c, std::size_t count) {
  // Any grid gives the right answer. This one fills the GPU: no multiprocessor holds more than
  // 8 x 256 = 2048 threads at a time.
  constexpr unsigned block_size = 256;
  const unsigned blocks = 8 * static_cast<unsigned>(workbook::multiprocessor_count());
  grid_stride_kernel<<<blocks, block_size>>>(a, b, c, count);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace vector_add
