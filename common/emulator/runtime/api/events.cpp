// Events, which mark a point in a stream and the time at which it was reached.
#include <map>
#include <memory>

#include "emulator/estimate.h"
#include "platform/singleton.h"
#include "platform/text.h"
#include "profile/speeds.h"
#include "runtime/api.h"
#include "runtime/timeline.h"

namespace emulator {
namespace {

struct StreamEvent {
  bool is_timed = true;
  int device = 0;
  Progress point;
  Capture capture;               // in place of the point, if its stream was being captured
  std::shared_ptr<double> time;  // null until it is recorded; the queued work fills it in
};

struct Events {
  std::map<Address, StreamEvent> by_handle;
  Address last_handle = 0x1008;  // never equal to a stream's
};

template <class Body>
cudaError_t event_call(cudaEvent_t handle, Body body) {
  return api_call([&]() -> cudaError_t {
    auto& events = the<Events>().by_handle;
    const auto found = events.find(address_of(handle));
    return found == events.end() ? report_bad_handle("event") : body(found->second);
  });
}

cudaError_t time_between(float* milliseconds, const StreamEvent& start, const StreamEvent& stop) {
  if (milliseconds == nullptr) return cudaErrorInvalidValue;
  if (!start.time || !stop.time) {
    warn({"invalid-handle",
          text("the ", start.time ? "second" : "first",
               " event of cudaEventElapsedTime was never recorded"),
          current_origin(),
          "Call cudaEventRecord on one event before the work and on the other after it."});
    return cudaErrorInvalidResourceHandle;
  }
  if (!start.is_timed || !stop.is_timed || start.device != stop.device)
    return cudaErrorInvalidResourceHandle;
  if (!is_reached(start.point) || !is_reached(stop.point)) {
    warn({"missing-synchronization",
          "cudaEventElapsedTime is called before the events have happened", current_origin(),
          "Call cudaEventSynchronize on the second event first."});
    return cudaErrorNotReady;
  }
  return answer(milliseconds, (*stop.time - *start.time) / 1000);
}

cudaError_t record_event(StreamEvent& event, int stream) {
  if (event.device != stream_at(stream).device) {
    report({"invalid-handle", "an event is recorded in a stream of another device",
            current_origin(),
            "An event belongs to the device that was current when it was created. Call "
            "cudaSetDevice before cudaEventCreate."});
    return cudaErrorInvalidResourceHandle;
  }
  event.capture = stream_at(stream).capture;
  if (event.capture.graph != nullptr) return cudaSuccess;
  if (event.is_timed) estimate_every_launch();
  const bool is_idle = is_reached(end_of(stream));
  event.time = std::make_shared<double>();
  enqueue(stream, [time = event.time, is_timed = event.is_timed] {
    *time = job_time();
    if (is_timed) job_time() += speeds::kEventMicroseconds;
  });
  event.point = stream_at(stream).end;
  if (is_idle) run_up_to(event.point);
  return cudaSuccess;
}

// Waiting for an event of a capture makes the stream a part of that capture.
cudaError_t wait_for_event(Stream& stream, const StreamEvent& event) {
  if (event.capture.graph == nullptr || !is_being_captured(event.capture.graph)) {
    stream.end.merge(event.point);
    return cudaSuccess;
  }
  if (stream.capture.graph != nullptr && stream.capture.graph != event.capture.graph)
    return cudaErrorStreamCaptureMerge;
  stream.capture.graph = event.capture.graph;
  stream.capture.last.insert(stream.capture.last.end(), event.capture.last.begin(),
                             event.capture.last.end());
  return cudaSuccess;
}

}  // namespace

void destroy_all_events() {
  auto& events = the<Events>().by_handle;
  for (auto event = events.begin(); event != events.end();)
    event = event->second.device == current_device ? events.erase(event) : std::next(event);
}

}  // namespace emulator

using namespace emulator;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call([&] {
    if (event == nullptr || flags >= 2 * cudaEventInterprocess) return cudaErrorInvalidValue;
    const Address handle = the<Events>().last_handle += 16;
    StreamEvent& created = the<Events>().by_handle[handle];
    created.is_timed = (flags & cudaEventDisableTiming) == 0;
    created.device = current_device;
    return answer(event, reinterpret_cast<cudaEvent_t>(bytes_at(handle)));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return event_call(event, [&](const StreamEvent&) {
    the<Events>().by_handle.erase(address_of(event));
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return stream_call(stream, [&](int number) {
    return event_call(event, [&](StreamEvent& recorded) { return record_event(recorded, number); });
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return flags > 1 ? record(cudaErrorInvalidValue) : cudaEventRecord(event, stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  if (flags > 1) return record(cudaErrorInvalidValue);
  return stream_call(stream, [&](int number) {
    return event_call(event, [&](const StreamEvent& awaited) {
      return wait_for_event(stream_at(number), awaited);
    });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return event_call(event, [](const StreamEvent& awaited) {
    synchronize(awaited.point);
    return cudaSuccess;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return event_call(event, [](const StreamEvent& awaited) { return query(awaited.point); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return event_call(start, [&](const StreamEvent& first) {
    return event_call(
        stop, [&](const StreamEvent& last) { return time_between(milliseconds, first, last); });
  });
}
