#include "workbook/compare.h"

#include <cstdio>

#include "workbook/text.h"

namespace workbook {
namespace {

// With the fewest digits, from a float's worth up, at which the two values look different.
std::string both_values(double actual, double expected) {
  const auto text = [](double value, int digits) {
    char buffer[32];
    std::snprintf(buffer, sizeof(buffer), "%.*g", digits, value);
    return std::string(std::isnan(value) ? "NaN" : buffer);
  };
  const int digits = text(actual, 10) == text(expected, 10) ? 17 : 10;
  return "got " + text(actual, digits) + ", expected " + text(expected, digits);
}

}  // namespace

void Differences::add(std::size_t index, double actual, double expected) {
  if (count_++ > 0) return;
  first_index_ = index;
  first_actual_ = actual;
  first_expected_ = expected;
}

Verdict Differences::verdict(std::size_t total) const {
  if (count_ == 0) return {};
  std::string problem = with_commas(count_) + " of " + with_commas(total) +
                        " elements differ; the first is at index " + std::to_string(first_index_) +
                        ": " + both_values(first_actual_, first_expected_);
  if (std::isnan(first_actual_)) problem += " (outputs start as NaN: was this one ever written?)";
  return {problem};
}

Verdict wrong_length(std::size_t actual, std::size_t expected) {
  return {"got " + with_commas(actual) + " elements, expected " + with_commas(expected)};
}

}  // namespace workbook
