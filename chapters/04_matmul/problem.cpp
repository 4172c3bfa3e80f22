#include "problem.h"

#include <type_traits>
#include <utility>

#include "workbook/random.h"
#include "workbook/timer.h"

namespace matmul {

using namespace workbook;

template <typename T>
Problem<T>::Problem(Shape shape, std::uint64_t seed) : shape_(shape), device_c_(shape.m * shape.n) {
  const auto [m, n, k] = shape;
  Random random(seed);
  if constexpr (std::is_integral_v<T>) {
    // Ints are exact, so no difference is allowed. Small ones keep the sums from overflowing.
    a_ = random.ints(m * k, -9, 9);
    b_ = random.ints(k * n, -9, 9);
  } else {
    a_ = random.floats(m * k);
    b_ = random.floats(k * n);
    tolerance_ = sum_tolerance<float>(k);
    workspace_ = DeviceBuffer<T>(workspace_size(m, n, k));
  }
  device_a_ = DeviceBuffer<T>(a_);
  device_b_ = DeviceBuffer<T>(b_);
}

template <typename T>
Product<T> Problem<T>::on_device() {
  const auto [m, n, k] = shape_;
  return {device_a_.data(), device_b_.data(), device_c_.data(), m, n, k, workspace_.data()};
}

template <typename T>
double Problem<T>::run_on_cpu(Multiply<T>* multiply, Verdict& verdict) {
  std::vector<T> c(device_c_.size());
  const CpuTimer timer;
  multiply({a_.data(), b_.data(), c.data(), shape_.m, shape_.n, shape_.k});
  const double milliseconds = timer.milliseconds();
  if (expected_.empty()) {
    expected_ = std::move(c);
  } else {
    verdict = compare(c, expected_, tolerance_);
  }
  return milliseconds;
}

template <typename T>
void Problem<T>::expect_result_of(Multiply<T>* multiply) {
  multiply(on_device());
  expected_ = device_c_.download();
}

// Works out some elements in double precision, which depends on no other version being right.
template <typename T>
Verdict Problem<T>::check_sample() const {
  constexpr std::size_t samples = 64;
  const auto [m, n, k] = shape_;
  Differences differences;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    // From the first row to the last, with the columns in a scattered order.
    const std::size_t row = sample * (m - 1) / (samples - 1);
    const std::size_t column = sample * 37 % samples * (n - 1) / (samples - 1);
    double exact = 0;
    for (std::size_t i = 0; i < k; ++i) {
      exact += static_cast<double>(a_[row * k + i]) * b_[i * n + column];
    }
    const std::size_t index = row * n + column;
    T actual = 0;
    CUDA_CHECK(cudaMemcpy(&actual, device_c_.data() + index, sizeof(T), cudaMemcpyDeviceToHost));
    differences.scan(&actual, &exact, index, 1, tolerance_);
  }
  return differences.verdict(samples);
}

template <typename T>
Trial Problem<T>::trial(Multiply<T>* multiply) {
  return {[this] { device_c_.poison(); }, [this, multiply] { multiply(on_device()); },
          [this] {
            const Verdict whole = compare(device_c_, expected_, tolerance_);
            return whole.passed() ? check_sample() : whole;
          }};
}

template <typename T>
double Problem<T>::time_copies() {
  device_c_.zero();
  std::vector<T> c = device_c_.download();  // untimed, so that the pages of `c` exist
  const CpuTimer timer;
  device_a_.upload(a_);
  device_b_.upload(b_);
  CUDA_CHECK(cudaMemcpy(c.data(), device_c_.data(), device_c_.bytes(), cudaMemcpyDeviceToHost));
  return timer.milliseconds();
}

template class Problem<int>;
template class Problem<float>;

}  // namespace matmul
