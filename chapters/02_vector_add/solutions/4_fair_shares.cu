// Fair shares: deal the elements out like cards, instead of cutting the pack.
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void square_differences(const float* measured, const float* predicted, float* errors,
                                   std::size_t count) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;

  // Each thread still gets a fair share. But in every iteration a warp's 32 threads are at
  // 32 neighbouring floats: 128 bytes, which are 4 sectors with nothing wasted.
  for (std::size_t i = thread; i < count; i += threads) {
    const float difference = measured[i] - predicted[i];
    errors[i] = difference * difference;
  }
}

void squared_errors(const float* measured, const float* predicted, float* errors,
                    std::size_t count) {
  // The loop makes any grid correct. A block that is a multiple of 32 threads has only full warps.
  square_differences<<<128, 256>>>(measured, predicted, errors, count);
  CUDA_CHECK(cudaGetLastError());
}
