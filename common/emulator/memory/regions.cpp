#include "memory/regions.h"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "platform/singleton.h"
#include "platform/text.h"

namespace emulator {
namespace {

constexpr int kArenaBits = 40;
constexpr std::size_t kRememberedFrees = 4096;
// The host's writes to pinned and managed memory are not all seen. They show because they replace
// the poison, so that must be there from the start. Above this size that is too dear.
constexpr std::size_t kLargestPoisonedAtOnce = std::size_t{256} << 20;

struct Memory {
  std::map<Address, Region*> regions;
  std::deque<Region*> freed;   // oldest first
  std::vector<Region*> spare;  // queued work may point to these, so they are never deleted
  std::vector<Region*> unprotected;
  std::mutex protection;
  // The first quarter of the arena is for packed regions.
  Address packed_end = 0, packed_committed = 0, cursor = 0;
  std::size_t allocations = 0, bytes_in_use = 0;
  std::uint64_t serial = 0, host_visible_bytes = 0;
};

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

Span pages_of(const Region& region) {
  return {region.begin, round_up(region.bytes, platform::page_size())};
}

Address first_allocation() { return arena.begin + arena.bytes / 4; }

void reserve_arena() {
  if (arena.bytes != 0) return;
  for (int bits = kArenaBits; arena.begin == 0; --bits) {
    if (bits < 28) give_up("it could not reserve address space; is `ulimit -v` set?");
    arena.begin = platform::reserve(std::size_t{1} << bits);
    if (arena.begin != 0) arena.bytes = std::size_t{1} << bits;
  }
  Memory& memory = the<Memory>();
  memory.packed_end = memory.packed_committed = arena.begin + arena.bytes / 64;
  memory.cursor = first_allocation();
}

void forget_freed(std::size_t keep) {
  Memory& memory = the<Memory>();
  for (; memory.freed.size() > keep; memory.freed.pop_front()) {
    memory.regions.erase(memory.freed.front()->begin);
    memory.spare.push_back(memory.freed.front());
  }
}

// The first address from `start` on with `gap` free bytes on each side, or 0.
Address find_room(Address start, std::size_t bytes, std::size_t gap) {
  const auto& regions = the<Memory>().regions;
  for (auto next = regions.lower_bound(start);; ++next) {
    const Address end = start + gap + bytes + gap;
    if (!arena.contains(end)) return 0;
    if (next == regions.end() || next->first >= end) return start + gap;
    start = next->first + pages_of(*next->second).bytes;
  }
}

std::size_t distance(const Region& region, Address address) {
  if (address < region.begin) return region.begin - address;
  return region.span().contains(address) ? 0 : address - (region.begin + region.bytes) + 1;
}

// How far outside a region an address is still taken to be meant for it.
std::size_t reach(const Region& region, Address address) {
  return arena.contains(region.begin) && arena.contains(address) ? arena.bytes : 0;
}

}  // namespace

Region& adopt(Space space, Span span, Origin origin) {
  Memory& memory = the<Memory>();
  if (memory.spare.empty()) memory.spare.push_back(new Region);
  Region& region = *memory.spare.back();
  memory.spare.pop_back();
  region = {};
  region.begin = span.begin;
  region.bytes = span.bytes;
  region.space = space;
  region.serial = ++memory.serial;
  region.created = std::move(origin);
  if (region.is_host_visible()) memory.host_visible_bytes += span.bytes;
  return *(memory.regions[span.begin] = &region);
}

Region* allocate(Space space, std::size_t bytes, Origin origin) {
  Memory& memory = the<Memory>();
  if (bytes > free_memory()) return nullptr;
  reserve_arena();

  Span pages{0, round_up(bytes, platform::page_size())};
  const std::size_t gap = ++memory.allocations <= 1024 ? arena.bytes / 4096 : std::size_t{64} << 10;
  pages.begin = find_room(memory.cursor, pages.bytes, gap);
  if (pages.begin == 0) {
    forget_freed(0);
    pages.begin = find_room(first_allocation(), pages.bytes, gap);
  }
  if (pages.begin == 0 || !platform::commit(pages)) return nullptr;
  memory.cursor = pages.begin + pages.bytes;
  memory.bytes_in_use += bytes;

  Region& region = adopt(space, {pages.begin, bytes}, std::move(origin));
  region.is_allocated = true;
  if (space == Space::kDevice || bytes <= kLargestPoisonedAtOnce)
    region.written = std::make_unique<Written>(region.span());
  if (space == Space::kDevice) {
    memory.unprotected.push_back(&region);
  } else if (region.written) {
    region.written->prepare_to_read(0, bytes);
  }
  return &region;
}

Region& allocate_packed(Space space, std::size_t bytes, std::size_t alignment) {
  constexpr std::size_t kStep = std::size_t{1} << 20;
  Memory& memory = the<Memory>();
  reserve_arena();
  const std::size_t gap =
      space == Space::kLiteral ? 16 : std::clamp<std::size_t>(8 * bytes, 512, kStep);
  const Address begin = round_up(memory.packed_end + gap, std::max<std::size_t>(alignment, 16));
  memory.packed_end = begin + bytes + gap;
  if (memory.packed_end > memory.packed_committed) {
    const Span more{memory.packed_committed,
                    round_up(memory.packed_end - memory.packed_committed, kStep)};
    if (memory.packed_end > first_allocation() || !platform::commit(more))
      give_up("this computer has too little memory for the kernels' variables and heap");
    memory.packed_committed += more.bytes;
  }
  return adopt(space, {begin, bytes}, {});
}

void release(Region& region, Origin origin) {
  Memory& memory = the<Memory>();
  region.written.reset();
  region.is_freed = true;
  region.destroyed = std::move(origin);
  if (!arena.contains(region.begin)) {
    memory.regions.erase(region.begin);
    return;
  }
  if (region.is_allocated) {
    platform::decommit(pages_of(region));
    region.is_accessible = false;
    memory.bytes_in_use -= region.bytes;
  }
  memory.freed.push_back(&region);
  forget_freed(kRememberedFrees);
}

std::size_t total_memory() {
  static const auto bytes = static_cast<std::size_t>(platform::physical_memory());
  return bytes;
}

std::size_t free_memory() { return total_memory() - the<Memory>().bytes_in_use; }

std::size_t memory_in_use(int device) {
  std::size_t bytes = 0;
  for (const auto& [address, region] : the<Memory>().regions) {
    if (region->is_allocated && !region->is_freed && region->space == Space::kDevice &&
        region->device == device)
      bytes += region->bytes;
  }
  return bytes;
}

std::uint64_t host_visible_bytes() { return the<Memory>().host_visible_bytes; }

Region* region_containing(Address address) {
  const auto& regions = the<Memory>().regions;
  const auto after = regions.upper_bound(address);
  if (after == regions.begin()) return nullptr;
  Region* region = std::prev(after)->second;
  return region->span().contains(address) ? region : nullptr;
}

Region* region_near(Address address) {
  const auto& regions = the<Memory>().regions;
  Region* nearest = nullptr;
  const auto consider = [&](Region* region) {
    const std::size_t away = distance(*region, address);
    if (away > reach(*region, address)) return;
    if (nearest == nullptr || away < distance(*nearest, address)) nearest = region;
  };
  const auto after = regions.upper_bound(address);
  if (after != regions.begin()) consider(std::prev(after)->second);
  if (after != regions.end()) consider(after->second);
  return nearest;
}

std::vector<Region*> live_regions() {
  std::vector<Region*> result;
  for (const auto& [address, region] : the<Memory>().regions) {
    if (!region->is_freed) result.push_back(region);
  }
  return result;
}

void make_accessible(Region& region) {
  const std::lock_guard<std::mutex> lock(the<Memory>().protection);
  if (region.is_accessible || region.is_freed) return;
  platform::set_accessible(pages_of(region), true);
  region.is_accessible = true;
  the<Memory>().unprotected.push_back(&region);
}

void protect_device_memory() {
  for (Region* region : std::exchange(the<Memory>().unprotected, {})) {
    if (region->is_freed || !region->is_allocated || region->space != Space::kDevice) continue;
    platform::set_accessible(pages_of(*region), false);
    region->is_accessible = false;
  }
}

void mark_written(Region& region, Span span) {
  ++region.edits;
  if (span.bytes == region.bytes) region.written.reset();
  if (region.written) region.written->prepare_to_write(span.begin - region.begin, span.bytes);
}

void mark_unwritten(Region& region, Span span) {
  ++region.edits;
  if (!region.written) {
    region.written = std::make_unique<Written>(region.span());
    region.written->prepare_to_write(0, round_up(region.bytes, kPageBytes));
  }
  region.written->forget(span.begin - region.begin, span.bytes);
}

std::string describe(const Region& region) {
  if (region.variable != nullptr) return describe(*region.variable);
  if (region.space == Space::kStandIn) return text("the __device__ variable '", region.name, "'");
  const std::string size = counted(region.bytes, "byte");
  if (region.space == Space::kLiteral)
    return region.name.empty() ? text("a constant of ", size) : region.name;
  if (region.is_on_heap) return text("a kernel's allocation of ", size);
  constexpr const char* kQualifiers[] = {"device", "managed", "pinned", "constant"};
  const char* qualifier = kQualifiers[static_cast<int>(region.space)];
  if (region.name.empty()) return text("a ", qualifier, " allocation of ", size);
  return text("the __", qualifier, "__ variable '", region.name, "' of ", size);
}

}  // namespace emulator
