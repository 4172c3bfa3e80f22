// Silent failure: every step runs only if all before it have succeeded.
#include <cuda_runtime.h>

#include <cstddef>

__global__ void square(float* values, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) values[index] *= values[index];
}

cudaError_t square_all(const float* input, float* output, std::size_t count, unsigned block_size) {
  const std::size_t bytes = count * sizeof(float);
  const auto blocks = static_cast<unsigned>((count + block_size - 1) / block_size);

  float* values = nullptr;
  cudaError_t status = cudaMalloc(&values, bytes);
  if (status != cudaSuccess) return status;  // There is nothing to free yet.

  // From here on there is one way out, past cudaFree.
  status = cudaMemcpy(values, input, bytes, cudaMemcpyHostToDevice);
  if (status == cudaSuccess) {
    square<<<blocks, block_size>>>(values, count);
    // A launch returns nothing. If it was refused, only this call says so: later ones succeed.
    status = cudaGetLastError();
  }
  if (status == cudaSuccess) {
    // This copy waits for the kernel, so it also reports a fault while the kernel ran.
    status = cudaMemcpy(output, values, bytes, cudaMemcpyDeviceToHost);
  }

  const cudaError_t free_status = cudaFree(values);
  return status != cudaSuccess ? status : free_status;  // The first error is the cause.
}
