// An output array that shows a write outside it on any back end.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "workbook/backend.h"
#include "workbook/compare.h"
#include "workbook/device_buffer.h"

namespace workbook {

// Device memory that starts poisoned (NaN, or -1), with a guard zone on each side. Where the
// emulator checks each access there are no zones: inside one it would see nothing wrong, and
// without it names the line.
template <typename T>
class GuardedBuffer {
 public:
  // `offset` moves the start by that many elements, to test a pointer that is not 16-byte aligned.
  explicit GuardedBuffer(std::size_t size, std::size_t offset = 0)
      : size_(size),
        after_(why_no_access_checks().empty() ? 0 : 1024),
        before_(after_ + offset),
        memory_(before_ + size + after_) {
    fill(0, before_, guard_byte);
    fill(before_, size, 0xFF);
    fill(before_ + size, after_, guard_byte);
  }

  // For a kernel that changes its input in place.
  explicit GuardedBuffer(const std::vector<T>& values, std::size_t offset = 0)
      : GuardedBuffer(values.size(), offset) {
    if (size_ == 0) return;
    CUDA_CHECK(cudaMemcpy(data(), values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  T* data() { return memory_.data() + before_; }
  std::size_t size() const { return size_; }

  std::vector<T> download() const { return fetch<T>(before_, size_); }

  // Whether both guard zones are as they were.
  Verdict guards() const {
    for (const unsigned char byte : fetch<unsigned char>(0, before_)) {
      if (byte != guard_byte) return {"the kernel wrote before the start of its output"};
    }
    for (const unsigned char byte : fetch<unsigned char>(before_ + size_, after_)) {
      if (byte != guard_byte) return {"the kernel wrote past the end of its output"};
    }
    return {};
  }

  // Waits for the kernel, then checks its launch, the guard zones and every element.
  template <typename Expected>
  Verdict holds(const std::vector<Expected>& expected, Tolerance tolerance = {}) const {
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    const Verdict zones = guards();
    return zones.passed() ? compare(download(), expected, tolerance) : zones;
  }

 private:
  // Not the poison, so that a kernel which copies poison past the end is caught too.
  static constexpr unsigned char guard_byte = 0xA5;

  void fill(std::size_t first, std::size_t count, int byte) {
    if (count > 0) CUDA_CHECK(cudaMemset(memory_.data() + first, byte, count * sizeof(T)));
  }

  template <typename As>
  std::vector<As> fetch(std::size_t first, std::size_t count) const {
    const std::size_t bytes = count * sizeof(T);
    std::vector<As> values(bytes / sizeof(As));
    if (count == 0) return values;
    CUDA_CHECK(cudaMemcpy(values.data(), memory_.data() + first, bytes, cudaMemcpyDeviceToHost));
    return values;
  }

  std::size_t size_;
  std::size_t after_;
  std::size_t before_;
  DeviceBuffer<T> memory_;
};

}  // namespace workbook
