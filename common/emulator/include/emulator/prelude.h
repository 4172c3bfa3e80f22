// What every .cu file starts with, as under nvcc.
#pragma once

#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0

// Every Clang is asked for the same older GPU. The machine runs an H100's instructions too.
#ifdef __CUDA_ARCH__
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 900
#define __CUDA_ARCH_FEAT_SM90_ALL 1
#endif
#define __CUDA_ARCH_LIST__ 900

// What Thrust, CUB and libcu++ are to leave out.
#define CUB_DISABLE_CDP
#define CCCL_DISABLE_NVTX
#define CCCL_DISABLE_PDL
#if __clang_major__ < 19  // Clang 14 refuses [[deprecated]] where Thrust puts it.
#define CCCL_IGNORE_DEPRECATED_API
#endif

// The device's functions come first, so that the C++ library takes them into namespace std.
#include "c_library.h"
// clang-format off
#include "math.h"
// clang-format on

// nvcc's own headers bring these in, and programs rely on it.
#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <initializer_list>
#include <utility>

#include "../cuda_runtime.h"
#include "allocation.h"
#include "atomics.h"
#include "device_launch.h"
#include "memory_access.h"
#include "textures.h"
#include "threads.h"
#include "warps.h"

// Under Clang, libcu++ takes these from Linux's C library on every system.
#if defined(_WIN32) || defined(__APPLE__)
extern "C" inline __attribute__((noreturn)) void __assert_fail(const char* condition,
                                                               const char* file, unsigned line,
                                                               const char* /*function*/) noexcept {
  fprintf(stderr, "%s:%u: assertion failed: %s\n", file, line, condition);
  abort();
}
#endif
#ifdef _WIN32
extern "C" void* aligned_alloc(size_t alignment, size_t bytes);  // named, but never called
#endif

#ifdef __CUDACC_RDC__
// Clang registers a file's device code only if it has a kernel or a variable.
static __device__ __attribute__((used)) char __emulator_relocatable;
#endif

// Clang turns `kernel<<<...>>>(...)` into a call of this, and then of the kernel's stub.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                cudaStream_t stream = nullptr);
