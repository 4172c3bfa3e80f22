// Finds blocks that wait for each other in a chain. In a rehearsal none has to wait, since the one
// before it has finished, so this looks at who polls for whose result.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "machine/access.h"

namespace emulator {

class Chain {
 public:
  // For a volatile or atomic access to global memory. Whether it polls another block's result.
  bool follow(const Access& access, std::uint32_t block, bool is_poll);
  // Of `all` blocks, of which `seen` have been watched.
  double length(double seen, double all) const;

 private:
  struct Result {
    std::uint32_t block, links;  // the links that had to come before it
  };
  // By address. Only the first store counts: it is enough to end a wait.
  std::unordered_map<std::uint64_t, Result> results_;
  std::unordered_map<std::uint32_t, std::uint32_t> links_;  // by block
  std::uint32_t longest_ = 0;
};

}  // namespace emulator
