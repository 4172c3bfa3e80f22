// The CPU's product, which is the specification, and how near to it a rung must come.
#pragma once

#include <cstddef>
#include <vector>

#include "tensor_cores.h"
#include "workbook/compare.h"

namespace tensor_cores {

// Each value rounded to the nearest Number.
template <typename Number>
std::vector<Number> round_to(const std::vector<float>& values);

// Element `index` of A * B, counted in reading order and summed in doubles. Number may be float.
template <typename Number>
double reference_element(const std::vector<Number>& a, const std::vector<Number>& b, Shape shape,
                         std::size_t index);

template <typename Number>
std::vector<double> reference_product(const std::vector<Number>& a, const std::vector<Number>& b,
                                      Shape shape);

// For a sum of k products of inputs from -1 to 1, kept in floats and then rounded to Number.
template <typename Number>
workbook::Tolerance tolerance_for(int k);

}  // namespace tensor_cores
