// Silent failure (find the bug)
//
// square_all reports success whatever happens: when the device has too little memory, when a copy
// is refused, when the block size is one that no GPU can launch. Make it stop at the first CUDA
// call that fails and return that call's error, and free its device memory on every path.
//
// This is library code, so the caller decides what an error means: return it, and do not use
// CUDA_CHECK. count and block_size are at least 1.
//
// Check: python3 scripts/workbook.py check 2/silent_failure
// Stuck: python3 scripts/workbook.py hint 2/silent_failure
#include <cuda_runtime.h>

#include <cstddef>

__global__ void square(float* values, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) values[index] *= values[index];
}

// input and output are in host memory.
cudaError_t square_all(const float* input, float* output, std::size_t count, unsigned block_size) {
  const std::size_t bytes = count * sizeof(float);
  const auto blocks = static_cast<unsigned>((count + block_size - 1) / block_size);

  // TODO: each of these steps can fail.
  float* values = nullptr;
  cudaMalloc(&values, bytes);
  cudaMemcpy(values, input, bytes, cudaMemcpyHostToDevice);
  square<<<blocks, block_size>>>(values, count);
  cudaMemcpy(output, values, bytes, cudaMemcpyDeviceToHost);
  cudaFree(values);
  return cudaSuccess;
}
