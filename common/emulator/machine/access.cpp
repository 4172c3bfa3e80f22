// This file is hot.
#include "machine/access.h"

#include <algorithm>
#include <optional>

#include "machine/core.h"
#include "machine/gather.h"
#include "machine/local_memory.h"

namespace emulator {
namespace {

// Generic addresses that may be touched: a region, a shared variable or the kernel's arguments.
struct Target {
  std::uint64_t begin = 0, bytes = 0;
  Region* region = nullptr;
  std::size_t shared_offset = 0;

  bool holds(std::uint64_t address, std::size_t size) const {
    return address - begin < bytes && size <= bytes - (address - begin);
  }
};

Target find_target(const Warp& warp, std::uint64_t address, bool writes) {
  const Grid& grid = warp.core.grid;
  switch (window_of(address)) {
    case Window::kGlobal: {
      Region* region = region_containing(address);
      if (region == nullptr || region->is_freed || region->space == Space::kStandIn) break;
      if (writes && (region->space == Space::kConstant || region->space == Space::kLiteral)) break;
      if (!region->is_reached_from(grid.device, grid.reachable_devices)) break;
      make_accessible(*region);
      return {region->begin, region->bytes, region, 0};
    }
    case Window::kShared: {
      const SharedAddress shared{static_cast<std::uint32_t>(address)};
      const std::vector<SharedVariable>& variables = warp.core.program.shared_variables();
      if (shared.variable() >= variables.size() || shared.rank() >= grid.cluster.count()) break;
      const SharedVariable& variable = variables[shared.variable()];
      return {SharedAddress::of(shared.rank(), shared.variable(), variable.offset).generic(),
              shared.variable() == 0 ? grid.dynamic_shared_bytes : variable.bytes, nullptr,
              variable.offset};
    }
    case Window::kArguments:
      if (!writes) return {start_of(Window::kArguments), grid.arguments.size(), nullptr, 0};
      break;
    default:
      break;
  }
  return {};
}

unsigned char* argument_at(const Warp& warp, std::uint64_t address) {
  return const_cast<unsigned char*>(warp.core.grid.arguments.data()) +
         static_cast<std::uint32_t>(address);
}

EMULATOR_ALWAYS_INLINE Access access_to(Warp& warp, const Request& request, const Shape& shape,
                                        const Target& target, std::uint64_t address,
                                        bool is_first) {
  const std::size_t offset = address - target.begin + target.shared_offset;
  if (target.region != nullptr)
    return {warp, request, shape, target.region, nullptr, offset, bytes_at(address), is_first};
  const unsigned rank = SharedAddress{static_cast<std::uint32_t>(address)}.rank();
  Block& owner = rank == warp.block.rank ? warp.block : warp.block.cluster.blocks[rank];
  return {warp, request, shape, nullptr, &owner, offset, owner.shared.data() + offset, is_first};
}

EMULATOR_ALWAYS_INLINE void show(const Access& access) {
  Core& core = access.warp.core;
  if (access.region != nullptr) {
    const Manner manner = access.request.manner;
    core.has_touched_global = true;
    if (manner == Manner::kVolatile || manner == Manner::kAtomic) core.require_one_core();
    if (access.request.operation == Operation::kStore) ++core.global_changes;
  }
  for (Observer* observer : core.observers) observer->on_access(access);
}

template <unsigned Count>
EMULATOR_ALWAYS_INLINE void load_run(std::uint32_t* to, const unsigned char* from,
                                     bool is_broadcast) {
  if (!is_broadcast) return copy_words<Count>(to, from);
  std::uint32_t word = 0;
  std::memcpy(&word, from, 4);
  for (unsigned i = 0; i < Count; ++i) to[i] = word;
}

bool is_one_run(const Shape& shape) {
  return shape.runs[0].lanes == kWarpSize && !shape.runs[0].is_broadcast;
}

EMULATOR_ALWAYS_INLINE void load(const Access& access) {
  const Shape& shape = access.shape;
  if (shape.bytes != 4 || shape.run_count > 4) {
    if (is_one_run(shape)) return gather_neighbours(access.request, access.data);
    return gather(access.request, access.data, shape.offsets, shape.lanes);
  }
  std::uint32_t* const words = access.request.values->words;
  const unsigned char* const data = access.data;
  for (unsigned i = 0, count = shape.run_count; i < count; ++i) {
    const Shape::Run run = shape.runs[i];
    std::uint32_t* to = words + run.first_lane;
    const unsigned char* from = data + run.offset;
    if (run.lanes == 32) {
      load_run<32>(to, from, run.is_broadcast);
    } else if (run.lanes == 16) {
      load_run<16>(to, from, run.is_broadcast);
    } else {
      for (std::size_t lane = 0; lane < run.lanes; ++lane)
        std::memcpy(to + lane, from + (run.is_broadcast ? 0 : 4 * lane), 4);
    }
  }
}

void store(const Access& access) {
  const Shape& shape = access.shape;
  if (!is_one_run(shape)) return scatter(access.request, access.data, shape.offsets, shape.lanes);
  if (shape.bytes != 4) return scatter_neighbours(access.request, access.data);
  std::memcpy(access.data, access.request.values, sizeof(Row));
}

std::uint64_t fingerprint(const Access& access, const Row& values) {
  std::uint64_t sum = access.offset;
  for (const unsigned lane : Each{access.shape.lanes})
    sum = (sum + values.words[lane] + access.shape.offsets.words[lane]) * 0x9e3779b97f4a7c15U;
  return sum;
}

// An atomic that changes nothing, again and again, is waiting for another thread.
void update(const Access& access) {
  const Request& request = access.request;
  Warp& warp = access.warp;
  if (!request.update(access)) {
    const Row& operand = *warp.rows(request.instruction->operands[2]);
    warp.note_poll(fingerprint(access, *request.values) + fingerprint(access, operand),
                   access.region != nullptr);
  } else if (access.region != nullptr) {
    ++warp.core.global_changes;
  }
}

EMULATOR_ALWAYS_INLINE void carry_out(const Access& access) {
  show(access);
  switch (access.request.operation) {
    case Operation::kLoad:
      load(access);
      if (access.request.manner == Manner::kVolatile)
        access.warp.note_poll(fingerprint(access, *access.request.values),
                              access.region != nullptr);
      return;
    case Operation::kStore:
      return store(access);
    case Operation::kAtomic:
      return update(access);
  }
}

void refuse(const BadAccess& bad) {
  bad.warp.core.require_one_core();
  for (Observer* observer : bad.warp.core.observers) observer->on_bad_access(bad);
}

// The general case: the lanes may go to several places, and some may go astray.
class Sorter {
 public:
  Sorter(Warp& warp, const Request& request, AccessMemo& memo)
      : warp_(warp), request_(request), memo_(memo) {}

