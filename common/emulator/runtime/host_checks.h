// Checks what host code does with memory.
#pragma once

#include "memory/regions.h"

namespace emulator {

// Covers the host buffers that have received unwritten device memory.
inline Span poisoned_host_memory;

inline bool is_watched_on_host(Address address) {
  return arena.contains(address) || host_variables.contains(address) ||
         poisoned_host_memory.contains(address);
}

enum class HostUse { kReads, kWrites, kUnknown };
// Reports a mistake. If the access cannot be made possible, it ends the program.
void check_host_access(Span span, HostUse use, bool is_volatile = false);

// Downloading a half-filled buffer is common and harmless. Reading the other half is the mistake.
void watch_for_poison(Span destination, const Region& source, const Origin& copy);

// The host gives free or delete an address in the arena.
[[noreturn]] void end_with_bad_free(Address address);

void warn_about_leaks();

}  // namespace emulator
