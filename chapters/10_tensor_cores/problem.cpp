#include "problem.h"

#include <string>

#include "checking.h"
#include "workbook/text.h"

namespace tensor_cores {
namespace {

using namespace workbook;

constexpr int sample_size = 256;

template <typename T>
T fetch(const T* on_device) {
  T value;
  CUDA_CHECK(cudaMemcpy(&value, on_device, sizeof(T), cudaMemcpyDeviceToHost));
  return value;
}

}  // namespace

template <typename Number>
Problem<Number>::Problem(Shape shape, Random& random, double cpu_limit)
    : shape_(shape), expected_(elements(shape.m, shape.n)) {
  const std::vector<Number> a = round_to<Number>(random.floats(elements(shape.m, shape.k)));
  const std::vector<Number> b = round_to<Number>(random.floats(elements(shape.k, shape.n)));
  a_ = DeviceBuffer<Number>(a);
  b_ = DeviceBuffer<Number>(b);

  const auto outputs = static_cast<double>(expected_.size());
  if (outputs * shape.k <= cpu_limit) {
    std::vector<float> expected;
    expected.reserve(expected_.size());
    for (const double sum : reference_product(a, b, shape)) expected.push_back(float(sum));
    expected_.upload(expected);
    return;
  }

  multiply_plain(a_.data(), b_.data(), expected_.data(), shape);
  const Tolerance tolerance = sum_tolerance<float>(shape.k);
  Differences differences;
  for (int sample = 0; sample < sample_size; ++sample) {
    const auto index = static_cast<std::size_t>(random.uniform(0, outputs));
    const double exact = reference_element(a, b, shape, index);
    const float plain = fetch(expected_.data() + index);
    if (!tolerance.allows(plain, exact)) differences.add(index, plain, exact);
  }
  sample_ = differences.verdict(sample_size);
}

template <typename Number>
Verdict Problem<Number>::verify(const Number* c) const {
  if (!sample_.passed()) return {"the FP32 kernel that checks it is wrong: " + sample_.problem};
  const Tolerance tolerance = tolerance_for<Number>(shape_.k);
  const Mismatches found = find_mismatches(c, expected_.data(), expected_.size(),
                                           float(tolerance.absolute), float(tolerance.relative));
  if (found.count == 0) return {};
  return {with_commas(found.count) + " of " + with_commas(expected_.size()) +
          " elements differ; the first is at index " + std::to_string(found.first) + " (row " +
          std::to_string(found.first / shape_.n) + ", column " +
          std::to_string(found.first % shape_.n) + "): got " +
          std::to_string(static_cast<float>(fetch(c + found.first))) + ", expected " +
          std::to_string(fetch(expected_.data() + found.first))};
}

template class Problem<float16>;
template class Problem<bfloat16>;

}  // namespace tensor_cores
