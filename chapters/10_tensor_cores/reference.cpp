#include "reference.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace tensor_cores {

template <typename Number>
std::vector<Number> round_to(const std::vector<float>& values) {
  std::vector<Number> rounded(values.size());
  const auto count = static_cast<std::int64_t>(values.size());
#pragma omp parallel for if (count > 1000000)
  for (std::int64_t index = 0; index < count; ++index) rounded[index] = Number(values[index]);
  return rounded;
}

template <typename Number>
double reference_element(const std::vector<Number>& a, const std::vector<Number>& b, Shape shape,
                         std::size_t index) {
  const auto row = static_cast<int>(index / shape.n);
  const auto column = static_cast<int>(index % shape.n);
  double sum = 0;
  for (int depth = 0; depth < shape.k; ++depth) {
    const double left = static_cast<float>(a[elements(row, shape.k) + depth]);
    const double right = static_cast<float>(b[elements(depth, shape.n) + column]);
    sum += left * right;
  }
  return sum;
}

template <typename Number>
std::vector<double> reference_product(const std::vector<Number>& a, const std::vector<Number>& b,
                                      Shape shape) {
  std::vector<double> c(elements(shape.m, shape.n));
  const auto count = static_cast<std::int64_t>(c.size());
#pragma omp parallel for if (count * shape.k > 10000000)
  for (std::int64_t index = 0; index < count; ++index) {
    c[index] = reference_element(a, b, shape, index);
  }
  return c;
}

template <typename Number>
workbook::Tolerance tolerance_for(int k) {
  workbook::Tolerance tolerance = workbook::sum_tolerance<float>(k);
  // Tensor cores cut a sum off instead of rounding it, at least once in 16 terms. Such errors all
  // point towards zero, so they add up instead of cancelling. The sum reaches about 2 sqrt(k).
  tolerance.absolute += k / 16.0 * std::numeric_limits<float>::epsilon() * 2 * std::sqrt(k);
  const int significant_bits = std::is_same_v<Number, bfloat16> ? 8 : 11;
  tolerance.relative = std::ldexp(1.0, -significant_bits);
  return tolerance;
}

template std::vector<float16> round_to(const std::vector<float>&);
template std::vector<bfloat16> round_to(const std::vector<float>&);
template double reference_element(const std::vector<float16>&, const std::vector<float16>&, Shape,
                                  std::size_t);
template double reference_element(const std::vector<bfloat16>&, const std::vector<bfloat16>&, Shape,
                                  std::size_t);
template std::vector<double> reference_product(const std::vector<float>&, const std::vector<float>&,
                                               Shape);
template std::vector<double> reference_product(const std::vector<float16>&,
                                               const std::vector<float16>&, Shape);
template std::vector<double> reference_product(const std::vector<bfloat16>&,
                                               const std::vector<bfloat16>&, Shape);
template workbook::Tolerance tolerance_for<float16>(int);
template workbook::Tolerance tolerance_for<bfloat16>(int);

}  // namespace tensor_cores
