// Three ways to keep a matrix on the device. All have the same members, so main.cpp treats them
// alike: data() is what the kernel takes, and upload() and download() take a flat host array.
#pragma once

#include <cstddef>
#include <vector>

#include "matrix_add.h"
#include "workbook/device_buffer.h"

namespace matrix_add {

// A tally that is kept beside each cudaMemcpy, so that it shows what really crossed the bus.
struct Copies {
  std::size_t calls = 0;
  std::size_t bytes = 0;

  void note(std::size_t copied_bytes) {
    calls += 1;
    bytes += copied_bytes;
  }
};

struct Bill {
  std::size_t allocations = 0;
  Copies uploads;
  Copies downloads;
};

// One allocation for each row, and one more for a table that points at them.
class RowPointerMatrix {
 public:
  RowPointerMatrix(Shape shape, Bill& bill);
  int* const* data() const { return table_.data(); }
  void upload(const int* host);
  void download(int* host) const;
  void poison();

 private:
  Shape shape_;
  Bill& bill_;
  std::vector<workbook::DeviceBuffer<int>> rows_;
  workbook::DeviceBuffer<int*> table_;
};

// One allocation, with the rows end to end.
class FlatMatrix {
 public:
  FlatMatrix(Shape shape, Bill& bill);
  int* data() { return elements_.data(); }
  void upload(const int* host);
  void download(int* host) const;
  void poison() { elements_.poison(); }

 private:
  Bill& bill_;
  workbook::DeviceBuffer<int> elements_;
};

// One allocation, with each row padded so that the next starts at a round address.
class PitchedMatrix {
 public:
  PitchedMatrix(Shape shape, Bill& bill);
  PitchedMatrix(const PitchedMatrix&) = delete;
  PitchedMatrix& operator=(const PitchedMatrix&) = delete;
  ~PitchedMatrix() { cudaFree(pointer_.start); }
  PitchedPointer data() const { return pointer_; }
  void upload(const int* host);
  void download(int* host) const;
  void poison();

 private:
  Shape shape_;
  Bill& bill_;
  PitchedPointer pointer_{};
};

}  // namespace matrix_add
