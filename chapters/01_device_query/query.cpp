#include "device_query.h"
#include "workbook/check.h"

namespace device_query {

Device query(int index) {
  Device device{};
  CUDA_CHECK(cudaGetDeviceProperties(&device.properties, index));
  CUDA_CHECK(cudaDeviceGetAttribute(&device.clock_khz, cudaDevAttrClockRate, index));
  CUDA_CHECK(cudaDeviceGetAttribute(&device.memory_clock_khz, cudaDevAttrMemoryClockRate, index));
  CUDA_CHECK(cudaDeviceGetAttribute(&device.has_time_limit, cudaDevAttrKernelExecTimeout, index));
  CUDA_CHECK(cudaDeviceGetAttribute(&device.compute_mode, cudaDevAttrComputeMode, index));
  CUDA_CHECK(cudaDriverGetVersion(&device.driver_version));
  CUDA_CHECK(cudaRuntimeGetVersion(&device.runtime_version));
  return device;
}

}  // namespace device_query
