// CUDA's driver API. The emulator has its tensor maps, and a few questions. The rest may be named,
// and a call of it is reported as unsupported.
#pragma once
#define __cuda_cuda_h__  // helper headers test for it

#include <stdint.h>
#include <stdlib.h>

#define CUDAAPI
#ifdef __cplusplus
#include "cuda_runtime_api.h"

using cuuint32_t = uint32_t;
using cuuint64_t = uint64_t;
using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUtexObject = unsigned long long;
using CUsurfObject = unsigned long long;
using CUmemGenericAllocationHandle = unsigned long long;
using CUcontext = struct CUctx_st*;
using CUmodule = struct CUmod_st*;
using CUlibrary = struct CUlib_st*;
using CUfunction = struct CUfunc_st*;
using CUkernel = struct CUkern_st*;
using CUlinkState = struct CUlinkState_st*;
using CUarray = struct CUarray_st*;
using CUgraph = struct CUgraph_st*;
using CUstream = cudaStream_t;
using CUevent = cudaEvent_t;

enum CUresult {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_NOT_INITIALIZED = 3,
  CUDA_ERROR_DEINITIALIZED = 4,
  CUDA_ERROR_NO_DEVICE = 100,
  CUDA_ERROR_INVALID_DEVICE = 101,
  CUDA_ERROR_INVALID_CONTEXT = 201,
  CUDA_ERROR_INVALID_HANDLE = 400,
  CUDA_ERROR_NOT_FOUND = 500,
  CUDA_ERROR_NOT_READY = 600,
  CUDA_ERROR_NOT_SUPPORTED = 801,
  CUDA_ERROR_UNKNOWN = 999
};

enum CUdevice_attribute {
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
  CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76
};

struct alignas(64) CUtensorMap_st {
  cuuint64_t opaque[16];
};
using CUtensorMap = CUtensorMap_st;

enum CUtensorMapDataType {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ
};

enum CUtensorMapInterleave {
  CU_TENSOR_MAP_INTERLEAVE_NONE,
  CU_TENSOR_MAP_INTERLEAVE_16B,
  CU_TENSOR_MAP_INTERLEAVE_32B
};

enum CUtensorMapSwizzle {
  CU_TENSOR_MAP_SWIZZLE_NONE,
  CU_TENSOR_MAP_SWIZZLE_32B,
  CU_TENSOR_MAP_SWIZZLE_64B,
  CU_TENSOR_MAP_SWIZZLE_128B
};

enum CUtensorMapL2promotion {
  CU_TENSOR_MAP_L2_PROMOTION_NONE,
  CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_256B
};

enum CUtensorMapFloatOOBfill {
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
};

enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess,
  cudaDriverEntryPointSymbolNotFound,
  cudaDriverEntryPointVersionNotSufficent
};
constexpr unsigned long long cudaEnableDefault = 0, cudaEnableLegacyStream = 1,
                             cudaEnablePerThreadDefaultStream = 2;

extern "C" {
CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank,
                                void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* element_strides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill);
CUresult cuTensorMapReplaceAddress(CUtensorMap* map, void* address);
CUresult cuGetErrorName(CUresult error, const char** name);
CUresult cuGetErrorString(CUresult error, const char** description);
CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* bytes, CUdeviceptr pointer);
CUresult cuInit(unsigned flags);

// These find the functions above, and no others.
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status = nullptr);
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status = nullptr);
}

namespace emulator::detail {
CUresult refuse_driver_call(const char* name);
}  // namespace emulator::detail

#define EMULATOR_UNSUPPORTED(name)                      \
  template <class... Arguments>                         \
  CUresult name(const Arguments&...) {                  \
    return emulator::detail::refuse_driver_call(#name); \
  }
EMULATOR_UNSUPPORTED(cuDriverGetVersion)
EMULATOR_UNSUPPORTED(cuDeviceGet)
EMULATOR_UNSUPPORTED(cuDeviceGetCount)
EMULATOR_UNSUPPORTED(cuDeviceGetName)
EMULATOR_UNSUPPORTED(cuDeviceGetAttribute)
EMULATOR_UNSUPPORTED(cuDeviceTotalMem)
EMULATOR_UNSUPPORTED(cuDevicePrimaryCtxRetain)
EMULATOR_UNSUPPORTED(cuDevicePrimaryCtxRelease)
EMULATOR_UNSUPPORTED(cuCtxCreate)
EMULATOR_UNSUPPORTED(cuCtxDestroy)
EMULATOR_UNSUPPORTED(cuCtxGetCurrent)
EMULATOR_UNSUPPORTED(cuCtxSetCurrent)
EMULATOR_UNSUPPORTED(cuCtxPushCurrent)
EMULATOR_UNSUPPORTED(cuCtxPopCurrent)
EMULATOR_UNSUPPORTED(cuCtxGetDevice)
EMULATOR_UNSUPPORTED(cuCtxSynchronize)
EMULATOR_UNSUPPORTED(cuModuleLoad)
EMULATOR_UNSUPPORTED(cuModuleLoadData)
EMULATOR_UNSUPPORTED(cuModuleLoadDataEx)
EMULATOR_UNSUPPORTED(cuModuleUnload)
EMULATOR_UNSUPPORTED(cuModuleGetFunction)
EMULATOR_UNSUPPORTED(cuModuleGetGlobal)
EMULATOR_UNSUPPORTED(cuFuncGetAttribute)
EMULATOR_UNSUPPORTED(cuFuncSetAttribute)
EMULATOR_UNSUPPORTED(cuLaunchKernel)
EMULATOR_UNSUPPORTED(cuMemAlloc)
EMULATOR_UNSUPPORTED(cuMemAllocHost)
EMULATOR_UNSUPPORTED(cuMemAllocManaged)
EMULATOR_UNSUPPORTED(cuMemFree)
EMULATOR_UNSUPPORTED(cuMemFreeHost)
EMULATOR_UNSUPPORTED(cuMemGetInfo)
EMULATOR_UNSUPPORTED(cuMemcpyHtoD)
EMULATOR_UNSUPPORTED(cuMemcpyDtoH)
EMULATOR_UNSUPPORTED(cuMemcpyDtoD)
EMULATOR_UNSUPPORTED(cuMemcpyHtoDAsync)
EMULATOR_UNSUPPORTED(cuMemcpyDtoHAsync)
EMULATOR_UNSUPPORTED(cuMemsetD8)
EMULATOR_UNSUPPORTED(cuMemsetD32)
EMULATOR_UNSUPPORTED(cuPointerGetAttribute)
EMULATOR_UNSUPPORTED(cuStreamCreate)
EMULATOR_UNSUPPORTED(cuStreamSynchronize)
EMULATOR_UNSUPPORTED(cuStreamDestroy)
EMULATOR_UNSUPPORTED(cuEventCreate)
EMULATOR_UNSUPPORTED(cuEventRecord)
EMULATOR_UNSUPPORTED(cuEventSynchronize)
EMULATOR_UNSUPPORTED(cuEventElapsedTime)
EMULATOR_UNSUPPORTED(cuEventDestroy)
EMULATOR_UNSUPPORTED(cuTensorMapEncodeIm2col)
#undef EMULATOR_UNSUPPORTED

#endif
