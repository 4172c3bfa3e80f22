// Random A and B on the device, and the means to check every element of a product of any size.
#pragma once

#include "reference.h"
#include "workbook/random.h"

namespace tensor_cores {

template <typename Number>
class Problem {
 public:
  // The CPU computes a product of up to `cpu_limit` multiply-adds. A larger one would take it
  // minutes, so a plain FP32 kernel computes that, and the CPU checks a sample of the kernel's.
  Problem(Shape shape, workbook::Random& random, double cpu_limit = 1e8);

  const Number* a() const { return a_.data(); }
  const Number* b() const { return b_.data(); }

  // Compares all of C, which is on the device, with the expected product.
  workbook::Verdict verify(const Number* c) const;

 private:
  Shape shape_;
  workbook::DeviceBuffer<Number> a_, b_;
  workbook::DeviceBuffer<float> expected_;
  workbook::Verdict sample_;
};

}  // namespace tensor_cores
