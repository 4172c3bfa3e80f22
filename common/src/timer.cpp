#include "workbook/timer.h"

#include <algorithm>
#include <chrono>

#include "workbook/device.h"
#include "workbook/device_buffer.h"

namespace workbook {
namespace {

constexpr double warm_up_milliseconds = 20;  // an idle GPU needs about this long to reach its clock
constexpr double timed_milliseconds = 250;   // what the runs of one kernel should add up to

double now_milliseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

// The value that this share of the sorted values lies below.
double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (sorted[above] - sorted[below]) * (place - static_cast<double>(below));
}

int runs_for(double milliseconds) {
  if (milliseconds > timed_milliseconds) return 3;
  return static_cast<int>(std::clamp(timed_milliseconds / milliseconds, 5.0, 25.0));
}

}  // namespace

Timing summarize(std::vector<double> milliseconds) {
  if (milliseconds.empty()) return {};
  std::sort(milliseconds.begin(), milliseconds.end());
  const double median = quantile(milliseconds, 0.5);
  const double middle_half = quantile(milliseconds, 0.75) - quantile(milliseconds, 0.25);
  return {median, median > 0 ? middle_half / median : 0, static_cast<int>(milliseconds.size())};
}

CpuTimer::CpuTimer() : start_(now_milliseconds()) {}

double CpuTimer::milliseconds() const { return now_milliseconds() - start_; }

GpuTimer::GpuTimer() {
  CUDA_CHECK(cudaEventCreate(&start_));
  CUDA_CHECK(cudaEventCreate(&stop_));
}

GpuTimer::~GpuTimer() {
  cudaEventDestroy(start_);
  cudaEventDestroy(stop_);
}

void GpuTimer::start(cudaStream_t stream) { CUDA_CHECK(cudaEventRecord(start_, stream)); }

void GpuTimer::stop(cudaStream_t stream) { CUDA_CHECK(cudaEventRecord(stop_, stream)); }

double GpuTimer::milliseconds() const {
  CUDA_CHECK(cudaEventSynchronize(stop_));
  float elapsed = 0;
  CUDA_CHECK(cudaEventElapsedTime(&elapsed, start_, stop_));
  return elapsed;
}

Timing time_on_gpu(const std::function<void()>& prepare, const std::function<void()>& launch,
                   int runs) {
  // Writing twice the cache's size pushes everything else out of it.
  DeviceBuffer<char> eviction(2 *
                              static_cast<std::size_t>(device_attribute(cudaDevAttrL2CacheSize)));
  const auto queue_run = [&](GpuTimer& timer) {
    prepare();
    eviction.zero();
    timer.start();
    launch();
    timer.stop();
  };

  const CpuTimer warming;
  GpuTimer warm_up;
  double estimate = 0;
  do {
    queue_run(warm_up);
    estimate = warm_up.milliseconds();
  } while (warming.milliseconds() < warm_up_milliseconds);

  // All runs are queued before any is read, so that the GPU does not stand waiting for the CPU
  // between a start event and its kernel.
  std::vector<GpuTimer> timers(runs > 0 ? runs : runs_for(estimate));
  for (GpuTimer& timer : timers) queue_run(timer);
  std::vector<double> milliseconds;
  milliseconds.reserve(timers.size());
  for (const GpuTimer& timer : timers) milliseconds.push_back(timer.milliseconds());
  return summarize(milliseconds);
}

}  // namespace workbook
