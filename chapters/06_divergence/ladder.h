// The rungs, and the data that they are tried on. The program and the tests share both.
#pragma once

#include <vector>

#include "divergence.h"
#include "workbook/compare.h"
#include "workbook/device_buffer.h"
#include "workbook/ladder.h"
#include "workbook/random.h"

namespace divergence {

// The control of each experiment is the first kernel on friendly data, so it is no rung of its own.
inline workbook::Ladder<Evaluate> ladder() {
  return {
      {"by_lane", "a branch for each kind, where neighbouring lanes differ", branches},
      {"branch_free", "the kind picks an address, not a path", branch_free},
      {"regrouped", "the branches again, with like items handed to the same warp", regrouped},
  };
}

// How items differ. One in `one_long_in` has the full length, and the others an eighth of it.
struct Mix {
  int kinds;
  int one_long_in;
};

// The pattern of a mix repeats every 8 items, or every 8 warps.
enum class Layout { by_lane, by_warp };

// Over any multiple of 256 items, both layouts have the same number of each kind and length: the
// same total work.
inline HostItems make_items(std::size_t count, int length, Mix mix, Layout layout,
                            workbook::Random& random) {
  HostItems items;
  items.x = random.floats(count);
  items.coefficients = random.floats(static_cast<std::size_t>(length) * kind_count);
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t place = layout == Layout::by_lane ? index : index / 32;
    items.kinds.push_back(static_cast<int>(place % mix.kinds));
    items.lengths.push_back(place % mix.one_long_in == 0 ? length : length / 8);
  }
  return items;
}

// With x and the coefficients between -1 and 1, this is the error of a sum of `length` terms.
inline workbook::Tolerance tolerance(int length) { return workbook::sum_tolerance<float>(length); }

// A copy of a job on the device.
class DeviceItems {
 public:
  explicit DeviceItems(const HostItems& items)
      : x_(items.x),
        kinds_(items.kinds),
        lengths_(items.lengths),
        coefficients_(items.coefficients),
        order_(grouping_order(items)) {}

  Items pointers() const {
    return {x_.data(),     kinds_.data(), lengths_.data(), coefficients_.data(),
            order_.data(), x_.size()};
  }

 private:
  workbook::DeviceBuffer<float> x_;
  workbook::DeviceBuffer<int> kinds_;
  workbook::DeviceBuffer<int> lengths_;
  workbook::DeviceBuffer<float> coefficients_;
  workbook::DeviceBuffer<std::size_t> order_;
};

}  // namespace divergence
