// A kernel's attributes, and how many of its blocks a multiprocessor holds.
#include <algorithm>

#include "cuda_runtime.h"
#include "runtime/api.h"
#include "runtime/device.h"

namespace emulator {
namespace {

cudaError_t kernel_call(const void* function, const std::function<cudaError_t(Kernel&)>& body) {
  return api_call([&] {
    Kernel* kernel = find_kernel(function, current_device);
    return kernel == nullptr ? cudaErrorInvalidDeviceFunction : body(*kernel);
  });
}

cudaError_t set_attribute(Kernel& kernel, cudaFuncAttribute attribute, int value) {
  const auto bytes = static_cast<std::size_t>(value);
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
      if (bytes >
          device_properties().sharedMemPerBlockOptin - kernel.program().static_shared_bytes())
        break;
      kernel.dynamic_shared_limit = bytes;
      return cudaSuccess;
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      return value >= -1 && value <= 100 ? answer(&kernel.carveout, value) : cudaErrorInvalidValue;
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
      return answer(&kernel.allows_large_clusters, value != 0);
  }
  return cudaErrorInvalidValue;
}

}  // namespace

// The largest block among those that put the most threads on a multiprocessor.
cudaError_t detail::best_block_size(int* grid_size, int* block_size, const void* function,
                                    size_t shared_bytes, int limit) {
  return kernel_call(function, [&](Kernel& kernel) {
    const unsigned largest =
        std::min(limit > 0 ? static_cast<unsigned>(limit) : kMaxThreads, most_threads_of(kernel));
    unsigned best_size = 0;
    unsigned best_blocks = 0;
    for (unsigned size = largest; size > 0; size = (size - 1) / kWarpSize * kWarpSize) {
      const unsigned blocks = blocks_per_multiprocessor(kernel, size, shared_bytes);
      if (blocks * size <= best_blocks * best_size) continue;
      best_size = size;
      best_blocks = blocks;
    }
    const cudaError_t error = answer(block_size, best_size);
    return error != cudaSuccess
               ? error
               : answer(grid_size, best_blocks * device_properties().multiProcessorCount);
  });
}

}  // namespace emulator

using namespace emulator;

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return kernel_call(function,
                     [&](Kernel& kernel) { return set_attribute(kernel, attribute, value); });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
  return kernel_call(function, [](Kernel&) { return cudaSuccess; });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return kernel_call(function, [&](Kernel& kernel) {
    cudaFuncAttributes known{};
    known.sharedSizeBytes = kernel.program().static_shared_bytes();
    known.maxThreadsPerBlock = static_cast<int>(most_threads_of(kernel));
    known.numRegs = static_cast<int>(registers_of(kernel));
    known.ptxVersion = known.binaryVersion = 90;  // what __CUDA_ARCH__ says, whatever the card
    known.maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel));
    known.preferredShmemCarveout = kernel.carveout;
    return answer(attributes, known);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int block_size, size_t shared_bytes) {
  return kernel_call(function, [&](Kernel& kernel) {
    if (block_size <= 0) return cudaErrorInvalidValue;
    return answer(
        blocks, blocks_per_multiprocessor(kernel, static_cast<unsigned>(block_size), shared_bytes));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* function, int block_size, size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size, shared_bytes);
}
