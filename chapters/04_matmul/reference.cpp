// The CPU versions. The first is the specification; the second is what a GPU should be set against.
#include <algorithm>

#include "matmul.h"

namespace matmul {

template <typename T>
void cpu_textbook(const Product<T>& product) {
  const auto [a, b, c, m, n, k, workspace] = product;
  for (std::size_t row = 0; row < m; ++row) {
    for (std::size_t column = 0; column < n; ++column) {
      T sum = 0;
      // This walks down a column of B, so each step lands in another cache line.
      for (std::size_t i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
      c[row * n + column] = sum;
    }
  }
}

// Computes rows `first` up to `last` of C. The innermost loop runs along rows of B and C, which
// suits the cache and the CPU's vector instructions, and each row of B serves several rows of C
// while it is in the cache.
template <typename T>
static void multiply_band(const Product<T>& product, std::size_t first, std::size_t last) {
  const auto [a, b, c, m, n, k, workspace] = product;
  std::fill(c + first * n, c + last * n, T{0});
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t row = first; row < last; ++row) {
      const T factor = a[row * k + i];
      for (std::size_t column = 0; column < n; ++column) {
        c[row * n + column] += factor * b[i * n + column];
      }
    }
  }
}

template <typename T>
void cpu_threaded(const Product<T>& product) {
  constexpr std::size_t band = 8;
  const auto bands = static_cast<std::ptrdiff_t>((product.m + band - 1) / band);
  // Starting threads costs more than a small product does.
#pragma omp parallel for if (product.m * product.n * product.k > 10000000)
  for (std::ptrdiff_t index = 0; index < bands; ++index) {
    const std::size_t first = static_cast<std::size_t>(index) * band;
    multiply_band(product, first, std::min(first + band, product.m));
  }
}

template void cpu_textbook(const Product<int>&);
template void cpu_textbook(const Product<float>&);
template void cpu_textbook(const Product<double>&);
template void cpu_threaded(const Product<int>&);
template void cpu_threaded(const Product<float>&);
template void cpu_threaded(const Product<double>&);

}  // namespace matmul
