// How long each kind of queued work takes on the modelled card. Each function moves the current job
// along the timeline.
#pragma once

#include "emulator/estimate.h"
#include "memory/regions.h"

namespace emulator {

// Null stands for a kernel with no estimate. `waited` is for one that sleeps or watches the clock.
void spend_on_launch(const Estimate* estimate, std::uint64_t blocks, double waited_microseconds);
// Null stands for the host's pageable memory.
void spend_on_copy(const Region* to, const Region* from, std::size_t bytes);
void spend_on_fill(std::size_t bytes);
// Of `bytes` of the managed region with this serial.
void spend_on_prefetch(std::uint64_t serial, std::size_t region_bytes, std::size_t bytes,
                       bool to_device);

// A routine of cuBLAS or cuRAND runs at the speed of the card's memory or of its arithmetic.
struct LibraryWork {
  double bytes = 0;
  double flops = 0;
  std::size_t bytes_of_a_factor = sizeof(float);
};
void spend_on_library(const LibraryWork& work);

}  // namespace emulator
