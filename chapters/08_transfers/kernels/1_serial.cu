// Rung 1: upload, compute, download, one after another. It runs twice in the table: with ordinary
// (pageable) host arrays and with pinned ones. The code is the same; only the allocation differs.
#include "transfers.h"
#include "workbook/profiler_range.h"

namespace transfers {

void process_serial(const Job& job, Resources& resources) {
  if (job.count == 0) return;
  const workbook::ProfilerRange range("serial");
  State* const states = resources.states.data();
  const std::size_t bytes = job.count * sizeof(State);

  // All three go to the default stream, so each waits for the one before.
  CUDA_CHECK(cudaMemcpy(states, job.input, bytes, cudaMemcpyHostToDevice));
  advance(states, states, job.count, job.rounds);
  CUDA_CHECK(cudaMemcpy(job.output, states, bytes, cudaMemcpyDeviceToHost));
}

}  // namespace transfers
