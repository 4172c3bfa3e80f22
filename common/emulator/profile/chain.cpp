#include "profile/chain.h"

#include <algorithm>

namespace emulator {

bool Chain::follow(const Access& access, std::uint32_t block, bool is_poll) {
  // A block speaks through one thread.
  if (count_of(access.shape.lanes) != 1) return false;
  const std::uint64_t address =
      access.region->begin + access.offset_of(first_of(access.shape.lanes));
  std::uint32_t& links = links_[block];
  if (!is_poll) {
    if (access.writes()) results_.emplace(address, Result{block, links});
    return false;
  }
  const auto found = results_.find(address);
  if (found == results_.end() || found->second.block == block) return false;
  links = std::max(links, found->second.links + 1);
  longest_ = std::max(longest_, links);
  return true;
}

// One link is no chain: all blocks may be waiting for the same one.
double Chain::length(double seen, double all) const {
  return longest_ < 2 ? 0 : longest_ * (all - 1) / (seen - 1);
}

}  // namespace emulator
