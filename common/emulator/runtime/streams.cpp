#include "runtime/streams.h"

#include <algorithm>
#include <list>
#include <utility>

#include "memory/regions.h"
#include "platform/singleton.h"
#include "runtime/stream_order.h"
#include "runtime/timeline.h"
#include "runtime/unattended.h"

namespace emulator {
namespace {

// A real driver also makes the host wait when its queue is full.
constexpr std::size_t kLongestQueue = 1024;

struct Streams {
  Streams() {
    for (int device = 0; device < kMostDevices; ++device) all.emplace_back().device = device;
  }
  std::vector<Stream> all;
  std::list<Job> queue;
  Progress done;  // as far as the host knows, which is all that has run
  const Job* current = nullptr;
  Address last_handle = 0x1000;
  std::uint64_t serial = 0, last_refused = 0;
  bool has_host_functions = false;
};

const Job* last_queued_before(const Progress& point) {
  const auto& queue = the<Streams>().queue;
  const auto found = std::find_if(queue.rbegin(), queue.rend(), [&](const Job& job) {
    return point.includes(job.stream, job.serial);
  });
  return found == queue.rend() ? nullptr : &*found;
}

// A GPU starts an upload as soon as it can, whether or not the host waits for it. A kernel in
// another stream then races with it, and does not merely find the memory unwritten.
bool runs_unasked(const Job& job) {
  return job.task == Task::kUpload &&
         std::none_of(the<Streams>().queue.begin(), the<Streams>().queue.end(),
                      [&](const Job& other) {
                        return &other != &job && job.after.includes(other.stream, other.serial);
                      });
}

cudaGraphNodeType node_type_of(Task task) {
  constexpr cudaGraphNodeType kTypes[] = {cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy,
                                          cudaGraphNodeTypeMemcpy, cudaGraphNodeTypeMemset,
                                          cudaGraphNodeTypeHost,   cudaGraphNodeTypeGraph,
                                          cudaGraphNodeTypeKernel, cudaGraphNodeTypeKernel};
  return kTypes[static_cast<int>(task)];
}

}  // namespace

Stream& stream_at(int stream) { return the<Streams>().all[static_cast<std::size_t>(stream)]; }
std::vector<Stream>& all_streams() { return the<Streams>().all; }

bool Progress::includes(int stream, std::uint64_t serial) const {
  const auto index = static_cast<std::size_t>(stream);
  return index < serials_.size() && serials_[index] >= serial;
}

void Progress::advance(int stream, std::uint64_t serial) {
  const auto index = static_cast<std::size_t>(stream);
  if (serials_.size() <= index) serials_.resize(index + 1);
  serials_[index] = std::max(serials_[index], serial);
}

void Progress::merge(const Progress& other) {
  for (std::size_t i = 0; i < other.serials_.size(); ++i)
    advance(static_cast<int>(i), other.serials_[i]);
}

int find_stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return current_device;
  if (handle == cudaStreamPerThread) {
    thread_local cudaStream_t own[kMostDevices];
    cudaStream_t& stream = own[current_device];
    if (stream == nullptr || find_stream(stream) == kHost) stream = create_stream(true);
    handle = stream;
  }
  const auto& all = the<Streams>().all;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].is_alive && all[i].handle == address_of(handle)) return static_cast<int>(i);
  }
  return kHost;
}

cudaStream_t create_stream(bool waits_for_default) {
  Streams& streams = the<Streams>();
  auto slot = std::find_if(streams.all.begin(), streams.all.end(), [](const Stream& stream) {
    return !stream.is_alive && stream.queued == 0;
  });
  if (slot == streams.all.end()) slot = streams.all.emplace(slot);
  *slot = {};
  slot->handle = streams.last_handle += 16;
  slot->device = current_device;
  slot->waits_for_default = waits_for_default;
  return reinterpret_cast<cudaStream_t>(bytes_at(slot->handle));
}

void destroy_all_streams() {
  for (Stream& stream : the<Streams>().all) {
    if (stream.device != current_device) continue;
    stream.capture = {};
    stream.is_alive = stream.handle == 0;
  }
}

Progress end_of(int stream) {
  const Stream& own = stream_at(stream);
  Progress end = own.end;
  if (stream == own.device) {
    for (const Stream& other : the<Streams>().all) {
      if (other.waits_for_default && other.device == own.device) end.merge(other.end);
    }
  } else if (own.waits_for_default) {
    end.merge(stream_at(own.device).end);
  }
  return end;
}

void enqueue(int stream, std::function<void()> work, Task task) {
  Streams& streams = the<Streams>();
  streams.has_host_functions |= task == Task::kHost;
  if (Capture& capture = stream_at(stream).capture; capture.graph != nullptr) {
    capture.last = {&capture.graph->nodes.emplace_back(
        CUgraphNode_st{node_type_of(task), std::move(work), capture.last})};
    return;
  }
  if (streams.queue.size() >= kLongestQueue) synchronize_device();
  Progress after = end_of(stream);
  after.merge(streams.done);
  after.advance(stream, ++streams.serial);
  stream_at(stream).end = after;
  ++stream_at(stream).queued;
  streams.queue.push_back(
      {streams.serial, stream, task, std::move(after), std::move(work), ask_for(task)});
  // A graph may hold a host function. In fast mode, nothing sees the host poll a flag.
  if (task == Task::kHost || (task == Task::kGraph && streams.has_host_functions) ||
      (host_visible_bytes() != 0 && !abilities().checks_accesses))
    run_if_left_unattended();
}

bool is_reached(const Progress& point) { return last_queued_before(point) == nullptr; }

cudaError_t query(const Progress& point) {
  const Job* last = last_queued_before(point);
  if (last != nullptr && last->serial > the<Streams>().last_refused) {
    the<Streams>().last_refused = last->serial;
    return cudaErrorNotReady;
  }
  synchronize(point);
  return cudaSuccess;
}

void run_up_to(const Progress& point) {
  Streams& streams = the<Streams>();
  if (streams.current != nullptr) return;  // a callback or a report, in the middle of the work
  const Job* last = last_queued_before(point);
  const std::uint64_t last_serial = last != nullptr ? last->serial : 0;
  for (auto job = streams.queue.begin();
       job != streams.queue.end() && job->serial <= last_serial;) {
    if (!point.includes(job->stream, job->serial) && !runs_unasked(*job)) {
      ++job;
      continue;
    }
    streams.current = &*job;
    begin_job(*job);
    if (sticky_error == cudaSuccess) job->work();
    end_job(*job, streams.queue.front());
    streams.current = nullptr;
    --stream_at(job->stream).queued;
    job = streams.queue.erase(job);
  }
  streams.done.merge(point);
  if (streams.queue.empty()) forget_stream_order();
  protect_device_memory();
}

void synchronize(const Progress& point) {
  run_up_to(point);
  if (current_job() == nullptr) wait_on_host(point);
}

void synchronize_device(int device) {
  Progress everything;
  for (const Stream& stream : the<Streams>().all) {
    if (device == kHost || stream.device == device) everything.merge(stream.end);
  }
  synchronize(everything);
}

const Job* current_job() { return the<Streams>().current; }

bool has_queued_work(int except) {
  return the<Streams>().queue.size() > (except == kHost ? 0 : stream_at(except).queued);
}

std::uint64_t next_serial() { return the<Streams>().serial + 1; }

}  // namespace emulator
