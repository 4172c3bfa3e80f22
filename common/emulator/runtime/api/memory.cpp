// Allocating and freeing.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "memory/regions.h"
#include "platform/text.h"
#include "runtime/api.h"
#include "runtime/device.h"
#include "runtime/durations.h"
#include "runtime/host_checks.h"
#include "runtime/lifetime.h"

namespace emulator {
namespace {

constexpr std::size_t kPitchAlignment = 512;

std::size_t saturating_product(std::size_t a, std::size_t b) {
  return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

// The allocation that `function` may free through this pointer. Null after a finding.
Region* allocation_to_free(const char* function, const void* pointer, bool frees_pinned) {
  const Address address = address_of(pointer);
  Region* region = region_near(address);
  Draft draft{"invalid-free", "", {}, ""};
  if (region == nullptr || !region->is_allocated) {
    draft.headline = text(function, " is given a pointer that CUDA did not allocate");
    draft.advice =
        "Memory from malloc or new goes back through free or delete. Pass the pointer itself, not "
        "its address, and never a __device__ variable.";
  } else if (region->is_freed || region->is_free_queued) {
    draft.headline = text(function, " frees ", describe(*region), " a second time");
    draft.advice =
        "Two pointers hold the same address, often after a swap, an assignment, or a copy of an "
        "object that frees in its destructor. Free each allocation once.";
  } else if (address != region->begin) {
    draft.headline =
        text(function, " is given a pointer ", static_cast<std::int64_t>(address - region->begin),
             " bytes into ", describe(*region));
    draft.advice =
        "Only the address that the allocation returned can be freed, and it frees the whole.";
  } else if ((region->space == Space::kPinned) != frees_pinned) {
    draft.headline = text(function, " cannot free ", describe(*region));
    draft.advice =
        "cudaFree goes with cudaMalloc and cudaMallocManaged, cudaFreeHost with cudaMallocHost and "
        "cudaHostAlloc.";
  } else {
    return region;
  }
  draft.origin = current_origin();
  if (region != nullptr) add_history(draft, *region);
  report(draft);
  return nullptr;
}

cudaError_t free_now(const char* function, void* pointer, bool frees_pinned) {
  if (pointer == nullptr) return cudaSuccess;
  if (const cudaError_t error = check_not_capturing(function); error != cudaSuccess) return error;
  // Memory from a pool goes back at once.
  if (const Region* region = region_containing(address_of(pointer));
      region == nullptr || region->pool == nullptr)
    synchronize_device();
  if (sticky_error != cudaSuccess) return sticky_error;
  Region* region = allocation_to_free(function, pointer, frees_pinned);
  if (region == nullptr) return cudaErrorInvalidValue;
  release(*region, current_origin());
  return cudaSuccess;
}

Region* live_region_at(const void* pointer) {
  Region* region = region_containing(address_of(pointer));
  return region != nullptr && !region->is_freed && region->space != Space::kStandIn ? region
                                                                                    : nullptr;
}

// Nothing moves on the emulator, so prefetching only takes time, and advice only checks its range.
cudaError_t require_managed(const void* pointer, std::size_t bytes) {
  const Region* region = live_region_at(pointer);
  const bool fits = region != nullptr && region->space == Space::kManaged && bytes != 0 &&
                    bytes <= region->begin + region->bytes - address_of(pointer);
  return fits ? cudaSuccess : cudaErrorInvalidValue;
}

bool is_place(cudaMemLocation location) {
  return location.type != cudaMemLocationTypeDevice ||
         (location.id >= 0 && location.id < settings().devices);
}

// The card has its own memory, but no more than the computer can give.
std::size_t card_bytes() { return std::min(device_properties().totalGlobalMem, total_memory()); }
std::size_t free_card_bytes() {
  return std::min(card_bytes() - memory_in_use(current_device), free_memory());
}

bool has_room(std::size_t bytes, Space space) {
  if (total_memory() - free_memory() + std::min(bytes, total_memory() + 1) <= card_bytes())
    return true;
  return bytes <= (space == Space::kDevice ? free_card_bytes() : free_memory());
}

cudaError_t allocate_now(const char* function, void** pointer, std::size_t bytes, Space space) {
  return api_call([&] {
    const cudaError_t error = check_not_capturing(function);
    return error != cudaSuccess ? error : allocate_for(pointer, bytes, space);
  });
}

}  // namespace

cudaError_t allocate_for(void** pointer, std::size_t bytes, Space space) {
  if (pointer == nullptr) return cudaErrorInvalidValue;
  check_host_access({address_of(pointer), sizeof *pointer}, HostUse::kWrites);
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  if (!has_room(bytes, space)) synchronize_device();  // a queued cudaFreeAsync may make room
  Region* region = has_room(bytes, space) ? allocate(space, bytes, current_origin()) : nullptr;
  if (region == nullptr) {
    warn({"out-of-memory", text("an allocation of ", counted(bytes, "byte"), " fails"),
          current_origin(),
          text("The emulated card has no more memory than this computer can give, and ",
               free_card_bytes() >> 20, " MiB of it are free. Try a smaller size.")});
    return cudaErrorMemoryAllocation;
  }
  region->device = current_device;
  *pointer = bytes_at(region->begin);
  if (current_job() == nullptr) protect_device_memory();
  return cudaSuccess;
}

}  // namespace emulator

using namespace emulator;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate_now("cudaMalloc", pointer, bytes, Space::kDevice);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
    return record(cudaErrorInvalidValue);
  return allocate_now("cudaMallocManaged", pointer, bytes, Space::kManaged);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate_now("cudaMallocHost", pointer, bytes, Space::kPinned);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return flags >= 2 * cudaHostAllocWriteCombined ? record(cudaErrorInvalidValue)
                                                 : cudaMallocHost(pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  if (pitch == nullptr) return record(cudaErrorInvalidValue);
  *pitch = saturating_product(width / kPitchAlignment + (width % kPitchAlignment != 0 ? 1 : 0),
                              kPitchAlignment);
  return cudaMalloc(pointer, saturating_product(*pitch, height));
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  if (pointer == nullptr) return record(cudaErrorInvalidValue);
  pointer->xsize = extent.width;
  pointer->ysize = extent.height;
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width,
                         saturating_product(extent.height, extent.depth));
}