  void perform() {
    Lanes rest = 0;
    for (const unsigned lane : Each{request_.lanes}) rest |= locate(lane) ? 1U << lane : 0;
    if (has_local_ && warp_.core.shows_local_accesses) {
      for (Observer* observer : warp_.core.observers) observer->on_local_access(warp_, request_);
    }
    for (bool is_first = true; rest != 0; is_first = false) rest &= ~perform_part(rest, is_first);
    if (bad_ != 0) warp_.kill(bad_, error_);
  }

 private:
  // False if the lane has been dealt with.
  bool locate(unsigned lane) {
    const std::uint64_t address = addresses_[lane] =
        get<std::uint64_t>(request_.addresses, lane) + static_cast<std::uint64_t>(request_.offset);
    const Window window = window_of(address);
    if (window != Window::kLocal && !last_.holds(address, request_.bytes))
      last_ = find_target(warp_, address, request_.operation != Operation::kLoad);
    const bool fits = window == Window::kLocal ? is_in_frames(warp_, address, request_.bytes) &&
                                                     request_.operation != Operation::kAtomic
                                               : last_.holds(address, request_.bytes);
    if (!fits || address % request_.bytes != 0) {
      refuse({warp_, request_, lane, address, request_.bytes, fits, memo_.region});
      if (bad_ == 0) error_ = fits ? Error::kMisalignedAddress : Error::kIllegalAddress;
      bad_ |= 1U << lane;
      return false;
    }
    has_local_ |= window == Window::kLocal;
    if (window == Window::kLocal) move_local(warp_, request_, 1U << lane, address);
    if (window == Window::kArguments) to_values(request_, lane, argument_at(warp_, address));
    if (window != Window::kGlobal && window != Window::kShared) return false;
    targets_[lane] = last_;
    memo_.begin = last_.begin;
    memo_.bytes = last_.bytes;
    memo_.region = last_.region;
    memo_.shared_offset = last_.shared_offset;
    return true;
  }

