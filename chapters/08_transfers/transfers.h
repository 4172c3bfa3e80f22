// One job, done with ever less waiting: send an array to the GPU, work on it, and fetch the result.
// Each element is the state of a random-number generator, and the work is to advance it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "streams.h"
#include "workbook/device_buffer.h"

namespace transfers {

using State = std::uint32_t;

// One round: state = state * multiplier + increment, keeping the low 32 bits.
struct Generator {
  State multiplier = 1664525;
  State increment = 1013904223;
};

// The CPU's version, which is the specification.
std::vector<State> advance_on_cpu(const std::vector<State>& states, int rounds);

// Queues the kernel in `stream`. The two device pointers may be the same.
void advance(const State* input, State* output, std::size_t count, int rounds,
             cudaStream_t stream = nullptr);

struct Job {
  const State* input;  // on the host
  State* output;       // on the host
  std::size_t count;
  int rounds;              // how much work the kernel does for each element
  std::size_t chunk_size;  // elements, for the rungs that cut the job into chunks
};

// What the rungs use on the device. Making these takes longer than a job, so a program does it
// once.
struct Resources {
  static constexpr std::size_t slots = 4;  // chunks that may be on their way at one time

  explicit Resources(std::size_t count) : states(count) {}

  workbook::DeviceBuffer<State> states;
  Stream streams[slots];
  Event uploaded, computed, downloaded[slots];
};

// Each returns when the output is ready for the host to read.
using Process = void(const Job& job, Resources& resources);
Process process_serial, process_in_streams, process_with_events;
Process process_managed, process_prefetched;  // their job's arrays must be managed memory

}  // namespace transfers
