// What 16 bits cost: the error of each format against the exact product of the same float inputs.
#pragma once

#include <vector>

#include "workbook/ladder.h"
#include "workbook/random.h"
#include "workbook/report.h"

namespace tensor_cores {

// The inputs of one experiment: A is 16 x k and B is k x 16, with values from -range to range.
struct Inputs {
  Inputs(int k, float range, workbook::Random& random);

  int k;
  std::vector<float> a, b;
  std::vector<double> exact;
};

struct Format {
  workbook::RungInfo info;
  int input_bits;  // significant bits
  int sum_bits;
  // The length of the error over the length of the exact result, taking all 256 elements as one
  // vector. It is not finite if the format has overflowed.
  double (*relative_error)(const Inputs& inputs);

  // What theory allows for k terms that do not overflow.
  double error_bound(int k) const;
};

// FP32 first.
std::vector<Format> formats();

// Prints the errors for short sums, long sums and large values, and checks them against the bounds.
void compare_formats(workbook::Report& report);

}  // namespace tensor_cores