  // The variables of one block's shared memory count as one place, since they share its banks.
  Lanes perform_part(Lanes lanes, bool is_first) {
    constexpr std::int64_t kFarthest = 1 << 30;
    const auto place_of = [&](unsigned lane) {
      return static_cast<std::int64_t>(addresses_[lane] - targets_[lane].begin +
                                       targets_[lane].shared_offset);
    };
    const auto rank_of = [&](unsigned lane) {
      return SharedAddress{static_cast<std::uint32_t>(addresses_[lane])}.rank();
    };
    const unsigned first = first_of(lanes);
    Shape shape;
    shape.offsets = row_of(0);
    shape.bytes = request_.bytes;
    shape.serial = warp_.core.next_shape_serial();
    for (const unsigned lane : Each{lanes}) {
      const std::int64_t offset = place_of(lane) - place_of(first);
      if (targets_[lane].region != targets_[first].region || std::abs(offset) > kFarthest) continue;
      if (targets_[lane].region == nullptr && rank_of(lane) != rank_of(first)) continue;
      shape.lanes |= 1U << lane;
      shape.offsets.words[lane] = static_cast<std::uint32_t>(offset);
    }
    shape.analyze();
    carry_out(access_to(warp_, request_, shape, targets_[first], addresses_[first], is_first));
    return shape.lanes;
  }

  Warp& warp_;
  const Request& request_;
  AccessMemo& memo_;
  std::uint64_t addresses_[kWarpSize];
  Target targets_[kWarpSize], last_;
  Lanes bad_ = 0;
  Error error_ = Error::kNone;
  bool has_local_ = false;
};

EMULATOR_NEVER_INLINE void perform_slowly(Warp& warp, const Request& request, AccessMemo& memo) {
  Sorter(warp, request, memo).perform();
}

// How far each lane's address is from the first lane's, in the low words and in the high ones. It
// is 0 for lanes that take no part.
struct Distances {
  Row low, high;

  EMULATOR_ALWAYS_INLINE Distances(const Row* addresses, Lanes lanes) {
    const std::uint32_t first_low = addresses[0].words[first_of(lanes)];
    const std::uint32_t first_high = addresses[1].words[first_of(lanes)];
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const std::uint32_t mask =
          0U - static_cast<std::uint32_t>((lanes & kLaneBits.words[lane]) != 0);
      low.words[lane] = (addresses[0].words[lane] - first_low) & mask;
      high.words[lane] = (addresses[1].words[lane] ^ first_high) & mask;
    }
  }

