// Judging a kernel's accelerations by the CPU's.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "nbody.h"
#include "workbook/compare.h"

namespace nbody {

// How many bodies the CPU can check in about a tenth of a second: all of a small system.
inline int affordable_sample(int count) {
  return std::min(count, std::max(32, 30'000'000 / std::max(count, 1)));
}

template <class Real>
class ForceCheck {
 public:
  // Computes the pull on `sample` bodies, spread evenly from the first to the last.
  ForceCheck(const std::vector<Body<Real>>& bodies, Real softening, int sample)
      : count_(bodies.size()) {
    for (int i = 0; i < sample; ++i) {
      const std::size_t index = i * (count_ - 1) / std::max(sample - 1, 1);
      checked_.push_back({index, reference_pull(bodies, static_cast<int>(index), softening)});
    }
  }

  // A wrong index counts through `accelerations`, which is [3][count].
  workbook::Verdict verdict(const std::vector<Real>& accelerations) const {
    // One addition for each body, and some more to stand for the rounding within each term.
    const double additions = static_cast<double>(count_) + 16;
    workbook::Differences differences;
    for_each_number(accelerations, [&](std::size_t at, double got, double wanted, double scale) {
      const workbook::Tolerance tolerance = workbook::rounding_tolerance<Real>(additions, scale);
      if (!tolerance.allows(got, wanted)) differences.add(at, got, wanted);
    });
    return differences.verdict(3 * checked_.size());
  }

  // The root mean square of the errors, over that of the accelerations.
  double relative_error(const std::vector<Real>& accelerations) const {
    double error = 0;
    double size = 0;
    for_each_number(accelerations, [&](std::size_t, double got, double wanted, double) {
      error += (got - wanted) * (got - wanted);
      size += wanted * wanted;
    });
    return std::sqrt(size > 0 ? error / size : error);
  }

 private:
  template <class Visit>
  void for_each_number(const std::vector<Real>& accelerations, const Visit& visit) const {
    for (const auto& [index, pull] : checked_) {
      std::size_t at = index;
      for (const double wanted : {pull.acceleration.x, pull.acceleration.y, pull.acceleration.z}) {
        visit(at, accelerations[at], wanted, pull.scale);
        at += count_;
      }
    }
  }

  struct Checked {
    std::size_t index;
    Pull pull;
  };

  std::size_t count_;
  std::vector<Checked> checked_;
};

}  // namespace nbody
