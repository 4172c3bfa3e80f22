// Work waits in a queue until the host synchronizes with it, so a result that is read too early is
// really not there. Each job has a serial number, and knows for every stream the last job that
// comes before it.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "driver_types.h"
#include "platform/platform.h"
#include "runtime/graph.h"

namespace emulator {

constexpr int kHost = -1;
// Streams have numbers. The first ones are the default streams of the devices.
constexpr int kMostDevices = 8;

// The device that this host thread has chosen.
inline thread_local int current_device = 0;

// A point in the work of all streams.
class Progress {
 public:
  bool includes(int stream, std::uint64_t serial) const;
  void advance(int stream, std::uint64_t serial);
  void merge(const Progress& other);
  const std::vector<std::uint64_t>& serials() const { return serials_; }  // by stream

 private:
  std::vector<std::uint64_t> serials_;
};

struct Stream {
  Address handle = 0;
  int device = 0, priority = 0;
  bool is_alive = true, waits_for_default = true;
  std::size_t queued = 0;
  Progress end;  // the point at which all that has been put into it is done
  Capture capture;
  cudaAccessPolicyWindow window{};
};

enum class Task { kKernel, kCopy, kUpload, kFill, kHost, kGraph, kLibrary, kOther };

struct Job {
  std::uint64_t serial;
  int stream;
  Task task;
  Progress after;
  std::function<void()> work;
  double asked_at;  // see timeline.h
};

// The number of the stream with this handle, or kHost if there is none.
int find_stream(cudaStream_t handle);
Stream& stream_at(int stream);
std::vector<Stream>& all_streams();
cudaStream_t create_stream(bool waits_for_default);
void destroy_all_streams();  // of the current device

void enqueue(int stream, std::function<void()> work, Task task = Task::kOther);
// What the stream's next job would come after: the default stream and the ordinary streams of a
// device wait for each other.
Progress end_of(int stream);

bool is_reached(const Progress& point);
// The first time that a point is asked about it is not ready, and the second time it is.
cudaError_t query(const Progress& point);
void synchronize(const Progress& point);
// Like it, but on a GPU the host would not have waited.
void run_up_to(const Progress& point);
void synchronize_device(int device = kHost);  // or all of them

// The job that is being carried out, or null.
const Job* current_job();
// Whether work is queued, in another stream than `except`.
bool has_queued_work(int except = kHost);
std::uint64_t next_serial();

// After a fault in a kernel, every call fails with this until cudaDeviceReset.
inline cudaError_t sticky_error = cudaSuccess;

}  // namespace emulator
