// What the harness can see of an answer beyond its results: much on the emulator, nothing on a GPU.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/inspect.h"
#include "exercise.h"

namespace exercise::observer {

emulator::Abilities abilities();

struct Observation {
  Work work;
  std::vector<emulator::Finding> findings;
  std::uint64_t host_visible_bytes = 0;  // pinned or managed memory that was allocated
};

// Calls `action`, which must not throw and must leave the device idle.
Observation observe(Call action);

// The same with every launch ignored, and nothing kept. Only the emulator can do this.
void call_without_kernels(Call action);

}  // namespace exercise::observer
