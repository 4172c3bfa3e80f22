// With bounds checks alone, observers mostly need to hear only once that an instruction touches a
// region or a shared variable. After that, a load or store whose lanes all stay inside it is
// carried out at once, with no request and no shape.
#pragma once

#include <cstdint>

#include "machine/access.h"

namespace emulator {

struct Shortcut {
  const Instruction* instruction = nullptr;

  // The address registers that need no other check have this high word, and a low word from `first`
  // to `first + reach`, in steps of the size of the access.
  std::uint32_t high = 0, first = 0, reach = 0;
  bool is_shared = false;
  std::uint64_t place = 0;  // that `first` leads to: an address, or an offset in shared memory

  // How the lanes lay last time, relative to lane 0. Blocks are mostly a multiple of 8 threads
  // wide, so each group of 8 lanes is in one row of a matrix, and often asks for one element of it
  // or for 8 neighbours.
  static constexpr unsigned kGroup = 8;
  enum class Groups : std::uint8_t { kOneElement, kNeighbours, kScattered };
  Groups groups = Groups::kOneElement;
  std::int32_t lowest = 0, highest = 0;
  Row offsets{};  // as std::int32_t
};

// For a plain load or store of optimized code. Operand 0 is the values, operand 1 the addresses,
// and `variant` the bytes of each lane.
Handler move_by_shortcut(Operation operation, unsigned bytes);

}  // namespace emulator
