#include "bandwidth.h"

#include <algorithm>
#include <cstring>
#include <functional>

#include "workbook/backend.h"
#include "workbook/profiler_range.h"
#include "workbook/progress.h"

namespace transfers {
namespace {

using namespace workbook;
using Byte = unsigned char;

constexpr Byte poison = 0xFF;

// No byte is the poison, so one that fails to arrive always shows.
std::vector<Byte> random_bytes(std::size_t count, Random& random) {
  const std::vector<int> words = random.ints(count / sizeof(int) + 1, 0, 0x7FFFFFFE);
  std::vector<Byte> bytes(count);
  std::memcpy(bytes.data(), words.data(), count);
  std::replace(bytes.begin(), bytes.end(), poison, Byte{0});
  return bytes;
}

Timing time_on_cpu(const std::function<void()>& copy, int runs) {
  std::vector<double> milliseconds(runs > 0 ? runs : 9);
  for (double& time : milliseconds) {
    const CpuTimer timer;
    copy();
    CUDA_CHECK(cudaDeviceSynchronize());
    time = timer.milliseconds();
  }
  return summarize(milliseconds);
}

// The two ends of a route, large enough for the largest copy. The source holds `pattern`.
class Ends {
 public:
  Ends(const Route& route, const std::vector<Byte>& pattern)
      : direction_(route.direction),
        pattern_(pattern),
        host_(direction_ == Direction::device_to_device ? 0 : pattern.size(), route.memory),
        source_(direction_ == Direction::host_to_device ? 0 : pattern.size()),
        destination_(direction_ == Direction::device_to_host ? 0 : pattern.size()) {
    if (direction_ == Direction::host_to_device) {
      std::copy(pattern.begin(), pattern.end(), host_.data());
    } else {
      source_.upload(pattern);
    }
  }

  void poison_destination(std::size_t bytes) {
    if (direction_ == Direction::device_to_host) {
      std::fill_n(host_.data(), bytes, poison);
    } else {
      CUDA_CHECK(cudaMemset(destination_.data(), poison, bytes));
    }
  }

  void start_copy(std::size_t bytes) {
    if (direction_ == Direction::host_to_device) {
      CUDA_CHECK(cudaMemcpyAsync(destination_.data(), host_.data(), bytes, cudaMemcpyHostToDevice));
    } else if (direction_ == Direction::device_to_host) {
      CUDA_CHECK(cudaMemcpyAsync(host_.data(), source_.data(), bytes, cudaMemcpyDeviceToHost));
    } else {
      CUDA_CHECK(
          cudaMemcpyAsync(destination_.data(), source_.data(), bytes, cudaMemcpyDeviceToDevice));
    }
  }

  Verdict verify(std::size_t bytes) const {
    CUDA_CHECK(cudaDeviceSynchronize());
    std::vector<Byte> fetched;
    const Byte* arrived = host_.data();
    if (direction_ != Direction::device_to_host) {
      fetched.resize(bytes);
      CUDA_CHECK(cudaMemcpy(fetched.data(), destination_.data(), bytes, cudaMemcpyDeviceToHost));
      arrived = fetched.data();
    }
    if (std::equal(arrived, arrived + bytes, pattern_.data())) return {};
    Differences differences;
    differences.scan(arrived, pattern_.data(), 0, bytes, {});
    return differences.verdict(bytes);
  }

 private:
  Direction direction_;
  const std::vector<Byte>& pattern_;
  HostArray<Byte> host_;
  DeviceBuffer<Byte> source_, destination_;
};

}  // namespace

std::vector<Copied> measure_copies(const Route& route, const std::vector<std::size_t>& sizes,
                                   Random& random, int runs) {
  const ProfilerRange range("bandwidth");
  const bool within_device = route.direction == Direction::device_to_device;
  const bool by_cpu = route.cpu_timing || (route.memory == Memory::pageable && !within_device);
  const std::vector<Byte> pattern =
      random_bytes(*std::max_element(sizes.begin(), sizes.end()), random);
  Ends ends(route, pattern);

  Progress progress("Copying");
  std::vector<Copied> results;
  for (const std::size_t bytes : sizes) {
    progress.update(results.size(), sizes.size());
    const auto copy = [&] { ends.start_copy(bytes); };
    ends.poison_destination(bytes);
    copy();
    Copied copied{bytes, (within_device ? 2.0 : 1.0) * double(bytes), ends.verify(bytes), {}};
    if (copied.verdict.passed() && !on_emulator()) {
      ends.poison_destination(bytes);
      const Timing timing = by_cpu ? time_on_cpu(copy, runs) : time_on_gpu([] {}, copy, runs);
      copied.verdict = ends.verify(bytes);
      if (copied.verdict.passed()) copied.timing = timing;
    }
    results.push_back(copied);
  }
  return results;
}

}  // namespace transfers
