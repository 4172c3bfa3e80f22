/// @file
/// CUDA_CHECK: no CUDA call may fail unnoticed.
#pragma once

#include <cuda_runtime.h>

namespace workbook {

/// Throws CudaError, naming the call and its place, unless `status` is `cudaSuccess`.
void check_cuda(cudaError_t status, const char* call, const char* file, int line);

}  // namespace workbook

/// Checks a CUDA call: `CUDA_CHECK(cudaMalloc(&pointer, bytes))`.
/// A launch returns nothing, so follow it with `CUDA_CHECK(cudaGetLastError())`.
#define CUDA_CHECK(call) ::workbook::check_cuda((call), #call, __FILE__, __LINE__)
