// A PTX statement, decoded once into what the machine needs to run it.
#pragma once

#include <cstdint>

#include "ptx/module.h"

namespace emulator {

class Warp;
struct Instruction;
using Handler = void (*)(Warp& warp, const Instruction& instruction);

// Where an operand's rows are: among the function's registers, or among its constants.
struct Slot {
  // A row has 128 bytes, so this gap spares a shift wherever an operand is used.
  std::uint32_t is_constant : 1, : 6, row : 25;
};

enum class Guard : std::uint8_t { kNone, kIfTrue, kIfFalse };

struct Instruction {
  Handler run = nullptr;
  Slot operands[6] = {};  // destinations first
  Slot predicate{};
  Guard guard = Guard::kNone;
  // Its `offset` is a statement, until the decoder puts the target in `details`.
  bool is_branch = false;
  bool only_jumps_forward = false;  // so the warp need not call `run` unless its lanes part
  // These three mean whatever the handler likes.
  std::uint32_t variant = 0;
  std::int64_t offset = 0;
  const void* details = nullptr;
  const ptx::Statement* statement = nullptr;  // one statement may become several instructions

  template <class T>
  const T& details_as() const {
    return *static_cast<const T*>(details);
  }
};

// An instruction together with the chain of calls that led to it, so a helper that is called from
// two places has two sets of sites. Numbers are per kernel, and 0 is no site.
using SiteId = std::uint32_t;

}  // namespace emulator
