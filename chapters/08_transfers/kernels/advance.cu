// The kernel that every rung uses. This chapter is about what happens around it.
#include "transfers.h"
#include "workbook/launch.h"

namespace transfers {
namespace {

constexpr int threads = 256;

// The generator is a parameter: given constants, the compiler would fold several rounds into one.
__global__ void advance_kernel(const State* input, State* output, std::size_t count, int rounds,
                               Generator generator) {
  const std::size_t index = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (index >= count) return;
  State state = input[index];
  for (int round = 0; round < rounds; ++round) {
    state = state * generator.multiplier + generator.increment;
  }
  output[index] = state;
}

}  // namespace

void advance(const State* input, State* output, std::size_t count, int rounds,
             cudaStream_t stream) {
  if (count == 0) return;
  // The launch's third value is its dynamic shared memory, and the fourth its stream.
  advance_kernel<<<workbook::blocks_for(count, threads), threads, 0, stream>>>(input, output, count,
                                                                               rounds, Generator{});
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace transfers