  EMULATOR_ALWAYS_INLINE bool equal(const Row& offsets) const {
    std::uint32_t differences = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      differences |= (low.words[lane] ^ offsets.words[lane]) | high.words[lane];
    return differences == 0;
  }
};

// False if the lanes are too far apart to have a shape.
EMULATOR_NEVER_INLINE bool take_shape(Warp& warp, const Request& request, Shape& shape) {
  const Distances distances(request.addresses, request.lanes);
  if (!distances.equal(distances.low)) return false;
  shape.offsets = distances.low;
  shape.lanes = request.lanes;
  shape.bytes = request.bytes;
  shape.serial = warp.core.next_shape_serial();
  if (warp.core.grid.checks_only_bounds) {
    shape.analyze_roughly();
  } else {
    shape.analyze();
  }
  return true;
}

// False unless all lanes go to one good address.
EMULATOR_ALWAYS_INLINE bool perform_locally(Warp& warp, const Request& request,
                                            std::uint64_t address) {
  static constexpr Row kUniform{};
  if (!Distances(request.addresses, request.lanes).equal(kUniform) ||
      !is_in_frames(warp, address, request.bytes) || (address & (request.bytes - 1)) != 0 ||
      request.operation == Operation::kAtomic)
    return false;
  if (warp.core.shows_local_accesses) {
    for (Observer* observer : warp.core.observers) observer->on_local_access(warp, request);
  }
  if (request.bytes < 4) {
    move_local(warp, request, request.lanes, address);
    return true;
  }
  Row* rows = warp.local_rows() + static_cast<std::uint32_t>(address) / 4;
  const bool loads = request.operation == Operation::kLoad;
  assign(loads ? request.values : rows, loads ? rows : request.values, request.bytes / 4,
         request.lanes);
  return true;
}

// The usual case: all lanes go where this instruction went last time, or to one local address.
EMULATOR_ALWAYS_INLINE void perform_quickly(Warp& warp, const Request& request) {
  const Lanes lanes = request.lanes;
  if (lanes == 0) return;
  const auto base = get<std::uint64_t>(request.addresses, first_of(lanes));
  const std::uint64_t address = base + static_cast<std::uint64_t>(request.offset);
  const bool is_local = window_of(address) == Window::kLocal;
  if (is_local && perform_locally(warp, request, address)) return;

  AccessMemo& memo =
      warp.core.memo_for(is_local ? 0 : request.site, request.operation != Operation::kLoad);
  Shape& shape = memo.shape;
  if (address - memo.begin >= memo.bytes) return perform_slowly(warp, request, memo);
  const bool is_same = shape.lanes == lanes && shape.bytes == request.bytes &&
                       Distances(request.addresses, lanes).equal(shape.offsets);
  if (!is_same && !take_shape(warp, request, shape)) return perform_slowly(warp, request, memo);

  const Target target{memo.begin, memo.bytes, memo.region, memo.shared_offset};
  const std::int64_t lowest = std::int64_t{static_cast<std::uint32_t>(base)} + shape.lowest;
  const std::int64_t highest = std::int64_t{static_cast<std::uint32_t>(base)} + shape.highest;
  if (((lowest | highest) >> 32) != 0 ||
      ((address | shape.misalignment) & (request.bytes - 1)) != 0 ||
      !target.holds(address + static_cast<std::uint64_t>(shape.lowest),
                    static_cast<std::size_t>(highest - lowest) + request.bytes))
    return perform_slowly(warp, request, memo);
  carry_out(access_to(warp, request, shape, target, address, true));
}

EMULATOR_WIDE void perform_wide(Warp& warp, const Request& request) {
  perform_quickly(warp, request);
}

}  // namespace

void perform(Warp& warp, const Request& request) {
  if (warp.core.is_wide) return perform_wide(warp, request);
  perform_quickly(warp, request);
}

unsigned char* touch(Warp& warp, unsigned lane, SiteId site, std::uint64_t address,
                     std::size_t bytes, Operation operation, Manner manner) {
  if (warp.core.is_abandoned) return nullptr;
  Request request;
  request.operation = operation;
  request.manner = manner;
  request.bytes = static_cast<std::uint32_t>(bytes);
  request.lanes = 1U << lane;
  request.site = site;
  request.is_counted = false;
  const Target target = find_target(warp, address, operation != Operation::kLoad);
  if (!target.holds(address, bytes)) {
    refuse({warp, request, lane, address, bytes, false, nullptr});
    warp.core.abandon(Error::kIllegalAddress);
    return nullptr;
  }
  if (window_of(address) == Window::kArguments) return argument_at(warp, address);
  Shape shape;
  shape.offsets.words[lane] = 0;
  shape.lanes = request.lanes;
  shape.bytes = request.bytes;
  shape.serial = warp.core.next_shape_serial();
  shape.analyze();
  const Access access = access_to(warp, request, shape, target, address, true);
  if (bytes != 0) show(access);
  return access.data;
}

}  // namespace emulator
