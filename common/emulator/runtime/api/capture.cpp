// Capturing a stream's work as a graph, and what is not allowed meanwhile.
#include <algorithm>
#include <utility>

#include "platform/text.h"
#include "runtime/api.h"

namespace emulator {
namespace {

// Every stream that has joined must have been waited for by the one that began.
cudaError_t end_capture(Stream& first, cudaGraph_t* result) {
  if (first.capture.graph == nullptr) return cudaErrorIllegalState;
  if (!first.capture.began_here) return cudaErrorStreamCaptureUnmatched;
  cudaGraph_t graph = first.capture.graph;
  Nodes joined;
  put_in_order(first.capture.last, joined);
  for (Stream& stream : all_streams()) {
    if (stream.capture.graph == graph) stream.capture = {};
  }
  if (!graph->is_invalidated && joined.size() == graph->nodes.size()) return answer(result, graph);
  const cudaError_t error =
      graph->is_invalidated ? cudaErrorStreamCaptureInvalidated : cudaErrorStreamCaptureUnjoined;
  if (!graph->is_invalidated) {
    report({"stream-capture", "a capture ends while work in another of its streams is not joined",
            current_origin(),
            "Record an event in each other stream, and let the stream that began the capture wait "
            "for it."});
  }
  destroy_graph(graph);
  answer(result, nullptr);
  return error;
}

}  // namespace

bool is_being_captured(cudaGraph_t graph) {
  return std::any_of(all_streams().begin(), all_streams().end(),
                     [&](const Stream& stream) { return stream.capture.graph == graph; });
}

cudaError_t refuse_in_capture(cudaGraph_t graph, const char* what) {
  if (std::exchange(graph->is_invalidated, true)) return cudaErrorStreamCaptureUnsupported;
  report({"stream-capture", text(what, " is not allowed while a stream is being captured"),
          current_origin(),
          "A capture only records work. Allocate before cudaStreamBeginCapture, give every launch "
          "and copy the captured stream, and wait after cudaGraphLaunch."});
  return cudaErrorStreamCaptureUnsupported;
}

cudaError_t check_not_capturing(const char* what) {
  for (const Stream& stream : all_streams()) {
    if (stream.capture.began_here && !stream.capture.graph->is_relaxed)
      return refuse_in_capture(stream.capture.graph, what);
  }
  return cudaSuccess;
}

cudaError_t check_stream(int number) {
  if (number == kHost) return report_bad_handle("stream");
  for (const Stream& stream : all_streams()) {
    if (number != stream.device || stream.capture.graph == nullptr || !stream.waits_for_default)
      continue;
    refuse_in_capture(stream.capture.graph, "using the default stream");
    return cudaErrorStreamCaptureImplicit;
  }
  return cudaSuccess;
}

}  // namespace emulator

using namespace emulator;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return stream_call(stream, [&](int number) {
    if (number < kMostDevices) {
      report({"stream-capture", "the default stream cannot be captured", current_origin(),
              "Create a stream, and put all the work into that."});
      return cudaErrorStreamCaptureUnsupported;
    }
    if (stream_at(number).capture.graph != nullptr) return cudaErrorIllegalState;
    stream_at(number).capture = {create_graph(), {}, true};
    stream_at(number).capture.graph->is_relaxed = mode == cudaStreamCaptureModeRelaxed;
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return stream_call(stream, [&](int number) { return end_capture(stream_at(number), graph); });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return stream_call(stream, [&](int number) {
    cudaGraph_t graph = stream_at(number).capture.graph;
    return answer(status, graph == nullptr        ? cudaStreamCaptureStatusNone
                          : graph->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                                  : cudaStreamCaptureStatusActive);
  });
}
