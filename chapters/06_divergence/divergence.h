// Evaluates a polynomial for each of many items. An item's kind says which of four polynomials it
// takes, and its length how many of the terms:
//
//   value = 0;  for each term:  value = value * x + coefficient[term][kind]
//
// Lanes of a warp whose items differ in kind or in length want to run different instructions.
#pragma once

#include <cstddef>
#include <vector>

namespace divergence {

constexpr int kind_count = 4;

// A job in device memory.
struct Items {
  const float* x;             // [count]
  const int* kinds;           // [count], each from 0 to 3
  const int* lengths;         // [count]
  const float* coefficients;  // [longest length][kind_count]
  const std::size_t* order;   // [count], from grouping_order(); only regrouped() reads it
  std::size_t count;
};

// Each writes results[count], on the device.
using Evaluate = void(Items items, float* results);
void branches(Items items, float* results);
void branch_free(Items items, float* results);
void regrouped(Items items, float* results);

// The same job on the host.
struct HostItems {
  std::vector<float> x;
  std::vector<int> kinds;
  std::vector<int> lengths;
  std::vector<float> coefficients;
};

// The CPU version, which is the specification.
std::vector<double> reference(const HostItems& items);

// The items' indices, sorted so that those of the same kind and length stand together.
std::vector<std::size_t> grouping_order(const HostItems& items);

}  // namespace divergence
