// The host's side: the CPU version, and the sorting that rung 3 relies on.
#include <algorithm>
#include <numeric>

#include "divergence.h"

namespace divergence {

std::vector<double> reference(const HostItems& items) {
  std::vector<double> results(items.x.size());
  const auto count = static_cast<std::ptrdiff_t>(results.size());
#pragma omp parallel for if (count > 100'000)
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    double value = 0;
    for (int term = 0; term < items.lengths[index]; ++term) {
      value = value * items.x[index] + items.coefficients[term * kind_count + items.kinds[index]];
    }
    results[index] = value;
  }
  return results;
}

std::vector<std::size_t> grouping_order(const HostItems& items) {
  std::vector<std::size_t> order(items.x.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  // A stable sort keeps each group in the order of memory, so its loads stay as close as they can.
  // The longest come first, so that the launch does not end with a few of them running alone.
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    if (items.lengths[a] != items.lengths[b]) return items.lengths[a] > items.lengths[b];
    return items.kinds[a] < items.kinds[b];
  });
  return order;
}

}  // namespace divergence
