/// @file
/// Seeded random inputs, the same on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace workbook {

/// A stream of random numbers. Each call continues the stream, so two arrays never look alike and
/// a kernel that reads the wrong one is caught.
class Random {
 public:
  /// The same seed gives the same stream.
  explicit Random(std::uint64_t seed);

  /// One number from `low` up to `high`.
  double uniform(double low = 0, double high = 1);

  /// `count` numbers from `low` up to `high`.
  std::vector<float> floats(std::size_t count, float low = -1, float high = 1);

  /// `count` numbers from `low` up to `high`.
  std::vector<double> doubles(std::size_t count, double low = -1, double high = 1);

  /// `count` whole numbers from `low` to `high`, both included.
  std::vector<int> ints(std::size_t count, int low, int high);

 private:
  template <typename T, typename Convert>
  std::vector<T> take(std::size_t count, Convert convert);

  std::uint64_t position_;
};

}  // namespace workbook
