// Checks a launch before it is queued.
#pragma once

#include "emulator/abi.h"
#include "platform/platform.h"

namespace emulator {

// Reports what is wrong, and returns what CUDA would.
cudaError_t check_launch(const detail::LaunchRequest& request, const void* function,
                         Span arguments);

}  // namespace emulator
