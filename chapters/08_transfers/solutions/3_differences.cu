// Differences in chunks (solution)
//
// A chunk of n differences needs n + 1 values, and the last of those is also the next chunk's
// first. Each chunk gets its own copy of that value, so no stream depends on another.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void difference_kernel(const int* values, int* differences, std::size_t outputs) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < outputs) differences[index] = values[index + 1] - values[index];
}

void chunked_differences(const int* values, int* differences, std::size_t count) {
  constexpr std::size_t chunks = 4;
  const std::size_t outputs = count - 1;
  const std::size_t chunk_size = (outputs + chunks - 1) / chunks;
  int* device_values = nullptr;
  int* device_differences = nullptr;
  CUDA_CHECK(cudaMalloc(&device_values, chunks * (chunk_size + 1) * sizeof(int)));
  CUDA_CHECK(cudaMalloc(&device_differences, outputs * sizeof(int)));
  cudaStream_t streams[chunks];
  for (cudaStream_t& stream : streams) CUDA_CHECK(cudaStreamCreate(&stream));

  for (std::size_t chunk = 0; chunk * chunk_size < outputs; ++chunk) {
    const std::size_t first = chunk * chunk_size;
    const std::size_t size = outputs - first < chunk_size ? outputs - first : chunk_size;
    int* const own_values = device_values + chunk * (chunk_size + 1);
    cudaStream_t stream = streams[chunk];
    CUDA_CHECK(cudaMemcpyAsync(own_values, values + first, (size + 1) * sizeof(int),
                               cudaMemcpyHostToDevice, stream));
    const auto blocks = static_cast<unsigned>((size + 255) / 256);
    difference_kernel<<<blocks, 256, 0, stream>>>(own_values, device_differences + first, size);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpyAsync(differences + first, device_differences + first, size * sizeof(int),
                               cudaMemcpyDeviceToHost, stream));
  }
  CUDA_CHECK(cudaDeviceSynchronize());  // once, after everything has been queued

  for (cudaStream_t stream : streams) CUDA_CHECK(cudaStreamDestroy(stream));
  CUDA_CHECK(cudaFree(device_differences));
  CUDA_CHECK(cudaFree(device_values));
}
