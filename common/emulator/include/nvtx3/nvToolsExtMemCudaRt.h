// NVTX's permissions for a device's memory. They do nothing here.
#pragma once

#include "../cuda_runtime_api.h"
#include "nvToolsExtMem.h"

inline nvtxMemPermissionsHandle_t nvtxMemCudaGetProcessWidePermissions(nvtxDomainHandle_t) {
  return NVTX_MEM_PERMISSIONS_HANDLE_NO_TOOL;
}
inline nvtxMemPermissionsHandle_t nvtxMemCudaGetDeviceWidePermissions(nvtxDomainHandle_t, int) {
  return NVTX_MEM_PERMISSIONS_HANDLE_NO_TOOL;
}
inline void nvtxMemCudaSetPeerAccess(nvtxDomainHandle_t, nvtxMemPermissionsHandle_t, int,
                                     uint32_t) {}
