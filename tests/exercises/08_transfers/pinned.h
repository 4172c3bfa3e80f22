// Pinned host arrays, which the answers of this chapter are given.
#pragma once

#include <cuda_runtime.h>

#include "exercise.h"

namespace exercise {

class PinnedInts {
 public:
  explicit PinnedInts(const std::vector<int>& values) : count_(values.size()) {
    if (cudaMallocHost(&data_, bytes()) != cudaSuccess) fail("cuda-error", "no pinned memory");
    for (std::size_t index = 0; index < count_; ++index) data_[index] = values[index];
  }
  ~PinnedInts() { cudaFreeHost(data_); }
  PinnedInts(const PinnedInts&) = delete;
  PinnedInts& operator=(const PinnedInts&) = delete;

  int* data() const { return data_; }
  std::size_t bytes() const { return count_ * sizeof(int); }
  std::vector<int> values() const { return {data_, data_ + count_}; }

 private:
  std::size_t count_;
  int* data_ = nullptr;
};

// The bytes that crossed between the host and the device, both ways together.
inline double bytes_transferred(const Work& work) {
  using Direction = emulator::Copy::Direction;
  double bytes = 0;
  for (const emulator::Copy& copy : work.copies) {
    if (copy.direction == Direction::to_device || copy.direction == Direction::to_host) {
      bytes += double(copy.bytes);
    }
  }
  return bytes;
}

}  // namespace exercise