cudaError_t cudaFree(void* pointer) {
  return api_call([&] { return free_now("cudaFree", pointer, false); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api_call([&] { return free_now("cudaFreeHost", pointer, true); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return stream_call(stream, [&](int number) {
    if (pointer == nullptr) return cudaSuccess;
    Region* region = allocation_to_free("cudaFreeAsync", pointer, false);
    if (region == nullptr) return cudaErrorInvalidValue;
    region->belongs_to_graph = stream_at(number).capture.graph != nullptr;
    if (region->belongs_to_graph) return cudaSuccess;
    region->is_free_queued = true;
    region->destroyed = current_origin();
    enqueue(number, [region] { release(*region, region->destroyed); });
    return cudaSuccess;
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api_call([&] {
    const Span span{address_of(pointer), bytes};
    if (pointer == nullptr || bytes == 0 || flags >= 2 * cudaHostRegisterReadOnly ||
        arena.contains(span.begin))
      return cudaErrorInvalidValue;
    for (const Region* region : live_regions()) {
      if (region->span().contains(span.begin) || span.contains(region->begin)) {
        return cudaErrorHostMemoryAlreadyRegistered;
      }
    }
    adopt(Space::kPinned, span, current_origin()).device = current_device;
    return cudaSuccess;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api_call([&] {
    synchronize_device();
    Region* region = live_region_at(pointer);
    if (region == nullptr && pointer != nullptr) return cudaErrorHostMemoryNotRegistered;
    if (region == nullptr || region->is_allocated || region->space != Space::kPinned ||
        region->begin != address_of(pointer))
      return cudaErrorInvalidValue;
    release(*region, {});
    return cudaSuccess;
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return api_call([&] {
    const Region* region = live_region_at(host);
    return region != nullptr && region->space == Space::kPinned && flags == 0
               ? answer(device, host)
               : cudaErrorInvalidValue;
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return api_call([&] {
    if (free_bytes != nullptr) *free_bytes = free_card_bytes();
    if (total_bytes != nullptr) *total_bytes = card_bytes();
    return cudaSuccess;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api_call([&] {
    void* same = const_cast<void*>(pointer);
    cudaPointerAttributes known{cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    if (const Region* region = live_region_at(pointer)) {
      known = {cudaMemoryTypeDevice, region->device, same,
               region->is_host_visible() ? same : nullptr};
      if (region->space == Space::kManaged) known.type = cudaMemoryTypeManaged;
      if (region->space == Space::kPinned) known.type = cudaMemoryTypeHost;
    }
    return answer(attributes, known);
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  if (flags != 0) return record(cudaErrorInvalidValue);
  if (!is_place(location)) return record(cudaErrorInvalidDevice);
  return stream_call(stream, [&](int number) {
    if (const cudaError_t error = require_managed(pointer, bytes); error != cudaSuccess)
      return error;
    const Region& region = *live_region_at(pointer);
    enqueue(number, [serial = region.serial, size = region.bytes, bytes, location] {
      spend_on_prefetch(serial, size, bytes, location.type == cudaMemLocationTypeDevice);
    });
    return cudaSuccess;
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned /*flags*/) {
  return stream_call(stream,
                     [&](int) { return require_managed(pointer, std::max<size_t>(bytes, 1)); });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  if (advice > cudaMemAdviseUnsetReadMostly && advice != cudaMemAdviseUnsetPreferredLocation &&
      !is_place(location))
    return record(cudaErrorInvalidValue);
  return api_call([&] { return require_managed(pointer, bytes); });
}
