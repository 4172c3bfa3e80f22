// The calls that launch a kernel.
#include <cstdio>
#include <utility>

#include "platform/text.h"
#include "report/findings.h"

#include "runtime/api.h"
#include "runtime/device.h"
#include "runtime/kernel_launch.h"
#include "runtime/lifetime.h"
#include "runtime/long_runs.h"

namespace emulator {
namespace {

// <<< >>> pushes these, and the kernel's stub on the host pops them.
struct Configuration {
  dim3 blocks, threads;
  std::size_t shared_bytes;
  cudaStream_t stream;
  Origin origin;
};
struct Pending {
  std::vector<Configuration> configurations;
  Origin popped_origin;
  bool was_missing = false;
};

// It is never freed, since under MinGW a thread's variables are gone before their destructors run.
Pending& pending() {
  thread_local auto* const own = new Pending;
  return *own;
}

bool kernels_are_skipped = false;

void run_with_progress(PreparedLaunch launch, cudaStream_t stream) {
  count_launch(launch.grid.origin);
  ProgressMeter meter(launch.grid);
  launch.grid.show_progress = [&meter](std::uint64_t cluster) { meter.show(cluster); };
  launch.grid.reachable_devices = devices_reached_from(launch.grid.device);
  run_launch(launch, stream);
}

// A grid is complete only when all that it has launched is, so each child's own children go first.
void run_with_children(const PreparedLaunch& parent, cudaStream_t stream) {
  run_with_progress(parent, stream);
  for (std::vector<ChildLaunch> waiting; sticky_error == cudaSuccess; waiting.pop_back()) {
    std::vector<ChildLaunch> children = std::exchange(device_state().children, {});
    waiting.insert(waiting.end(), children.rbegin(), children.rend());
    if (waiting.empty()) return;
    ChildLaunch& child = waiting.back();
    std::vector<void*> arguments;
    for (std::vector<unsigned char>& value : child.arguments) arguments.push_back(value.data());
    const LaunchOptions options{{child.blocks.x, child.blocks.y, child.blocks.z},
                                {child.threads.x, child.threads.y, child.threads.z},
                                child.shared_bytes,
                                {0, 0, 0},
                                false,
                                parent.grid.device};
    PreparedLaunch launch;
    if (prepare_launch(launch, handle_of_kernel(*child.kernel, options.device), options,
                       arguments.data(), child.origin) == cudaSuccess)
      run_with_progress(std::move(launch), stream);
  }
}

cudaError_t launch_kernel(const void* function, LaunchOptions options, void** arguments,
                          cudaStream_t handle) {
  Origin origin = std::exchange(pending().popped_origin, {});
  const bool is_plain_call = std::exchange(pending().was_missing, false);
  return stream_call(handle, [&](int stream) {
    if (is_plain_call) {
      report({"invalid-launch",
              "a kernel is called through a pointer with no <<< >>>, so it does not run",
              current_origin(),
              "A pointer to a kernel is launched as the kernel is: pointer<<<blocks, "
              "threads>>>(...)."});
      return cudaErrorMissingConfiguration;
    }
    if (stream_at(stream).device != current_device) {
      report({"wrong-device",
              text("a kernel is launched on device ", current_device, ", in a stream of device ",
                   stream_at(stream).device),
              origin,
              "A stream belongs to the device that was current when it was created. Call "
              "cudaSetDevice before the launch."});
      return cudaErrorInvalidResourceHandle;
    }
    options.device = current_device;
    PreparedLaunch launch;
    const cudaError_t error =
        prepare_launch(launch, function, options, arguments,
                       origin.calls.empty() ? current_origin() : std::move(origin));
    if (error == cudaSuccess && !kernels_are_skipped)
      enqueue(
          stream, [launch = std::move(launch), handle] { run_with_children(launch, handle); },
          Task::kKernel);
    return error;
  });
}

}  // namespace

void flush_printed(const Grid& grid, const std::string& printed) {
  if (printed.empty()) return;
  if (!is_program_ending())
    return static_cast<void>(std::fwrite(printed.data(), 1, printed.size(), stdout));
  publish({"missing-synchronization",
           text("what ", grid.program->name(),
                " prints is lost, because the program ends without waiting for it"),
           grid.origin,
           "A launch returns at once, and a kernel's printf reaches the screen only when the host "
           "waits. Call cudaDeviceSynchronize before main returns."});
}

void skip_kernels(bool skip) { kernels_are_skipped = skip; }

}  // namespace emulator

using namespace emulator;

extern "C" unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t shared_bytes,
                                                cudaStream_t stream) {
  const RuntimeLock lock;
  if (const cudaError_t error = check_stream(find_stream(stream)); error != cudaSuccess)
    return record(error);
  pending().configurations.push_back({blocks, threads, shared_bytes, stream, current_origin()});
  return 0;
}

extern "C" int __cudaPopCallConfiguration(dim3* blocks, dim3* threads, size_t* shared_bytes,
                                          cudaStream_t* stream) {
  pending().was_missing = pending().configurations.empty();
  Configuration top{dim3(0), dim3(0), 0, nullptr, {}};
  if (auto& configurations = pending().configurations; !configurations.empty()) {
    top = std::move(configurations.back());
    configurations.pop_back();
  }
  *blocks = top.blocks;
  *threads = top.threads;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  pending().popped_origin = std::move(top.origin);
  return 0;
}

cudaError_t cudaLaunchKernel(const void* function, dim3 blocks, dim3 threads, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(function, {blocks, threads, shared_bytes}, arguments, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* function,
                                void** arguments) {
  if (launch == nullptr) return record(cudaErrorInvalidValue);
  LaunchOptions options{launch->gridDim, launch->blockDim, launch->dynamicSmemBytes};
  for (unsigned i = 0; i < launch->numAttrs; ++i) {
    const auto& [attribute, value] = launch->attrs[i];
    if (attribute == cudaLaunchAttributeCooperative)
      options.is_cooperative = value.cooperative != 0;
    if (attribute == cudaLaunchAttributeClusterDimension)
      options.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
  }
  return launch_kernel(function, options, arguments, launch->stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 blocks, dim3 threads,
                                        void** arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
  return launch_kernel(function, {blocks, threads, shared_bytes, {0, 0, 0}, true}, arguments,
                       stream);
}
