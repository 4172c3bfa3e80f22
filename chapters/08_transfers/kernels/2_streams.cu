// Rung 2: cut the job into chunks and deal them out to several streams. A GPU has copy engines
// beside its multiprocessors, so one chunk can arrive while another is computed and a third leaves.
#include <algorithm>

#include "transfers.h"
#include "workbook/profiler_range.h"

namespace transfers {

void process_in_streams(const Job& job, Resources& resources) {
  const workbook::ProfilerRange range("streams");
  for (std::size_t first = 0, chunk = 0; first < job.count; first += job.chunk_size, ++chunk) {
    const workbook::ProfilerRange queueing("queue a chunk");
    const std::size_t count = std::min(job.chunk_size, job.count - first);  // the last is shorter
    const std::size_t bytes = count * sizeof(State);
    State* const states = resources.states.data() + first;

    // A chunk's three steps share a stream, which keeps them in order. None of these calls waits.
    cudaStream_t stream = resources.streams[chunk % Resources::slots].handle;
    CUDA_CHECK(cudaMemcpyAsync(states, job.input + first, bytes, cudaMemcpyHostToDevice, stream));
    advance(states, states, count, job.rounds, stream);
    CUDA_CHECK(cudaMemcpyAsync(job.output + first, states, bytes, cudaMemcpyDeviceToHost, stream));
  }
  // So far the work has only been asked for.
  for (const Stream& stream : resources.streams) CUDA_CHECK(cudaStreamSynchronize(stream.handle));
}

}  // namespace transfers
