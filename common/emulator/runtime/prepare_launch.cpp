// Checks the launch itself.
#include <cstring>
#include <utility>

#include "platform/text.h"
#include "runtime/api.h"
#include "runtime/device.h"
#include "runtime/kernel_launch.h"

namespace emulator {
namespace {

struct Refusal {
  std::string what;
  const char* advice = nullptr;
  cudaError_t error =
      cudaErrorInvalidValue;  // as in CUDA 13; CUDA 12 says cudaErrorInvalidConfiguration
};

constexpr const char* kAxes[] = {"x", "y", "z"};

Refusal check_sizes(const char* what, Extent size, const int* limits, const char* advice) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (size[axis] == 0) {
      return {text("the ", what, "'s size in ", kAxes[axis], " is 0"),
              "Integer division rounds down: use (n + block - 1) / block, and skip the launch if n "
              "is 0."};
    }
    if (size[axis] > static_cast<unsigned>(limits[axis]))
      return {text("the ", what, "'s size in ", kAxes[axis], " is ", size[axis],
                   ", and the limit is ", limits[axis]),
              advice};
  }
  return {};
}

Refusal check_block(const Kernel& kernel, const Grid& grid, std::size_t shared_bytes) {
  constexpr const char* kSmallerBlocks =
      "The grid comes first in <<< >>>, then the block. Use blocks such as 256 or 16 x 16 threads, "
      "and more of them.";
  Refusal refusal =
      check_sizes("block", grid.threads, device_properties().maxThreadsDim, kSmallerBlocks);
  if (refusal.advice != nullptr) return refusal;
  const std::uint64_t threads = grid.threads.count();
  if (threads > kMaxThreads)
    return {text("a block has ", threads, " threads, and the limit is ", kMaxThreads),
            kSmallerBlocks};
  if (threads > most_threads_of(kernel)) {
    return {text("a block of ", threads, " threads is more than the ", most_threads_of(kernel),
                 " in its __launch_bounds__"),
            "Launch smaller blocks, or raise the bound."};
  }
  if (const std::size_t limit = dynamic_shared_limit(kernel); shared_bytes > limit) {
    return {
        text("it asks for ", shared_bytes, " bytes of shared memory, and the limit is ", limit),
        "The size is for one block, not for all the data. For more than 48 KiB, first raise the "
        "limit with cudaFuncSetAttribute."};
  }
  return {};
}

Refusal check_grid(const Kernel& kernel, const Grid& grid) {
  Refusal refusal =
      check_sizes("grid", grid.blocks, device_properties().maxGridSize,
                  "Put the long dimension in x, or let each thread loop over several elements.");
  if (refusal.advice != nullptr) return refusal;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (grid.cluster[axis] != 0 && grid.blocks[axis] % grid.cluster[axis] == 0) continue;
    return {text("the grid's size in ", kAxes[axis], " is not a multiple of the cluster's"),
            "Round the grid up to whole clusters.", cudaErrorInvalidClusterSize};
  }
  if (grid.cluster.count() > 1 && device_properties().clusterLaunch == 0)
    return {"this card has no clusters", "They came with compute capability 9.0.",
            cudaErrorInvalidClusterSize};
  if (const unsigned most = kernel.allows_large_clusters ? 16 : 8; grid.cluster.count() > most)
    return {text("a cluster has ", grid.cluster.count(), " blocks, and the limit is ", most),
            "Use smaller clusters.", cudaErrorInvalidClusterSize};
  if (grid.is_cooperative && grid.blocks.count() > grid.resident_blocks) {
    return {text("the card holds only ", grid.resident_blocks, " of its blocks at once"),
            "All blocks of a cooperative launch must run together. Size the grid with "
            "cudaOccupancyMaxActiveBlocksPerMultiprocessor, and let each thread loop.",
            cudaErrorCooperativeLaunchTooLarge};
  }
  return {};
}

