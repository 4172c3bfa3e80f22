/// @file
/// An array in device memory that frees itself.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <utility>
#include <vector>

#include "workbook/check.h"

namespace workbook {

/// Owns `size()` elements of device memory, as `std::vector` owns host memory.
template <typename T>
class DeviceBuffer {
 public:
  /// Allocates `size` elements and leaves them uninitialized, as `cudaMalloc` does.
  explicit DeviceBuffer(std::size_t size = 0) : size_(size) {
    if (size > 0) CUDA_CHECK(cudaMalloc(&data_, bytes()));
  }

  /// Allocates a copy of `values`.
  explicit DeviceBuffer(const std::vector<T>& values) : DeviceBuffer(values.size()) {
    upload(values);
  }

  /// Takes over the memory of `other`, which is left empty.
  DeviceBuffer(DeviceBuffer&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}

  /// Trades memory with `other`.
  DeviceBuffer& operator=(DeviceBuffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }

  // Unchecked, because a destructor must not throw. If the device has failed, the call that
  // noticed has said so already.
  ~DeviceBuffer() {
    if (data_ != nullptr) cudaFree(data_);
  }

  /// The device pointer, for a kernel. The host must not read or write through it.
  T* data() { return data_; }
  /// The device pointer, for a kernel that only reads.
  const T* data() const { return data_; }
  /// The number of elements.
  std::size_t size() const { return size_; }
  /// The number of bytes.
  std::size_t bytes() const { return size_ * sizeof(T); }

  /// Copies `values`, which must have `size()` elements, to the device.
  void upload(const std::vector<T>& values) {
    if (values.size() != size_) throw std::length_error("upload: the sizes differ");
    if (size_ > 0) CUDA_CHECK(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }

  /// Waits for the kernels launched so far, then copies the elements to the host.
  std::vector<T> download() const {
    std::vector<T> values(size_);
    if (size_ > 0) CUDA_CHECK(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

  /// Sets every bit: NaN in any floating-point type, -1 in an integer. An element that a kernel
  /// then fails to write cannot pass for a result.
  void poison() { fill_bytes(0xFF); }

  /// Clears every bit, which is zero in any number type.
  void zero() { fill_bytes(0); }

 private:
  void fill_bytes(int value) {
    if (size_ > 0) CUDA_CHECK(cudaMemset(data_, value, bytes()));
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace workbook
