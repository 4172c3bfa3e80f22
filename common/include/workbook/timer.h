/// @file
/// Timing work on the CPU and on the GPU.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <vector>

namespace workbook {

/// Several measurements of the same work, in milliseconds.
struct Timing {
  double median = 0;  ///< the figure to report: one slow run does not move it
  double spread = 0;  ///< the range of the middle half of the runs, as a share of the median
  int runs = 0;       ///< how many measurements there were
};

/// The median and spread of `milliseconds`.
Timing summarize(std::vector<double> milliseconds);

/// A stopwatch on the CPU. A launch returns before its kernel ends, so synchronize before reading.
class CpuTimer {
 public:
  /// Starts it.
  CpuTimer();

  /// The time since it started.
  double milliseconds() const;

 private:
  double start_;
};

/// A stopwatch on the GPU: two events that the GPU stamps as it reaches them.
class GpuTimer {
 public:
  GpuTimer();
  GpuTimer(const GpuTimer&) = delete;
  GpuTimer& operator=(const GpuTimer&) = delete;
  ~GpuTimer();

  /// Queues the first event.
  void start(cudaStream_t stream = nullptr);

  /// Queues the second event.
  void stop(cudaStream_t stream = nullptr);

  /// Waits for the second event, and returns the time between the two.
  double milliseconds() const;

 private:
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

/// Times `launch` on the default stream, after a warm-up. Before each run, outside the timed part,
/// it calls `prepare` and then evicts the L2 cache, so that no run finds its data waiting there.
/// With `runs` = 0 it takes 25 runs of short work, and as few as 3 of long work.
Timing time_on_gpu(const std::function<void()>& prepare, const std::function<void()>& launch,
                   int runs = 0);

}  // namespace workbook
