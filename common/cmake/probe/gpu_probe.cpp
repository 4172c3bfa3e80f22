// Run by CMake: prints the compute capability of each usable GPU as a list, such as "75;90", or
// fails with the reason why there is none.
#include <cuda_runtime_api.h>

#include <cstdio>

int main() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    std::printf("%s", driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(status));
    return 1;
  }
  for (int device = 0; device < count; ++device) {
    int major = 0;
    int minor = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
    std::printf("%s%d%d", device > 0 ? ";" : "", major, minor);
  }
  return 0;
}
