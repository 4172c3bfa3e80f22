// Each thread's own memory: its local variables, and the parameters of its calls. One word of every
// lane makes a row, so a warp that uses one address moves whole rows.
#pragma once

#include "machine/warp.h"

namespace emulator {

// Whether a lane may touch these bytes of the local window.
inline bool is_in_frames(const Warp& warp, std::uint64_t address, std::size_t bytes) {
  const std::uint64_t offset = address - start_of(Window::kLocal);
  return offset < warp.local_bytes() && bytes <= warp.local_bytes() - offset;
}
// For some lanes that all have this address, which has been checked.
void move_local(Warp& warp, const Request& request, Lanes lanes, std::uint64_t address);

}  // namespace emulator
