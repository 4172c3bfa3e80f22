// The CPU versions, which are the specification.
#include "reduction.h"

namespace reduction {

double cpu_sum(const std::vector<float>& values) {
  double total = 0;  // double, so that its own rounding is too small to matter
  for (const float value : values) total += value;
  return total;
}

std::vector<Bin> cpu_histogram(const std::vector<unsigned char>& bytes) {
  std::vector<Bin> bins(bin_count);
  for (const unsigned char byte : bytes) ++bins[byte];
  return bins;
}

std::vector<int> cpu_scan(const std::vector<int>& values) {
  std::vector<int> totals(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    totals[index] = values[index] + (index % segment_size == 0 ? 0 : totals[index - 1]);
  }
  return totals;
}

}  // namespace reduction
