// Choosing a device, asking about it, and setting its limits.
#include "runtime/device.h"

#include <cstdio>

#include "platform/singleton.h"
#include "platform/text.h"
#include "runtime/api.h"
#include "runtime/lifetime.h"

namespace emulator {
namespace {

// Settings that change no result, and are only remembered.
struct Tuning {
  unsigned flags = cudaDeviceMapHost | cudaDeviceLmemResizeToMax;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::size_t limits[cudaLimitPersistingL2CacheSize + 1] = {0,    8650752, 0, 2,
                                                            2048, 64,      0};  // by cudaLimit
};

std::size_t* limit_named(cudaLimit limit) {
  if (limit == cudaLimitStackSize) return &device_state().stack_limit;
  if (limit == cudaLimitMallocHeapSize) return &device_state().heap_limit;
  return static_cast<unsigned>(limit) <= cudaLimitPersistingL2CacheSize
             ? &the<Tuning>().limits[limit]
             : nullptr;
}

cudaError_t succeed() {
  return api_call([] { return cudaSuccess; });
}

cudaError_t change_peer_access(int peer, bool enables) {
  return device_call(peer, [&] {
    if (peer == current_device)
      return enables ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice;
    synchronize_device(current_device);
    unsigned& reached = devices_reached_from(current_device);
    if (((reached >> peer & 1U) != 0) == enables)
      return enables ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled;
    reached ^= 1U << peer;
    return cudaSuccess;
  });
}

}  // namespace
}  // namespace emulator

using namespace emulator;

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, settings().devices); }
cudaError_t cudaGetDevice(int* device) { return answer(device, current_device); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return answer(device, 0);
}
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }

cudaError_t cudaSetDevice(int device) {
  if (device >= settings().devices && device < kMostDevices) {
    const RuntimeLock lock;
    warn({"wrong-device",
          text("there is no device ", device, ": the emulator shows ",
               counted(static_cast<std::uint64_t>(settings().devices), "GPU")),
          current_origin(),
          "Ask cudaGetDeviceCount how many there are. For more, set WORKBOOK_EMULATOR_DEVICES."});
  }
  return device_call(device, [&] {
    current_device = device;
    return sticky_error;
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return device_call(
      device, [&] { return device_call(peer, [&] { return answer(can, device != peer); }); });
}

// All pairs of devices are linked equally well, and can do everything.
cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
  int are_peers = 0;
  const cudaError_t error = cudaDeviceCanAccessPeer(&are_peers, device, peer);
  if (error != cudaSuccess) return error;
  return are_peers == 0 ? record(cudaErrorInvalidDevice)
                        : answer(value, attribute != cudaDevP2PAttrPerformanceRank);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* width) {
  return answer(width, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return flags != 0 ? record(cudaErrorInvalidValue) : change_peer_access(peer, true);
}
cudaError_t cudaDeviceDisablePeerAccess(int peer) { return change_peer_access(peer, false); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api_call([&] {
    const unsigned schedule = flags & cudaDeviceScheduleMask;
    if ((schedule & (schedule - 1)) != 0 || flags > 0xff) return cudaErrorInvalidValue;
    return answer(&the<Tuning>().flags, flags | cudaDeviceMapHost);
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) { return answer(flags, the<Tuning>().flags); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api_call([&] { return answer(&the<Tuning>().cache, preference); });
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return answer(preference, the<Tuning>().cache);
}
cudaError_t cudaCtxResetPersistingL2Cache() { return succeed(); }
cudaError_t cudaProfilerStart() { return succeed(); }
cudaError_t cudaProfilerStop() { return succeed(); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return device_call(device, [&] {
    cudaDeviceProp card = device_properties();
    card.pciBusID = device + 1;
    card.uuid.bytes[0] = static_cast<char>(card.pciBusID);
    return answer(properties, card);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* name, int bytes, int device) {
  return device_call(device, [&] {
    if (name == nullptr || bytes <= 0) return cudaErrorInvalidValue;
    std::snprintf(name, static_cast<std::size_t>(bytes), "0000:%02X:00.0",
                  static_cast<unsigned>(device + 1));
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  cudaDeviceProp card;
  if (const cudaError_t error = cudaGetDeviceProperties(&card, device); error != cudaSuccess)
    return error;
#define EMULATOR_ATTRIBUTE_CASE(name, number, property) \
  case name:                                            \
    return answer(value, card.property);
  switch (attribute) { EMULATOR_ATTRIBUTES(EMULATOR_ATTRIBUTE_CASE) }
  return record(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api_call([&] {
    synchronize_device();
    if (limit == cudaLimitMallocHeapSize && device_state().has_used_heap)
      return cudaErrorInvalidValue;
    return limit_named(limit) == nullptr ? cudaErrorUnsupportedLimit
                                         : answer(limit_named(limit), value);
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api_call([&] {
    return limit_named(limit) == nullptr ? cudaErrorUnsupportedLimit
                                         : answer(value, *limit_named(limit));
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call([] {
    const cudaError_t error = check_not_capturing("cudaDeviceSynchronize");
    if (error == cudaSuccess) synchronize_device(current_device);
    return error;
  });
}

cudaError_t cudaDeviceReset() {
  const RuntimeLock lock;
  synchronize_device();
  const Origin origin = current_origin();
  for (Region* region : live_regions()) {
    if (region->name.empty() && region->space != Space::kLiteral &&
        region->device == current_device)
      release(*region, origin);
  }
  destroy_all_streams();
  destroy_all_events();
  reset_modules(current_device);
  the<Tuning>() = {};
  devices_reached_from(current_device) = 0;
  sticky_error = cudaSuccess;
  cudaGetLastError();
  return cudaSuccess;
}
