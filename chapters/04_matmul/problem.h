// Random inputs on the host and on the device, and the means to judge a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "matmul.h"
#include "workbook/compare.h"
#include "workbook/device_buffer.h"
#include "workbook/table.h"

namespace matmul {

struct Shape {
  std::size_t m, n, k;
};

template <typename T>
class Problem {
 public:
  Problem(Shape shape, std::uint64_t seed);

  // Runs a CPU version and returns its time in milliseconds. The first such result becomes the
  // expected one, and `verdict` judges the later ones by it.
  double run_on_cpu(Multiply<T>* multiply, workbook::Verdict& verdict);

  // Takes the expected result from a GPU function instead, for sizes that would keep the CPU busy.
  void expect_result_of(Multiply<T>* multiply);

  // Poison C, launch, verify.
  workbook::Trial trial(Multiply<T>* multiply);

  // The milliseconds that uploading A and B and downloading C take. GPU only.
  double time_copies();

 private:
  Product<T> on_device();
  workbook::Verdict check_sample() const;

  Shape shape_;
  workbook::Tolerance tolerance_;
  std::vector<T> a_, b_, expected_;
  workbook::DeviceBuffer<T> device_a_, device_b_, device_c_, workspace_;
};

}  // namespace matmul
