// Thermometers: count / block_size rounds down, and so left the last readings without a thread.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void convert(const float* celsius, float* fahrenheit, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;

  // Rounding up and this test belong together: the one makes spare threads, the other stops them.
  if (index >= count) return;
  fahrenheit[index] = celsius[index] * 1.8f + 32.0f;
}

void to_fahrenheit(const float* celsius, float* fahrenheit, std::size_t count) {
  if (count == 0) return;  // CUDA refuses a grid of no blocks.

  constexpr unsigned block_size = 128;
  // Adding block_size - 1 first makes the integer division round up.
  const auto blocks = static_cast<unsigned>((count + block_size - 1) / block_size);
  convert<<<blocks, block_size>>>(celsius, fahrenheit, count);
  CUDA_CHECK(cudaGetLastError());
}
