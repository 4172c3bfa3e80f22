/// @file
/// An array in pinned host memory that frees itself.
#pragma once

#include <cstddef>

#include "workbook/check.h"

namespace workbook {

/// Owns host memory that the operating system may not move, so that the GPU can copy to and from
/// it directly, at full speed and while the CPU does something else.
template <typename T>
class PinnedBuffer {
 public:
  /// Allocates `size` uninitialized elements. `flags` are those of `cudaHostAlloc`.
  explicit PinnedBuffer(std::size_t size, unsigned flags = cudaHostAllocDefault) : size_(size) {
    if (size > 0) CUDA_CHECK(cudaHostAlloc(reinterpret_cast<void**>(&data_), bytes(), flags));
  }
  PinnedBuffer(const PinnedBuffer&) = delete;
  PinnedBuffer& operator=(const PinnedBuffer&) = delete;
  ~PinnedBuffer() {
    if (data_ != nullptr) cudaFreeHost(data_);
  }

  /// The first element.
  T* data() const { return data_; }
  /// The number of elements.
  std::size_t size() const { return size_; }
  /// The number of bytes.
  std::size_t bytes() const { return size_ * sizeof(T); }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

}  // namespace workbook
