// What all calls of the runtime API have in common.
#pragma once

#include "checks/draft.h"
#include "cuda_runtime_api.h"
#include "runtime/streams.h"

namespace emulator {

// Lets one host thread at a time into the runtime. It may be taken again by its holder.
class RuntimeLock {
 public:
  RuntimeLock();
  ~RuntimeLock();
  RuntimeLock(const RuntimeLock&) = delete;
  RuntimeLock& operator=(const RuntimeLock&) = delete;

 private:
  bool was_inside_;
};

// Notes a failure for cudaGetLastError. A sticky error takes the place of any result.
cudaError_t record(cudaError_t result);

template <class Body>
cudaError_t api_call(Body body) {
  const RuntimeLock lock;
  return record(sticky_error != cudaSuccess ? sticky_error : body());
}

// For a call whose only job is to answer through a pointer. It works after a sticky error too.
template <class T, class Value>
cudaError_t answer(T* result, const Value& value) {
  if (result == nullptr) return record(cudaErrorInvalidValue);
  *result = static_cast<T>(value);
  return cudaSuccess;
}

// For a mistake in host code: prints it now, after those of the work that was queued before it.
void report(const Draft& draft);
// A warning is printed and listed, but does not change the exit status.
void warn(Draft draft);
// Reports a finding and returns cudaErrorInvalidResourceHandle.
cudaError_t report_bad_handle(const char* what);

// Graphs are captured in api/capture.cpp. Each of these reports what is wrong, and returns what
// CUDA would.
bool is_being_captured(cudaGraph_t graph);
cudaError_t refuse_in_capture(cudaGraph_t graph, const char* what);
cudaError_t check_not_capturing(const char* what);
cudaError_t check_stream(int number);

// For a call that takes a stream. `body` gets the stream's number.
template <class Body>
cudaError_t stream_call(cudaStream_t handle, Body body) {
  return api_call([&]() -> cudaError_t {
    const int stream = find_stream(handle);
    const cudaError_t error = check_stream(stream);
    return error != cudaSuccess ? error : body(stream);
  });
}

void destroy_all_events();  // of the current device
cudaError_t allocate_for(void** pointer, std::size_t bytes, Space space);
void warn_about_ignored_error();

}  // namespace emulator