// False if a thread's own variables are more than a GPU can hold.
bool check_local_memory(const Grid& grid) {
  constexpr std::size_t kMostBytes = std::size_t{512} << 10;
  std::size_t bytes = 0;
  for (const ptx::Variable& variable : grid.program->kernel().variables)
    bytes += variable.space == ptx::StateSpace::kLocal ? variable.bytes : 0;
  if (bytes <= kMostBytes) return true;
  report({"invalid-launch",
          text(describe(grid), " does not run: each thread needs ", bytes,
               " bytes of local memory, and the limit is ", kMostBytes),
          grid.origin,
          "Every thread has its own copy of a local array. Allocate one large array with "
          "cudaMalloc, and give each thread a part of it.",
          {},
          {{"the kernel is here", grid.program->origin_of(grid.program->entry().first_site)}}});
  return false;
}

// On the host, the name of a __device__ array gives a stand-in's address and not the array's. The
// launch gets the real one, so that it can show its other mistakes.
void check_for_symbols(Grid& grid) {
  for (std::size_t offset = 0; offset + sizeof(Address) <= grid.arguments.size();
       offset += sizeof(Address)) {
    Address pointer = 0;
    std::memcpy(&pointer, &grid.arguments[offset], sizeof pointer);
    const Region* region = host_variables.contains(pointer) ? region_containing(pointer) : nullptr;
    if (region == nullptr || region->variable == nullptr) continue;
    Draft draft{
        "host-pointer-in-kernel",
        text(grid.program->name(), " is passed the host's stand-in for ", describe(*region)),
        grid.origin,
        "Let the kernel use the variable by its name, or get its address from "
        "cudaGetSymbolAddress."};
    add_history(draft, *region);
    report(draft);
    pointer += find_variable(bytes_at(region->begin), grid.device)->begin - region->begin;
    std::memcpy(&grid.arguments[offset], &pointer, sizeof pointer);
  }
}

void copy_arguments(Grid& grid, void* const* arguments) {
  const std::vector<std::uint32_t>& offsets = grid.program->argument_offsets();
  grid.arguments.resize(offsets.back());
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i)
    std::memcpy(&grid.arguments[offsets[i]], arguments[i],
                grid.program->kernel().variables[i].bytes);
}

Extent extent_of(const dim3& size) { return {size.x, size.y, size.z}; }

}  // namespace

cudaError_t prepare_launch(PreparedLaunch& launch, const void* function,
                           const LaunchOptions& options, void* const* arguments, Origin origin) {
  launch.kernel = find_kernel(function, options.device);
  if (launch.kernel == nullptr) {
    report({"invalid-launch", "the function that is launched is not a kernel of this program",
            origin, "Pass the address of a __global__ function."});
    return cudaErrorInvalidDeviceFunction;
  }
  Grid& grid = launch.grid;
  grid.program = &launch.kernel->program();
  grid.blocks = extent_of(options.blocks);
  grid.threads = extent_of(options.threads);
  const unsigned* own = grid.program->kernel().cluster;
  if (own[0] != 0) grid.cluster = {own[0], own[1], own[2]};
  if (options.cluster.x != 0) grid.cluster = extent_of(options.cluster);
  grid.dynamic_shared_bytes = static_cast<std::uint32_t>(options.shared_bytes);
  grid.is_cooperative = options.is_cooperative;
  grid.origin = std::move(origin);
  grid.device = options.device;
  grid.multiprocessors = static_cast<unsigned>(device_properties().multiProcessorCount);

  Refusal refusal = check_block(*launch.kernel, grid, options.shared_bytes);
  if (refusal.advice == nullptr) {
    grid.resident_blocks =
        std::uint64_t{grid.multiprocessors} *
        blocks_per_multiprocessor(*launch.kernel, static_cast<unsigned>(grid.threads.count()),
                                  options.shared_bytes);
    refusal = check_grid(*launch.kernel, grid);
  }
  if (refusal.advice == nullptr && arguments == nullptr && grid.program->kernel().parameters != 0)
    refusal = {"it is given no arguments", "Pass an array with a pointer to each argument."};
  if (refusal.advice != nullptr) {
    report(
        {"invalid-launch", text(describe(grid), " does not run: ", refusal.what), grid.origin,
         text(refusal.advice, " A failed launch is silent unless cudaGetLastError() is checked.")});
    return refusal.error;
  }
  if (!check_local_memory(grid)) return cudaErrorInvalidValue;
  copy_arguments(grid, arguments);
  check_for_symbols(grid);
  return cudaSuccess;
}

}  // namespace emulator
