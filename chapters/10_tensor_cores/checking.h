// Two kernels that use no tensor core, for checking those that do.
#pragma once

#include "tensor_cores.h"

namespace tensor_cores {

// C = A * B, one thread an element, in floats. Number may be float.
template <typename Number>
void multiply_plain(const Number* a, const Number* b, float* c, Shape shape);

struct Mismatches {
  unsigned long long count;
  unsigned long long first;  // the lowest wrong index
};

// Finds the elements that are further than absolute + relative * |expected| from the expected one.
template <typename Number>
Mismatches find_mismatches(const Number* actual, const float* expected, std::size_t count,
                           float absolute, float relative);

}  // namespace tensor_cores
