/// @file
/// What the code around a launch needs: the error check, and help with choosing a grid.
#pragma once

#include <cstddef>

#include "workbook/check.h"

namespace workbook {

/// How many blocks cover `count` items at `per_block` items each. It rounds up, so the last block
/// may have threads to spare and the kernel needs a bounds check.
constexpr unsigned blocks_for(std::size_t count, std::size_t per_block) {
  return static_cast<unsigned>((count + per_block - 1) / per_block);
}

/// The most blocks that a grid may have along y or z. Along x it may have 2^31 - 1.
constexpr unsigned max_grid_height = 65535;

/// The number of streaming multiprocessors (SMs) of the current device.
int multiprocessor_count();

/// The compute capability of the current device as one number: 90 for 9.0.
int compute_capability();

}  // namespace workbook
