// This file is hot.
#include "machine/shortcut.h"

#include <algorithm>

#include "machine/core.h"
#include "machine/gather.h"
#include "machine/lanewise.h"

namespace emulator {
namespace {

using Groups = Shortcut::Groups;
constexpr unsigned kGroup = Shortcut::kGroup;

// Makes the request in full, and then opens a shortcut to where it went if the observers agree.
EMULATOR_NEVER_INLINE void take_long_way(Warp& warp, const Instruction& instruction,
                                         Operation operation) {
  Core& core = warp.core;
  const Request request =
      request_of(warp, instruction, operation, Manner::kPlain, instruction.variant);
  const auto base = get<std::uint64_t>(request.addresses, first_of(request.lanes));
  perform(warp, request);

  const AccessMemo& memo = core.memo_for(request.site, operation != Operation::kLoad);
  const std::uint64_t address = base + static_cast<std::uint64_t>(request.offset);
  const std::uint64_t before = address - memo.begin;
  if (before >= memo.bytes || memo.bytes - before < request.bytes || address % request.bytes != 0)
    return;
  if (memo.region == nullptr && core.grid.cluster.count() != 1) return;
  for (const Observer* observer : core.observers) {
    if (observer->needs_every_access(memo.region, operation)) return;
  }

  // The high word must stay the same.
  const auto low = static_cast<std::uint32_t>(base);
  const std::uint64_t back = std::min(before, std::uint64_t{low}) / request.bytes * request.bytes;
  const std::uint64_t on = std::min(memo.bytes - before - request.bytes, std::uint64_t{~low});
  Shortcut& shortcut = core.shortcut_for(instruction) = {};
  shortcut.instruction = &instruction;
  shortcut.high = static_cast<std::uint32_t>(base >> 32);
  shortcut.first = static_cast<std::uint32_t>(low - back);
  shortcut.reach = static_cast<std::uint32_t>(back + on);
  shortcut.is_shared = memo.region == nullptr;
  shortcut.place = (shortcut.is_shared ? memo.shared_offset + before : address) - back;
}

EMULATOR_ALWAYS_INLINE bool lie_as_before(const Row* addresses, const Shortcut& shortcut) {
  std::uint32_t differences = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    differences |=
        (addresses[0].words[lane] - addresses[0].words[0]) ^ shortcut.offsets.words[lane];
    differences |= addresses[1].words[lane] ^ shortcut.high;
  }
  return differences == 0;
}

// Notes how the lanes lie now. False if one has another high word, or is misaligned.
template <unsigned Bytes>
EMULATOR_ALWAYS_INLINE bool survey(const Row* addresses, Shortcut& shortcut) {
  const std::uint32_t* const lows = addresses[0].words;
  Row offsets;
  std::uint32_t strays = 0, apart = 0, out_of_step = 0;
  std::int32_t lowest = 0, highest = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    offsets.words[lane] = lows[lane] - lows[0];
    lowest = std::min(lowest, get<std::int32_t>(&offsets, lane));
    highest = std::max(highest, get<std::int32_t>(&offsets, lane));
    strays |= (addresses[1].words[lane] ^ shortcut.high) | offsets.words[lane] % Bytes;
  }
  if (strays != 0) return false;
  for (unsigned member = 0; member < kGroup; ++member) {
    for (unsigned leader = 0; leader < kWarpSize; leader += kGroup) {
      apart |= lows[leader + member] - lows[leader];
      out_of_step |= (lows[leader + member] - lows[leader]) ^ member * Bytes;
    }
  }
  shortcut.groups = apart == 0         ? Groups::kOneElement
                    : out_of_step == 0 ? Groups::kNeighbours
                                       : Groups::kScattered;
  shortcut.lowest = lowest;
  shortcut.highest = highest;
  assign(&shortcut.offsets, &offsets, 1, kAllLanes);
  return true;
}

template <unsigned Bytes>
EMULATOR_ALWAYS_INLINE void broadcast(Row* values, unsigned leader, const unsigned char* bytes) {
  std::uint32_t words[(Bytes + 3) / 4] = {};
  std::memcpy(words, bytes, Bytes);
  for (unsigned row = 0; row < std::size(words); ++row)
    std::fill_n(values[row].words + leader, kGroup, words[row]);
}

// Lanes that take no part get the address of one that does.
EMULATOR_ALWAYS_INLINE void fill_gaps(Row* filled, const Row* addresses, Lanes lanes) {
  for (unsigned row = 0; row < 2; ++row) {
    const std::uint32_t stand_in = addresses[row].words[first_of(lanes)];
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const std::uint32_t own = addresses[row].words[lane];
      filled[row].words[lane] = (lanes & kLaneBits.words[lane]) != 0 ? own : stand_in;
    }
  }
}

template <Operation Does, unsigned Bytes>
EMULATOR_ALWAYS_INLINE void move_values(Row* values, unsigned char* data, const Shortcut& shortcut,
                                        Lanes lanes) {
  const Groups groups = lanes == kAllLanes ? shortcut.groups : Groups::kScattered;
  const auto data_of = [&](unsigned lane) {
    return data + get<std::int32_t>(&shortcut.offsets, lane);
  };
  if (groups == Groups::kNeighbours) {
    for (unsigned leader = 0; leader < kWarpSize; leader += kGroup) {
      if (Does == Operation::kLoad)
        Neighbours<Bytes, kGroup>::gather(values, leader, data_of(leader));
      if (Does == Operation::kStore)
        Neighbours<Bytes, kGroup>::scatter(values, leader, data_of(leader));
    }
  } else if (Does == Operation::kStore) {
    scatter<Bytes>(values, data, shortcut.offsets, lanes);
  } else if (groups == Groups::kOneElement) {
    for (unsigned leader = 0; leader < kWarpSize; leader += kGroup)
      broadcast<Bytes>(values, leader, data_of(leader));
  } else {
    gather<Bytes>(values, data, shortcut.offsets, lanes);
  }
}

template <Operation Does, unsigned Bytes>
EMULATOR_ALWAYS_INLINE void take_shortcut(Warp& warp, const Instruction& instruction) {
  Shortcut& shortcut = warp.core.shortcut_for(instruction);
  if (shortcut.instruction != &instruction) return take_long_way(warp, instruction, Does);
  const Lanes lanes = warp.active;
  const Row* addresses = warp.rows(instruction.operands[1]);
  Row filled[2];
  if (lanes != kAllLanes) {
    fill_gaps(filled, addresses, lanes);
    addresses = filled;
  }
  const std::int64_t offset = addresses[0].words[0] - shortcut.first;
  if ((!lie_as_before(addresses, shortcut) && !survey<Bytes>(addresses, shortcut)) ||
      offset + shortcut.lowest < 0 || offset + shortcut.highest > shortcut.reach ||
      offset % Bytes != 0)
    return take_long_way(warp, instruction, Does);

  unsigned char* start = bytes_at(shortcut.place);
  if (shortcut.is_shared) {
    start = warp.block.shared.data() + shortcut.place;
  } else {
    warp.core.has_touched_global = true;
    if (Does == Operation::kStore) ++warp.core.global_changes;
  }
  move_values<Does, Bytes>(warp.rows(instruction.operands[0]), start + offset, shortcut, lanes);
}

}  // namespace

Handler move_by_shortcut(Operation operation, unsigned bytes) {
  Handler handler = nullptr;
  with_size(bytes, [&](auto size) {
    handler = operation == Operation::kLoad
                  ? vectorized<take_shortcut<Operation::kLoad, size()>>()
                  : vectorized<take_shortcut<Operation::kStore, size()>>();
  });
  return handler;
}

}  // namespace emulator
