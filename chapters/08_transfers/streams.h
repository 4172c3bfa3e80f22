// A stream and an event that destroy themselves, as DeviceBuffer frees itself.
#pragma once

#include "workbook/check.h"

namespace transfers {

// A queue of copies and kernels. They run in order; those of different streams may overlap.
struct Stream {
  cudaStream_t handle = nullptr;

  Stream() { CUDA_CHECK(cudaStreamCreate(&handle)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(handle); }
};

// A marker in a stream that other streams can wait for. It is cheaper if it need not tell the time.
struct Event {
  cudaEvent_t handle = nullptr;

  Event() { CUDA_CHECK(cudaEventCreateWithFlags(&handle, cudaEventDisableTiming)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(handle); }
};

}  // namespace transfers
