// Queued work runs when the host waits for it. But a host may wait with no call of CUDA, for a
// callback's signal or on a flag in pinned memory, and it must not wait for ever.
#pragma once

namespace emulator {

// Call it under the RuntimeLock. What is queued now will run on another thread, if the host falls
// silent without having waited for it.
void run_if_left_unattended();

}  // namespace emulator
