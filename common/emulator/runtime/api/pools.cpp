// Memory pools. The emulator keeps no freed memory, so a pool only remembers its settings and adds
// up what has been taken from it.
#include <algorithm>
#include <deque>

#include "platform/singleton.h"
#include "runtime/api.h"
#include "runtime/device.h"

struct CUmemPoolHandle_st : emulator::Pool {
  explicit CUmemPoolHandle_st(int owner) : Pool{1U << owner}, device(owner) {}

  int device;
  int reuses[3] = {1, 1, 1};
  std::uint64_t release_threshold = 0, most_used = 0;

  std::uint64_t used() const {
    std::uint64_t bytes = 0;
    for (const emulator::Region* region : emulator::live_regions())
      bytes += region->pool == this && !region->is_free_queued ? region->bytes : 0;
    return bytes;
  }
};

namespace emulator {
namespace {

struct Pools {
  Pools() {
    for (int device = 0; device < kMostDevices; ++device)
      chosen[device] = &all.emplace_back(device);
  }
  std::deque<CUmemPoolHandle_st> all;  // first the default pool of each device
  cudaMemPool_t chosen[kMostDevices];
};

cudaError_t pool_call(cudaMemPool_t pool, const void* value,
                      const std::function<cudaError_t()>& body) {
  return api_call(
      [&] { return pool == nullptr || value == nullptr ? cudaErrorInvalidValue : body(); });
}

}  // namespace
}  // namespace emulator

using namespace emulator;

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return device_call(
      device, [&] { return answer(pool, &the<Pools>().all[static_cast<std::size_t>(device)]); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return device_call(device, [&] { return answer(pool, the<Pools>().chosen[device]); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return device_call(device, [&] {
    return pool == nullptr || pool->device != device ? cudaErrorInvalidValue
                                                     : answer(&the<Pools>().chosen[device], pool);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (properties == nullptr || properties->allocType != cudaMemAllocationTypePinned)
    return record(cudaErrorInvalidValue);
  return device_call(properties->location.id, [&] {
    return answer(pool, &the<Pools>().all.emplace_back(properties->location.id));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return pool_call(pool, pool, [&] {
    cudaMemPool_t usual = &the<Pools>().all[static_cast<std::size_t>(pool->device)];
    if (the<Pools>().chosen[pool->device] == pool) the<Pools>().chosen[pool->device] = usual;
    return pool == usual ? cudaErrorInvalidValue : cudaSuccess;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
  return pool_call(pool, pool, [] { return cudaSuccess; });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* rights,
                                 size_t count) {
  return pool_call(pool, rights, [&] {
    for (const cudaMemAccessDesc* right = rights; right < rights + count; ++right) {
      int devices = 0;
      cudaGetDeviceCount(&devices);
      if (right->location.id < 0 || right->location.id >= devices) return cudaErrorInvalidDevice;
      const unsigned bit = 1U << right->location.id;
      if (right->flags != cudaMemAccessFlagsProtNone) {
        pool->users |= bit;
      } else if (right->location.id == pool->device) {
        return cudaErrorInvalidDevice;
      } else {
        synchronize_device(right->location.id);
        pool->users &= ~bit;
      }
    }
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return pool_call(pool, location, [&] {
    return device_call(location->id, [&] {
      return answer(flags, (pool->users >> location->id & 1U) != 0 ? cudaMemAccessFlagsProtReadWrite
                                                                   : cudaMemAccessFlagsProtNone);
    });
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return pool_call(pool, value, [&] {
    if (attribute >= 1 && attribute < cudaMemPoolAttrReleaseThreshold)
      return answer(&pool->reuses[attribute - 1], *static_cast<int*>(value));
    const std::uint64_t number = *static_cast<std::uint64_t*>(value);
    if (attribute == cudaMemPoolAttrReleaseThreshold)
      return answer(&pool->release_threshold, number);
    const bool resets = number == 0 && (attribute == cudaMemPoolAttrUsedMemHigh ||
                                        attribute == cudaMemPoolAttrReservedMemHigh);
    return resets ? answer(&pool->most_used, pool->used()) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return pool_call(pool, value, [&] {
    if (attribute < 1 || attribute > cudaMemPoolAttrUsedMemHigh) return cudaErrorInvalidValue;
    if (attribute < cudaMemPoolAttrReleaseThreshold)
      return answer(static_cast<int*>(value), pool->reuses[attribute - 1]);
    const std::uint64_t numbers[] = {pool->release_threshold, pool->used(), pool->most_used,
                                     pool->used(), pool->most_used};
    return answer(static_cast<std::uint64_t*>(value),
                  numbers[attribute - cudaMemPoolAttrReleaseThreshold]);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return stream_call(stream, [&](int) {
    if (pool == nullptr) return cudaErrorInvalidValue;
    const cudaError_t error = allocate_for(pointer, bytes, Space::kDevice);
    if (error != cudaSuccess || bytes == 0) return error;
    Region& region = *region_containing(address_of(*pointer));
    region.pool = pool;
    region.device = pool->device;
    pool->most_used = std::max(pool->most_used, pool->used());
    return cudaSuccess;
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return stream_call(stream, [&](int number) {
    return cudaMallocFromPoolAsync(pointer, bytes, the<Pools>().chosen[stream_at(number).device],
                                   stream);
  });
}
