// The few functions of the C library that a kernel may call, but for mathematics.
#pragma once

#include <stddef.h>

#include "../host_defines.h"

extern "C" {
__device__ int printf(const char* format, ...) __attribute__((format(printf, 1, 2)));
__device__ int vprintf(const char* format, const char* arguments);
__device__ void* malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void* pointer) __attribute__((nothrow));
__device__ void __assertfail(const char* condition, const char* file, unsigned line,
                             const char* function, size_t character_bytes);
}

static EMULATOR_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
static EMULATOR_DEVICE void* memset(void* to, int byte, size_t bytes) {
  return __builtin_memset(to, byte, bytes);
}

// What the macro `assert` calls in each C library.
#if defined(_WIN32)
static EMULATOR_DEVICE void _assert(const char* condition, const char* file, unsigned line) {
  __assertfail(condition, file, line, "", 1);
}
static EMULATOR_DEVICE void _wassert(const wchar_t* condition, const wchar_t* file, unsigned line) {
  __assertfail(reinterpret_cast<const char*>(condition), reinterpret_cast<const char*>(file), line,
               reinterpret_cast<const char*>(L""), sizeof(wchar_t));
}
#elif defined(__APPLE__)
static EMULATOR_DEVICE void __assert_rtn(const char* function, const char* file, int line,
                                         const char* condition) {
  __assertfail(condition, file, line, function, 1);
}
#endif
static EMULATOR_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                          const char* function) {
  __assertfail(condition, file, line, function, 1);
}
