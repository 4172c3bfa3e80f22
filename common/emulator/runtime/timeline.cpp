#include "runtime/timeline.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "emulator/estimate.h"
#include "platform/singleton.h"
#include "profile/speeds.h"
#include "runtime/modules.h"

namespace emulator {
namespace {

// The times for which an engine is taken.
class Bookings {
 public:
  // Takes the first `length` of free time from `start` on, and returns where that ends. A job may
  // fill the gaps between others, since the emulator may have run those first.
  double book(double start, double length) {
    auto next = taken_.upper_bound(start);
    double end = start;
    if (next != taken_.begin() && std::prev(next)->second >= start) {
      --next;
      start = end = next->first;
    }
    for (; next != taken_.end() && next->first <= end + length; next = taken_.erase(next)) {
      length -= next->first - end;
      end = next->second;
    }
    return taken_[start] = end + length;
  }

  void forget_before(double time) {
    while (!taken_.empty() && taken_.begin()->second <= time) taken_.erase(taken_.begin());
  }

 private:
  std::map<double, double> taken_;  // ends, by their starts
};

struct Timeline {
  double host = 0, job = 0, latest = 0;
  std::map<std::uint64_t, double> ends;  // of jobs, by their serials
  std::map<int, double> stream_ends;
  std::map<std::pair<int, Engine>, Bookings> engines;  // of each device

  double time_of(const Progress& point) const {
    double time = 0;
    for (const std::uint64_t serial : point.serials())
      if (const auto end = ends.find(serial); end != ends.end()) time = std::max(time, end->second);
    return time;
  }
};

}  // namespace

double ask_for(Task task) {
  return the<Timeline>().host += task == Task::kOther ? 0 : speeds::kQueueMicroseconds;
}

void wait_on_host(const Progress& point) {
  Timeline& timeline = the<Timeline>();
  const double end = timeline.time_of(point);
  if (end > timeline.host) timeline.host = end + speeds::kWakeMicroseconds;
}

void begin_job(const Job& job) {
  Timeline& timeline = the<Timeline>();
  timeline.job =
      std::max({job.asked_at, timeline.stream_ends[job.stream], timeline.time_of(job.after)});
}

void end_job(const Job& job, const Job& first_queued) {
  Timeline& timeline = the<Timeline>();
  timeline.ends[job.serial] = timeline.stream_ends[job.stream] = timeline.job;
  timeline.latest = std::max(timeline.latest, timeline.job);
  const double past = first_queued.asked_at;
  while (!timeline.ends.empty() && timeline.ends.begin()->second <= past)
    timeline.ends.erase(timeline.ends.begin());
  for (auto& [engine, bookings] : timeline.engines) bookings.forget_before(past);
}

double& job_time() { return the<Timeline>().job; }

void spend(Engine engine, double microseconds, double share) {
  Timeline& timeline = the<Timeline>();
  const Job* job = current_job();
  const int device = job != nullptr ? stream_at(job->stream).device : current_device;
  const bool is_in_graph = job != nullptr && job->task == Task::kGraph;
  const double delay = is_in_graph ? speeds::kInGraphMicroseconds : speeds::kQueuedMicroseconds;
  const double start = timeline.job + delay;
  timeline.job = std::max(start + microseconds,
                          timeline.engines[{device, engine}].book(start, microseconds * share));
  device_state().nanoseconds +=
      static_cast<std::uint64_t>(std::llround(1000 * (delay + microseconds)));
}

double microseconds_of_card() { return the<Timeline>().latest; }
double microseconds_of_host() { return the<Timeline>().host; }

}  // namespace emulator
