// The five steps of every CUDA program, with each call spelled out.
#include <cuda_runtime.h>

#include "vector_add.h"
#include "workbook/check.h"

namespace vector_add {

std::vector<float> first_program() {
  constexpr std::size_t count = 3;
  constexpr std::size_t bytes = count * sizeof(float);
  const std::vector<float> a = {1, 2, 3};
  const std::vector<float> b = {10, 20, 30};
  std::vector<float> c(count);

  // 1. Allocate. These pointers are addresses in the GPU's memory: the host must not follow them.
  float* device_a = nullptr;
  float* device_b = nullptr;
  float* device_c = nullptr;
  CUDA_CHECK(cudaMalloc(&device_a, bytes));
  CUDA_CHECK(cudaMalloc(&device_b, bytes));
  CUDA_CHECK(cudaMalloc(&device_c, bytes));

  // 2. Upload. As with memcpy, the destination comes first and the size is in bytes.
  CUDA_CHECK(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));

  // 3. Launch. The host does not wait for a kernel unless told to, so only the second line can
  // report a fault that happens while the kernel runs.
  add_one_block(device_a, device_b, device_c, count);
  CUDA_CHECK(cudaDeviceSynchronize());

  // 4. Download.
  CUDA_CHECK(cudaMemcpy(c.data(), device_c, bytes, cudaMemcpyDeviceToHost));

  // 5. Free.
  CUDA_CHECK(cudaFree(device_a));
  CUDA_CHECK(cudaFree(device_b));
  CUDA_CHECK(cudaFree(device_c));
  return c;
}

}  // namespace vector_add
