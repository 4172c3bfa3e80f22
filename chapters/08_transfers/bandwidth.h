// The speed of a single copy.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "host_memory.h"
#include "workbook/compare.h"
#include "workbook/random.h"
#include "workbook/timer.h"

namespace transfers {

enum class Direction { host_to_device, device_to_host, device_to_device };

struct Route {
  Direction direction;
  Memory memory;            // of the host's end, if there is one
  bool cpu_timing = false;  // pageable copies are always timed by the CPU, which takes part in them
};

struct Copied {
  std::size_t bytes = 0;
  double bytes_moved = 0;  // a copy within the device counts twice: it is read and it is written
  workbook::Verdict verdict;
  std::optional<workbook::Timing> timing;  // on a GPU, if the data arrived intact

  double gigabytes_per_second() const { return timing ? bytes_moved / timing->median / 1e6 : 0; }
};

// Copies random bytes of each size along the route, verifies them and, on a GPU, times the copy
// `runs` times (0 lets the timer choose).
std::vector<Copied> measure_copies(const Route& route, const std::vector<std::size_t>& sizes,
                                   workbook::Random& random, int runs = 0);

}  // namespace transfers
