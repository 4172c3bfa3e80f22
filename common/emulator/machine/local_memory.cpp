// This file is hot.
#include "machine/local_memory.h"

#include "machine/warp.h"

namespace emulator {

void move_local(Warp& warp, const Request& request, Lanes lanes, std::uint64_t address) {
  const auto offset = static_cast<std::uint32_t>(address);
  Row* rows = warp.local_rows() + offset / 4;
  const bool loads = request.operation == Operation::kLoad;
  if (request.bytes >= 4) {
    Row* to = loads ? request.values : rows;
    const Row* from = loads ? rows : request.values;
    for (const unsigned lane : Each{lanes}) {
      for (unsigned row = 0; row < request.bytes / 4; ++row)
        to[row].words[lane] = from[row].words[lane];
    }
    return;
  }
  const unsigned shift = 8 * (offset % 4);
  const std::uint32_t mask = (1U << 8 * request.bytes) - 1;
  Row result;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    result.words[lane] = loads ? rows->words[lane] >> shift & mask
                               : (rows->words[lane] & ~(mask << shift)) |
                                     (request.values->words[lane] & mask) << shift;
  }
  assign(loads ? request.values : rows, &result, 1, lanes);
}

}  // namespace emulator
