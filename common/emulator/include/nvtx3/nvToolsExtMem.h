// NVTX's descriptions of a program's own memory pools, for a sanitizer. They do nothing here: the
// emulator checks accesses against whole allocations, and not against the parts that these mark.
#pragma once

#include "nvToolsExt.h"

#define NVTX_EXT_COMPATID_MEM 0x0102

#define NVTX_MEM_TYPE_VIRTUAL_ADDRESS 0x1
#define NVTX_MEM_HEAP_USAGE_TYPE_SUB_ALLOCATOR 0x1
#define NVTX_MEM_HEAP_USAGE_TYPE_LAYOUT 0x2
#define NVTX_MEM_REGION_REF_TYPE_POINTER 0x1
#define NVTX_MEM_REGION_REF_TYPE_HANDLE 0x2

#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_NONE 0x0
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_READ 0x1
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_WRITE 0x2
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_ATOMIC 0x4
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_RESET 0x8
#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_NONE 0x0
#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_READ 0x1
#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_WRITE 0x2
#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_ATOMIC 0x4
#define NVTX_MEM_PERMISSIONS_BIND_FLAGS_NONE 0x0
#define NVTX_MEM_PERMISSIONS_BIND_SCOPE_CPU_THREAD 0x1
#define NVTX_MEM_PERMISSIONS_BIND_SCOPE_CUDA_STREAM 0x2

using nvtxMemHeapHandle_t = struct nvtxMemHeap_v1*;
using nvtxMemRegionHandle_t = struct nvtxMemRegion_v1*;
using nvtxMemPermissionsHandle_t = struct nvtxMemPermissions_v1*;

// A null handle would mean failure.
#define NVTX_MEM_HEAP_HANDLE_PROCESS_WIDE ((nvtxMemHeapHandle_t)0)
#define NVTX_MEM_HEAP_HANDLE_NO_TOOL ((nvtxMemHeapHandle_t)(intptr_t)-1)
#define NVTX_MEM_PERMISSIONS_HANDLE_PROCESS_WIDE ((nvtxMemPermissionsHandle_t)0)
#define NVTX_MEM_PERMISSIONS_HANDLE_NO_TOOL ((nvtxMemPermissionsHandle_t)(intptr_t)-1)

struct nvtxMemVirtualRangeDesc_t {
  size_t size;
  const void* ptr;
};

union nvtxMemRegionRef_t {
  const void* pointer;
  nvtxMemRegionHandle_t handle;
};

struct nvtxMemHeapDesc_t {
  uint16_t extCompatID, structSize;
  uint32_t reserved0, usage, type;
  size_t typeSpecificDescSize;
  const void* typeSpecificDesc;
  uint32_t category, messageType;
  nvtxMessageValue_t message;
};

struct nvtxMemRegionsRegisterBatch_t {
  uint16_t extCompatID, structSize;
  uint32_t regionType;
  nvtxMemHeapHandle_t heap;
  size_t regionCount, regionDescElementSize;
  const void* regionDescElements;
  nvtxMemRegionHandle_t* regionHandleElementsOut;
};

struct nvtxMemRegionsResizeBatch_t {
  uint16_t extCompatID, structSize;
  uint32_t regionType;
  size_t regionDescCount, regionDescElementSize;
  const void* regionDescElements;
};

struct nvtxMemRegionsUnregisterBatch_t {
  uint16_t extCompatID, structSize;
  uint32_t refType;
  size_t refCount, refElementSize;
  const nvtxMemRegionRef_t* refElements;
};

struct nvtxMemRegionNameDesc_t {
  uint32_t regionRefType, nameType;
  nvtxMemRegionRef_t region;
  nvtxMessageValue_t name;
  uint32_t category, reserved0;
};

struct nvtxMemRegionsNameBatch_t {
  uint16_t extCompatID, structSize;
  uint32_t reserved0;
  size_t regionCount, regionElementSize;
  const nvtxMemRegionNameDesc_t* regionElements;
  size_t reserved1;
};

struct nvtxMemPermissionsAssignRegionDesc_t {
  uint32_t flags, regionRefType;
  nvtxMemRegionRef_t region;
};

struct nvtxMemPermissionsAssignBatch_t {
  uint16_t extCompatID, structSize;
  uint32_t reserved0;
  nvtxMemPermissionsHandle_t permissions;
  size_t regionCount, regionElementSize;
  const nvtxMemPermissionsAssignRegionDesc_t* regionElements;
  size_t reserved1;
};

inline nvtxMemHeapHandle_t nvtxMemHeapRegister(nvtxDomainHandle_t, const nvtxMemHeapDesc_t*) {
  return NVTX_MEM_HEAP_HANDLE_NO_TOOL;
}
inline void nvtxMemHeapUnregister(nvtxDomainHandle_t, nvtxMemHeapHandle_t) {}
inline void nvtxMemHeapReset(nvtxDomainHandle_t, nvtxMemHeapHandle_t) {}
inline void nvtxMemRegionsRegister(nvtxDomainHandle_t, const nvtxMemRegionsRegisterBatch_t*) {}
inline void nvtxMemRegionsResize(nvtxDomainHandle_t, const nvtxMemRegionsResizeBatch_t*) {}
inline void nvtxMemRegionsUnregister(nvtxDomainHandle_t, const nvtxMemRegionsUnregisterBatch_t*) {}
inline void nvtxMemRegionsName(nvtxDomainHandle_t, const nvtxMemRegionsNameBatch_t*) {}
inline void nvtxMemPermissionsAssign(nvtxDomainHandle_t, const nvtxMemPermissionsAssignBatch_t*) {}
inline nvtxMemPermissionsHandle_t nvtxMemPermissionsCreate(nvtxDomainHandle_t, int32_t) {
  return NVTX_MEM_PERMISSIONS_HANDLE_NO_TOOL;
}
inline void nvtxMemPermissionsDestroy(nvtxDomainHandle_t, nvtxMemPermissionsHandle_t) {}
inline void nvtxMemPermissionsReset(nvtxDomainHandle_t, nvtxMemPermissionsHandle_t) {}
inline void nvtxMemPermissionsBind(nvtxDomainHandle_t, nvtxMemPermissionsHandle_t, uint32_t,
                                   uint32_t) {}
inline void nvtxMemPermissionsUnbind(nvtxDomainHandle_t, uint32_t) {}
