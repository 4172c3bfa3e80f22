#include "checks/bad_addresses.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "checks/causes.h"
#include "checks/spot.h"
#include "memory/host_heap.h"
#include "platform/text.h"

namespace emulator {
namespace {

constexpr std::int64_t kWrap = std::int64_t{1} << 32;

const char* verb_of(const BadAccess& access) {
  return access.request.operation == Operation::kLoad ? "reads" : "writes";
}

// An unsigned index that should have been negative lands a multiple of 4 GiB further on.
std::optional<std::int64_t> unwrapped(std::uint64_t distance) {
  const auto before = static_cast<std::int64_t>(kWrap - distance % kWrap);
  if (distance / kWrap < 65536 && before <= 65536) return -before;
  return std::nullopt;
}

// The pointer stored in `span` that is nearest to `address` without being past it, or 0.
Address nearest_pointer(Span span, Address address) {
  Address nearest = 0;
  for (std::size_t offset = 0; offset + sizeof(Address) <= span.bytes; offset += sizeof(Address)) {
    Address pointer = 0;
    std::memcpy(&pointer, bytes_at(span.begin + offset), sizeof pointer);
    if (pointer <= address) nearest = std::max(nearest, pointer);
  }
  return nearest;
}

Address nearest_argument(const Grid& grid, Address address) {
  return nearest_pointer({address_of(grid.arguments.data()), grid.arguments.size()}, address);
}

// An address that has strayed far names the wrong variable. The nearest one is then the best guess.
Spot shared_spot(const Grid& grid, std::uint64_t address) {
  const SharedAddress shared{static_cast<std::uint32_t>(address)};
  const std::vector<SharedVariable>& variables = grid.program->shared_variables();
  const std::size_t number = std::min<std::size_t>(shared.variable(), variables.size() - 1);
  const unsigned rank = shared.rank() < grid.cluster.count() ? shared.rank() : 0;
  const SharedAddress start = SharedAddress::of(rank, static_cast<unsigned>(number), 0);
  // The low 32 bits undo the wrapping of an unsigned index that should have been negative.
  const auto low = static_cast<std::int32_t>(shared.bits - start.bits);
  const bool is_negative = low < static_cast<std::int32_t>(variables[number].offset);
  return Spot(grid, variables[number],
              is_negative ? low : static_cast<std::int64_t>(address - start.generic()));
}

std::optional<Spot> global_spot(const BadAccess& access) {
  const Address address = access.address;
  const auto spot_in = [&](const Region& region) {
    return Spot(region, static_cast<std::int64_t>(address - region.begin));
  };
  if (const Region* region = region_containing(address)) return spot_in(*region);
  for (const Region* region : live_regions()) {
    if (const auto offset = unwrapped(address - region->begin);
        offset && arena.contains(region->begin))
      return Spot(*region, *offset);
  }
  if (!arena.contains(address)) return std::nullopt;
  // Far from everything, the instruction's earlier accesses or the kernel's arguments tell best
  // what it was aiming at.
  const Region* region = region_near(address);
  constexpr Address kNear = Address{1} << 20;
  if (region == nullptr || region->space == Space::kLiteral ||
      address - region->begin + kNear > region->bytes + 2 * kNear) {
    const Region* aimed_at =
        access.recent != nullptr
            ? access.recent
            : region_containing(nearest_argument(access.warp.core.grid, address));
    if (aimed_at != nullptr) region = aimed_at;
  }
  return region != nullptr ? std::optional(spot_in(*region)) : std::nullopt;
}

std::optional<Spot> spot_of(const BadAccess& access) {
  switch (window_of(access.address)) {
    case Window::kShared:
      return shared_spot(access.warp.core.grid, access.address);
    case Window::kGlobal:
      return global_spot(access);
    default:
      return std::nullopt;
  }
}

void describe_stray_access(Casebook::Entry& entry, const Spot& spot, const BadAccess& access,
                           const Trail& trail) {
  const Miss miss{spot.offset(), access.bytes, spot.size()};
  const auto is_explained = [&] { return blame_arithmetic(entry, trail, spot.offset() < 0); };
  const Region* region = spot.region();
  const std::string does = text("a thread ", verb_of(access), " ");
  const bool is_inside =
      spot.offset() >= 0 && static_cast<std::size_t>(spot.offset()) + access.bytes <= spot.size();
  entry.memory = spot.memory();
  entry.headline = text(does, describe_overflow(spot.size(), spot.offset(), access.bytes), " ",
                        spot.describe_memory());
  entry.details.push_back(
      text("an access of ", counted(access.bytes, "byte"), " at offset ", spot.offset()));
  if (region != nullptr && region->is_freed) {
    entry.kind = "use-after-free";
    entry.headline = text(does, describe(*region), " that has been freed");
    entry.advice =
        "Free memory after the last launch that uses it. A destructor frees too, also that of a "
        "copy.";
  } else if (region != nullptr && region->space == Space::kStandIn) {
    entry.headline = text(does, "the host's stand-in for ", describe(*region));
    entry.advice =
        "Let the kernel use the variable by its name, or get its address from "
        "cudaGetSymbolAddress.";
  } else if (region != nullptr &&
             !region->is_reached_from(access.warp.core.grid.device,
                                      access.warp.core.grid.reachable_devices)) {
    entry.kind = "wrong-device";
    entry.headline = text("a thread on device ", access.warp.core.grid.device, " ", verb_of(access),
                          " ", describe(*region), " on device ", region->device);
    entry.advice =
        region->pool != nullptr
            ? "This memory is from a pool, which cudaDeviceEnablePeerAccess does not open. Give "
              "the device access with cudaMemPoolSetAccess."
            : "Call cudaSetDevice before each allocation and each launch. To reach another "
              "device's memory, call cudaDeviceEnablePeerAccess first, or copy it with "
              "cudaMemcpyPeer.";
  } else if (region != nullptr && is_inside) {
    entry.kind = "constant-write";
    entry.headline = does + describe(*region);
    entry.advice = "Only the host can change constant memory, with cudaMemcpyToSymbol.";
  } else if (spot.is_dynamic_shared() && spot.offset() >= 0) {
    entry.kind = "dynamic-shared-size";
    entry.advice =
        "An extern __shared__ array gets its size from the third value in <<< >>>, in bytes: "
        "multiply the count by sizeof. If that size is right, the index is too large.";
  } else if (spot.is_shared()) {
    entry.kind = "shared-out-of-bounds";
    if (!is_explained()) advise_on_shared_index(entry, trail, miss);
  } else {
    entry.kind = "global-out-of-bounds";
    if (!is_explained() && !blame_test(entry, trail, miss))
      advise_on_global_index(entry, trail, miss);
  }
  spot.add_history_to(entry);
}

// The device memory from which the kernel must have loaded the bad pointer, if it is no argument.
const Region* find_pointer_table(const Grid& grid, Address address) {
  constexpr Address kFarthest = Address{1} << 30;
  constexpr std::size_t kMostSearched = std::size_t{16} << 20;
  Address nearest = nearest_argument(grid, address);
  const Region* table = nullptr;
  for (const Region* region : live_regions()) {
    if (!region->is_accessible || region->space == Space::kLiteral ||
        region->space == Space::kStandIn)
      continue;
    const Address pointer =
        nearest_pointer({region->begin, std::min(region->bytes, kMostSearched)}, address);
    if (pointer > nearest && address - pointer < kFarthest) {
      nearest = pointer;
      table = region;
    }
  }
  return table;
}

void describe_host_access(Draft& draft, const BadAccess& access, const Trail& trail,
                          bool heap_was_full) {
  constexpr Address kNearNull = Address{1} << 16;
  const std::string does = text("a thread ", verb_of(access), " ");
  draft.headline = does + "host memory";
  if (blame_object(draft, trail)) return;
  if (blame_arithmetic(draft, trail, false)) {
    draft.headline = does + "through a wild pointer";
  } else if (access.address < kNearNull) {
    draft.headline = does + "through a null pointer";
    draft.advice =
        heap_was_full
            ? "malloc and new return null once the device heap is full. Test their results."
            : "Check that cudaMalloc was called and succeeded, and that it set this pointer and "
              "not a copy of it, as happens when a function takes the pointer by value.";
  } else if (const Region* table = find_pointer_table(access.warp.core.grid, access.address)) {
    draft.kind = "pointer-table";
    draft.headline = does +
                     "through a pointer that it loaded from device memory, but that does not point "
                     "to device memory";
    draft.details.push_back(text("the pointer is stored in ", describe(*table)));
    add_history(draft, *table);
    draft.advice =
        "cudaMemcpy copies pointers, not what they point to. Allocate and copy each row or member "
        "on the device, and upload a table of those device pointers. One flat array is simpler.";
  } else {
    if (const HostBlock block = find_host_block(access.address); block.span.bytes != 0) {
      draft.details.push_back(text("at byte ", access.address - block.span.begin,
                                   " of a host buffer of ", counted(block.span.bytes, "byte")));
      draft.notes.push_back({"allocated here", {{block.allocated_at}}});
    }
    draft.advice =
        "A kernel cannot reach memory from malloc, new, a vector or a host variable, nor an "
        "argument passed by reference. Copy the data into memory from cudaMalloc, and pass that.";
  }
}

void describe_private_access(Draft& draft, const BadAccess& access, const Trail& trail) {
  const bool is_local = window_of(access.address) == Window::kLocal;
  draft.kind = "array-index";
  if (is_local && access.request.operation == Operation::kAtomic) {
    draft.kind = "kernel-crash";
    draft.headline = "an atomic function is given the address of a thread's own variable";
    draft.advice =
        "Atomics work on global and shared memory. No other thread can see a local variable.";
    return;
  }
  draft.headline = text("a thread ", verb_of(access), " outside its ",
                        is_local ? "local variables" : "kernel's arguments");
  draft.advice =
      "Check the index against the array's size. A pointer to a local variable is valid only until "
      "its function returns.";
  blame_arithmetic(draft, trail, false);
}

}  // namespace

void describe_bad_address(Casebook::Entry& entry, const BadAccess& access, bool heap_was_full) {
  const Trail trail(access.warp, access.lane, access.request.site);
  if (const std::optional<Spot> spot = spot_of(access))
    return describe_stray_access(entry, *spot, access, trail);
  if (window_of(access.address) == Window::kGlobal)
    return describe_host_access(entry, access, trail, heap_was_full);
  describe_private_access(entry, access, trail);
}

void describe_misalignment(Casebook::Entry& entry, const BadAccess& access) {
  entry.headline = text("an access that needs an address divisible by ", access.bytes, " is ",
                        counted(access.address % access.bytes, "byte"), " off");
  if (const std::optional<Spot> spot = spot_of(access)) spot->add_to(entry);
  entry.advice =
      "A cast does not align a pointer. Round the offset up to a multiple of the type's size, put "
      "the widest type first, or handle the odd elements one by one.";
}

}  // namespace emulator
