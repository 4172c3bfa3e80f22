#include "workbook/device.h"

#include "workbook/errors.h"
#include "workbook/launch.h"

namespace workbook {
namespace {

int current_device() {
  int device = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  return device;
}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

// CUDA gives one error for an old driver and for none at all; the driver's version tells which.
std::string cause_of(cudaError_t status) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) {
    return "the driver supports CUDA " + version_text(driver) +
           ", but this program was built with " + version_text(CUDART_VERSION);
  }
  return "the driver offers no GPU to this program";
}

}  // namespace

std::string why_no_gpu() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return "";
  return "No usable GPU: " + cause_of(status) + " (cudaGetDeviceCount returned " +
         std::to_string(status) + ": " + cudaGetErrorString(status) +
         ").\nThe emulator needs none:  python3 scripts/workbook.py run --backend emulator\n"
         "To diagnose the set-up:   python3 scripts/workbook.py doctor";
}

void select_device(int index) {
  const std::string problem = why_no_gpu();
  if (!problem.empty()) throw NoGpuError(problem);
  int count = 0;
  CUDA_CHECK(cudaGetDeviceCount(&count));
  if (index >= count) {
    throw UsageError("there is no device " + std::to_string(index) +
                     "; the highest number here is " + std::to_string(count - 1));
  }
  CUDA_CHECK(cudaSetDevice(index));
  CUDA_CHECK(cudaFree(nullptr));  // frees nothing, but makes the runtime start the device now
}

std::string device_name() {
  cudaDeviceProp properties{};
  CUDA_CHECK(cudaGetDeviceProperties(&properties, current_device()));
  return properties.name;
}

int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, current_device()));
  return value;
}

int multiprocessor_count() { return device_attribute(cudaDevAttrMultiProcessorCount); }

int compute_capability() {
  return 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
         device_attribute(cudaDevAttrComputeCapabilityMinor);
}

}  // namespace workbook
