// The driver has Clang instrument the host code of every .cu file as for its thread and bounds
// sanitizers, and sends its calls of malloc, memcpy and their kin here. The sanitizers' own
// libraries are not linked. This file is hot.
#include <cstdlib>
#include <cstring>

#include "memory/host_heap.h"
#include "platform/text.h"
#include "runtime/api.h"
#include "runtime/host_checks.h"

using namespace emulator;

namespace {

inline void on_access(const void* pointer, std::size_t bytes, HostUse use,
                      bool is_volatile = false) {
  if (is_watched_on_host(address_of(pointer)))
    check_host_access({address_of(pointer), bytes}, use, is_volatile);
}

// The layouts that Clang passes to its handler.
struct TypeDescription {
  std::uint16_t kind, details;
  char name[1];
};
struct BoundsCheck {
  const char* file;
  std::uint32_t line, column;
  const TypeDescription* array;
  const TypeDescription* index;
};

}  // namespace

extern "C" {

#define EMULATOR_HOOK_PAIR(prefix, bytes, is_volatile)        \
  void prefix##read##bytes(const void* address) {             \
    on_access(address, bytes, HostUse::kReads, is_volatile);  \
  }                                                           \
  void prefix##write##bytes(const void* address) {            \
    on_access(address, bytes, HostUse::kWrites, is_volatile); \
  }
#define EMULATOR_HOOKS(bytes)                         \
  EMULATOR_HOOK_PAIR(__tsan_, bytes, false)           \
  EMULATOR_HOOK_PAIR(__tsan_unaligned_, bytes, false) \
  EMULATOR_HOOK_PAIR(__tsan_volatile_, bytes, true)   \
  EMULATOR_HOOK_PAIR(__tsan_unaligned_volatile_, bytes, true)
EMULATOR_HOOKS(1)
EMULATOR_HOOKS(2)
EMULATOR_HOOKS(4)
EMULATOR_HOOKS(8)
EMULATOR_HOOKS(16)

// The driver puts this before each atomic operation.
void emulator_host_atomic(const void* address, int writes) {
  on_access(address, 1, writes != 0 ? HostUse::kWrites : HostUse::kReads, true);
}

void __tsan_init() {}
void __tsan_vptr_read(const void* address) { on_access(address, sizeof(void*), HostUse::kReads); }
void __tsan_vptr_update(const void* address, const void* /*table*/) {
  on_access(address, sizeof(void*), HostUse::kWrites);
}

void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  on_access(from, bytes, HostUse::kReads);
  on_access(to, bytes, HostUse::kWrites);
  return std::memmove(to, from, bytes);
}
void* __tsan_memcpy(void* to, const void* from, std::size_t bytes) {
  return __tsan_memmove(to, from, bytes);
}
void* __tsan_memset(void* to, int value, std::size_t bytes) {
  on_access(to, bytes, HostUse::kWrites);
  return std::memset(to, value, bytes);
}

void __ubsan_handle_out_of_bounds(const BoundsCheck* check, Address index) {
  static const BoundsCheck* last_warned = nullptr;
  const RuntimeLock lock;
  if (check == last_warned) return;
  last_warned = check;
  const char* bracket = std::strchr(check->array->name, '[');
  const std::size_t length = bracket != nullptr ? std::strtoull(bracket + 1, nullptr, 10) : 0;
  const bool is_32_bits = check->index->details >> 1 == 5;
  const std::int64_t value =
      is_32_bits ? static_cast<std::int32_t>(index) : static_cast<std::int64_t>(index);
  warn({"array-index",
        text("index ", value, " is outside a host array of ", counted(length, "element")),
        current_origin(), ""});
}

// These follow the host's heap, so that a copy can be checked against the size of its buffer.
void* emulator_malloc(std::size_t bytes) {
  return note_host_block(std::malloc(bytes), bytes, EMULATOR_CALLER());
}

void* emulator_calloc(std::size_t count, std::size_t bytes) {
  return note_host_block(std::calloc(count, bytes), count * bytes, EMULATOR_CALLER());
}

void* emulator_realloc(void* pointer, std::size_t bytes) {
  forget_host_block(pointer);
  return note_host_block(std::realloc(pointer, bytes), bytes, EMULATOR_CALLER());
}

void emulator_free(void* pointer) {
  if (arena.contains(address_of(pointer))) end_with_bad_free(address_of(pointer));
  forget_host_block(pointer);
  std::free(pointer);
}

}  // extern "C"
