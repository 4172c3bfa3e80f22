// What the checks of this chapter share: 16-bit inputs and their exact product.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include "exercise.h"

namespace exercise {

inline void needs_tensor_cores() {
  int major = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  if (!on_emulator() && major < 7) skip("tensor cores need compute capability 7.0 or higher");
}

inline std::vector<__half> random_halves(std::size_t count, float low = -1, float high = 1) {
  std::vector<__half> halves;
  for (const float value : random_floats(count, low, high)) halves.push_back(__float2half(value));
  return halves;
}

inline std::vector<float> widen(const std::vector<__half>& halves) {
  std::vector<float> floats;
  floats.reserve(halves.size());
  for (const __half value : halves) floats.push_back(__half2float(value));
  return floats;
}

struct Shape {
  std::size_t m, n, k;
};

// A is m x k. B is k x n, or n x k if it is `transposed`.
inline std::vector<double> product(const std::vector<__half>& a, const std::vector<__half>& b,
                                   Shape shape, bool transposed = false) {
  const std::vector<float> left = widen(a);
  const std::vector<float> right = widen(b);
  std::vector<double> c(shape.m * shape.n);
  for (std::size_t index = 0; index < c.size(); ++index) {
    const std::size_t row = index / shape.n;
    const std::size_t column = index % shape.n;
    for (std::size_t depth = 0; depth < shape.k; ++depth) {
      c[index] += double{left[row * shape.k + depth]} *
                  right[transposed ? column * shape.k + depth : depth * shape.n + column];
    }
  }
  return c;
}

}  // namespace exercise
