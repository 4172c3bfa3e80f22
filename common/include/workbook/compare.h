/// @file
/// Comparing a kernel's result with the CPU's.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "workbook/device_buffer.h"
#include "workbook/pinned_buffer.h"

namespace workbook {

/// The outcome of a check. A default one has passed.
struct Verdict {
  std::string problem;  ///< what is wrong; empty if nothing is

  /// Whether nothing is wrong.
  bool passed() const { return problem.empty(); }
};

/// How far a result may be from the expected one: `absolute + relative * |expected|`.
/// A default one allows no difference.
struct Tolerance {
  double absolute = 0;  ///< in the result's own units
  double relative = 0;  ///< as a share of the expected value

  /// Written so that NaN, which fails every comparison, is never allowed.
  bool allows(double actual, double expected) const {
    return std::isfinite(expected) &&
           std::fabs(actual - expected) <= absolute + relative * std::fabs(expected);
  }
};

/// The error to allow after `additions` additions in a row in type T, whose running sum is about
/// as large as `sum_size`. Each addition rounds up or down at random, so the errors grow as the
/// square root of their number; the factor 4 covers the unluckiest of many results.
template <typename T>
Tolerance rounding_tolerance(double additions, double sum_size) {
  return {4 * std::numeric_limits<T>::epsilon() * std::sqrt(additions) * sum_size, 0};
}

/// The error to allow in a sum of `terms` terms of either sign, none larger than `term_size`.
template <typename T>
Tolerance sum_tolerance(std::size_t terms, double term_size = 1) {
  const auto count = static_cast<double>(terms);
  return rounding_tolerance<T>(count, std::sqrt(count) * term_size);
}

/// Collects the differences between two arrays, a piece at a time.
class Differences {
 public:
  /// Notes that element `index` is wrong.
  void add(std::size_t index, double actual, double expected);

  /// Compares `count` elements, the first of which has index `first` in the whole array.
  template <typename Actual, typename Expected>
  void scan(const Actual* actual, const Expected* expected, std::size_t first, std::size_t count,
            Tolerance tolerance) {
    const auto is_wrong = [&](std::size_t i) {
      return !tolerance.allows(static_cast<double>(actual[i]), static_cast<double>(expected[i]));
    };
    // Nearly always nothing is wrong, and all cores together find that out sooner.
    bool any_wrong = false;
#pragma omp parallel for reduction(|| : any_wrong) if (count >= (1 << 20))
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i) {
      if (is_wrong(i)) any_wrong = true;
    }
    for (std::size_t i = 0; any_wrong && i < count; ++i) {
      if (!is_wrong(i)) continue;
      add(first + i, static_cast<double>(actual[i]), static_cast<double>(expected[i]));
    }
  }

  /// Names the first wrong index, both values there, and how many of `total` elements differ.
  Verdict verdict(std::size_t total) const;

 private:
  std::size_t count_ = 0;
  std::size_t first_index_ = 0;
  double first_actual_ = 0;
  double first_expected_ = 0;
};

/// The verdict on two arrays of different lengths.
Verdict wrong_length(std::size_t actual, std::size_t expected);

/// Compares two arrays on the host.
template <typename Actual, typename Expected>
Verdict compare(const std::vector<Actual>& actual, const std::vector<Expected>& expected,
                Tolerance tolerance = {}) {
  if (actual.size() != expected.size()) return wrong_length(actual.size(), expected.size());
  Differences differences;
  differences.scan(actual.data(), expected.data(), 0, actual.size(), tolerance);
  return differences.verdict(actual.size());
}

/// Compares an array on the device with one on the host. It downloads a piece at a time, so that
/// checking gigabytes needs no second copy of them.
template <typename Actual, typename Expected>
Verdict compare(const DeviceBuffer<Actual>& actual, const std::vector<Expected>& expected,
                Tolerance tolerance = {}) {
  if (actual.size() != expected.size()) return wrong_length(actual.size(), expected.size());
  const PinnedBuffer<Actual> piece(std::min<std::size_t>(actual.size(), 1 << 22));
  Differences differences;
  for (std::size_t first = 0; first < actual.size(); first += piece.size()) {
    const std::size_t count = std::min(piece.size(), actual.size() - first);
    CUDA_CHECK(cudaMemcpy(piece.data(), actual.data() + first, count * sizeof(Actual),
                          cudaMemcpyDeviceToHost));
    differences.scan(piece.data(), expected.data() + first, first, count, tolerance);
  }
  return differences.verdict(actual.size());
}

}  // namespace workbook
