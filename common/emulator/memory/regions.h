// Every piece of global memory that a kernel may touch is a region. Allocations lie far apart in
// one reserved range of addresses, the arena, so that a stray pointer hits nothing. Device pages
// are accessible only while queued work runs, so that the host faults on them as it does with a
// GPU.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "memory/written.h"
#include "platform/origin.h"

namespace emulator {

enum class Space : std::uint8_t {
  kDevice,
  kManaged,
  kPinned,
  kConstant,
  kLiteral,  // what the compiler adds: strings, virtual tables, initial values
  kStandIn,  // the host's variable of the same name as a __device__ or __constant__ one
};

struct Pool {
  unsigned users = 0;  // one bit for each device whose kernels may touch its memory
};

struct Region {
  Address begin = 0;
  std::size_t bytes = 0;
  Space space = Space::kDevice;
  std::unique_ptr<Written> written;  // null when all bytes have been written
  std::uint64_t serial = 0;          // no two regions have the same, though addresses come back
  std::uint64_t edits = 0;           // grows with each call of mark_written or mark_unwritten

  std::string name;  // of a variable
  Origin created, destroyed;
  Region* variable = nullptr;  // what a stand-in stands for
  bool is_allocated = false;   // by cudaMalloc or its kin, in pages of its own
  bool is_on_heap = false;     // by malloc or new in a kernel

  bool is_accessible = true;
  bool belongs_to_graph = false;  // which frees it each time, so it is kept
  int device = 0;
  const Pool* pool = nullptr;  // if it came from cudaMallocAsync
  bool is_freed = false, is_free_queued = false;

  // By a kernel on device `user`, which has one bit in `peers` for each device that it may touch.
  bool is_reached_from(int user, unsigned peers) const {
    if (space != Space::kDevice || !is_allocated) return true;
    return ((pool != nullptr ? pool->users >> user : peers >> device) & 1U) != 0;
  }
  Span span() const { return {begin, bytes}; }
  bool is_host_visible() const { return space == Space::kManaged || space == Space::kPinned; }
};

inline Span arena;
inline Span host_variables;  // from the first stand-in or __managed__ variable to the last

// Null if the computer has no room. Pages are committed when they are touched.
Region* allocate(Space space, std::size_t bytes, Origin origin);
// Zeroed memory that shares its pages with others: for variables, and the heap of kernels.
Region& allocate_packed(Space space, std::size_t bytes, std::size_t alignment);
// Makes a region of the host's memory.
Region& adopt(Space space, Span span, Origin origin);
void release(Region& region, Origin origin);

std::size_t total_memory();  // for device, managed and pinned allocations together
std::size_t free_memory();
std::size_t memory_in_use(int device);  // of the card's own

// Both also find freed regions. The second gives the nearest one that a stray address may be
// meant for, or null if it is an ordinary host address.
Region* region_containing(Address address);
Region* region_near(Address address);
std::vector<Region*> live_regions();

// Several cores may call this at once, and the two above, but none of the other functions.
void make_accessible(Region& region);
void protect_device_memory();

// Call it before writing these bytes.
void mark_written(Region& region, Span span);
void mark_unwritten(Region& region, Span span);

// Such as "a device allocation of 4000 bytes" or "the __device__ variable 'table' of 32 bytes".
std::string describe(const Region& region);

}  // namespace emulator
