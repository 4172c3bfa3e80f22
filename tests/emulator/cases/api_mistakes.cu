// Mistakes with several devices, streams, graphs and textures.
#include <vector>

#include "cases.h"

namespace {

__global__ void increment(int* data) {
  data[threadIdx.x] += 1;  // <- here
}

// Runs `body` on the second device, and leaves the first one current.
template <class Body>
void on_second_device(Body body) {
  cudaSetDevice(1);
  body();
  cudaDeviceReset();
  cudaSetDevice(0);
}

MISTAKE(memory_of_another_device, "wrong-device", kAnyMode) {
  int* data = zeros<int>(32);
  cudaDeviceSynchronize();
  on_second_device([&] { increment<<<1, 32>>>(data); });
}

CORRECT(peers_copy_and_reach_each_others_memory) {
  int* first = ramp<int>(32);
  on_second_device([&] {
    int* second = fresh<int>(32);
    CHECK(cudaMemcpyPeer(second, 1, first, 0, 128) == cudaSuccess);
    CHECK(cudaDeviceEnablePeerAccess(0, 0) == cudaSuccess);
    increment<<<1, 32>>>(second);
    increment<<<1, 32>>>(first);
    CHECK(fetch(second + 7) == 8);
  });
  CHECK(fetch(first + 7) == 8);
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  return stream;
}

MISTAKE(stream_of_another_device, "wrong-device", kAnyMode) {
  cudaStream_t stream = new_stream();
  on_second_device([&] {
    increment<<<1, 1, 0, stream>>>(nullptr);  // <- here
  });
}

MISTAKE(pageable_upload_in_another_stream, "global-race", kHooks) {
  const std::vector<int> host(32, 1);
  int* data = fresh<int>(32);
  cudaStream_t working = new_stream();
  cudaMemcpyAsync(data, host.data(), 128, cudaMemcpyHostToDevice, new_stream());
  increment<<<1, 32, 0, working>>>(data);
  cudaStreamSynchronize(working);
}

__global__ void count(int* total) { atomicAdd(total, 1); }
CORRECT(atomics_from_two_streams) {
  int* total = zeros<int>(1);
  for (int i = 0; i < 2; ++i) count<<<1, 32, 0, new_stream()>>>(total);
  CHECK(fetch(total) == 64);
}

MISTAKE(waiting_during_a_capture, "stream-capture", kAnyMode) {
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  CHECK(cudaDeviceSynchronize() == cudaErrorStreamCaptureUnsupported);  // <- here
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
}

MISTAKE(default_stream_during_a_capture, "stream-capture", kAnyMode) {
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  increment<<<1, 1>>>(nullptr);  // <- here
  cudaStreamEndCapture(stream, &graph);
}

cudaError_t make_texture(cudaTextureObject_t* texture, cudaTextureFilterMode filter) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {ramp<int>(64), cudaCreateChannelDesc<int>(), 8, 8, 32};
  cudaTextureDesc sampling{};
  sampling.filterMode = filter;
  return cudaCreateTextureObject(texture, &resource, &sampling, nullptr);  // <- here
}

MISTAKE(integers_filtered_linearly, "invalid-texture", kAnyMode) {
  cudaTextureObject_t texture = 0;
  CHECK(make_texture(&texture, cudaFilterModeLinear) == cudaErrorInvalidFilterSetting);
}

__global__ void read_texel(cudaTextureObject_t texture, int* out) {
  *out = tex2D<int>(texture, 1, 2);  // <- here
}
MISTAKE(texture_used_after_it_is_destroyed, "use-after-free", kAnyMode) {
  cudaTextureObject_t texture = 0;
  make_texture(&texture, cudaFilterModePoint);
  cudaDestroyTextureObject(texture);
  read_texel<<<1, 1>>>(texture, fresh<int>(1));
}

__global__ void never_launched() {}  // <- here, saying A pointer to a kernel is launched

MISTAKE(kernel_called_through_a_pointer, "invalid-launch", kAnyMode) {
  void (*const pointer)() = never_launched;
  pointer();
}

}  // namespace
