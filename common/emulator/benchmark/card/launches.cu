// What it costs to start a kernel, a block and a copy. With any argument it only launches kernels
// that do next to nothing, once each, for Nsight Compute to time.
#include <cooperative_groups.h>

#include <chrono>

#include "measure.cuh"

__global__ void nothing() {}
__global__ void one_store(float* data) { data[threadIdx.x] = 0; }
__global__ void one_copy(float* data) { data[threadIdx.x] = data[threadIdx.x + 4096]; }
__global__ void add_one(float* data) { ++data[blockIdx.x * blockDim.x + threadIdx.x]; }
__global__ void grid_barriers(int iterations) {
  for (int i = 0; i < iterations; ++i) cooperative_groups::this_grid().sync();
}

void measure_copies(const char* name, void* to, const void* from) {
  const auto copy = [&](int bytes) {
    return microseconds([&] { check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault)); });
  };
  show(std::string("copy of 4 bytes, ") + name, copy(4), "microseconds");
  show(std::string("copy of 64 MiB, ") + name, (64 << 20) / copy(64 << 20) / 1e3, "GB/s");
}

// What the host adds between kernels, and what a graph saves.
void measure_queueing(float* data) {
  constexpr int kKernels = 1000;
  show("nothing between two events", microseconds([] {}), "microseconds");
  const auto wait_for_each = [] {
    for (int i = 0; i < kKernels; ++i) {
      nothing<<<1, 32>>>();
      check(cudaDeviceSynchronize());
    }
  };
  show("each of 1000 empty kernels, waiting for each", microseconds(wait_for_each) / kKernels,
       "microseconds");

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  check(cudaStreamCreate(&stream));
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < kKernels; ++i) nothing<<<1, 32, 0, stream>>>();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&replay, graph, 0));
  show("each of 1000 empty kernels in a graph",
       microseconds([&] { check(cudaGraphLaunch(replay, nullptr)); }) / kKernels, "microseconds");

  // The host queues these while the card is busy with a long fill.
  const auto behind_a_fill = [&](int kernels) {
    return microseconds([&] {
      for (int i = 0; i < 40; ++i) check(cudaMemsetAsync(data, 0, 128 << 20));
      for (int i = 0; i < kernels; ++i) nothing<<<1, 32>>>();
    });
  };
  show("each of 100 empty kernels that are already queued",
       (behind_a_fill(100) - behind_a_fill(0)) / 100, "microseconds");
}

void measure_both_ways(float* data, char* pinned) {
  cudaStream_t up, down;
  check(cudaStreamCreate(&up));
  check(cudaStreamCreate(&down));
  const double time = microseconds([&] {
    check(cudaMemcpyAsync(data, pinned, 32 << 20, cudaMemcpyDefault, up));
    check(
        cudaMemcpyAsync(pinned + (32 << 20), data + (16 << 20), 32 << 20, cudaMemcpyDefault, down));
  });
  show("copies of 32 MiB both ways at once, each", (32 << 20) / time / 1e3, "GB/s");
}

// Unified memory comes to the card page by page when a kernel touches it, or at once if asked for.
void measure_unified() {
  constexpr int kBytes = 16 << 20;
  float* unified = nullptr;
  check(cudaMallocManaged(&unified, kBytes));
  for (const bool prefetches : {false, true}) {
    std::vector<float> times(5);
    for (float& time : times) {
      std::fill_n(unified, kBytes / 4, 1.0F);
      const auto start = std::chrono::steady_clock::now();
      if (prefetches)
        check(cudaMemPrefetchAsync(unified, kBytes, {cudaMemLocationTypeDevice, 0}, 0));
      add_one<<<kBytes / 1024, 256>>>(unified);
      check(cudaDeviceSynchronize());
      time = std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    show(prefetches ? "16 MiB of unified memory, prefetched" : "16 MiB of unified memory, faulting",
         kBytes / times[2] / 1e9, "GB/s");
  }
}

int main(int argument_count, char**) {
  float* data = zeros<float>(32 << 20);
  if (argument_count > 1) {
    nothing<<<1, 32>>>();
    one_store<<<1, 32>>>(data);
    one_copy<<<1, 32>>>(data);
    nothing<<<multiprocessors(), 1024>>>();
    one_copy<<<multiprocessors(), 1024>>>(data);
    check(cudaDeviceSynchronize());
    return 0;
  }
  show("an empty kernel between two events", microseconds([] { nothing<<<1, 32>>>(); }),
       "microseconds");
  show("each of 1000 empty kernels in a stream", microseconds([] {
                                                   for (int i = 0; i < 1000; ++i)
                                                     nothing<<<1, 32>>>();
                                                 }) / 1000,
       "microseconds");
  for (const int threads : {32, 128, 256, 512, 1024}) {
    show("an empty block of " + std::to_string(threads) + " threads",
         cycles_each(1 << 17, [&](int n) { nothing<<<n, threads>>>(); }) * multiprocessors(),
         "cycles of a multiprocessor");
  }
  const int most_shared = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  check(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared));
  for (const int threads : {32, 256, 1024}) {
    show("replacing the only block, of " + std::to_string(threads) + " threads",
         cycles_each(1 << 16, [&](int n) { nothing<<<n, threads, most_shared>>>(); }) *
             multiprocessors(),
         "cycles");
  }
  show("a barrier of the whole grid",
       cycles_each(256,
                   [](int n) {
                     void* arguments[] = {&n};
                     check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(grid_barriers),
                                                       multiprocessors(), 256, arguments));
                   }),
       "cycles");

  void* pinned = nullptr;
  check(cudaMallocHost(&pinned, 64 << 20));
  std::vector<char> pageable(64 << 20, 1);
  measure_copies("pinned to device", data, pinned);
  measure_copies("device to pinned", pinned, data);
  measure_copies("pageable to device", data, pageable.data());
  measure_copies("device to pageable", pageable.data(), data);
  measure_copies("within the device", data, data + (16 << 20));
  measure_both_ways(data, static_cast<char*>(pinned));
  measure_queueing(data);
  measure_unified();
}
