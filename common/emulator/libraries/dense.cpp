// This file is hot.
#include "libraries/dense.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "machine/lanewise.h"
#include "runtime/lifetime.h"

namespace emulator::libraries {
namespace {

using std::size_t;
constexpr size_t kTileBytes = 64, kTileColumns = 4, kColumnsInCache = 128;

// Works out a tile of sums from a panel of A, whose rows lie side by side, and four columns of B.
template <class T>
EMULATOR_ALWAYS_INLINE void multiply_tile(const T* panel, const T* b, size_t depth, T* tile) {
  constexpr size_t kRows = kTileBytes / sizeof(T);
  T sums[kTileColumns][kRows] = {};
  for (size_t k = 0; k < depth; ++k, panel += kRows) {
    for (size_t i = 0; i < kRows; ++i) {
      sums[0][i] += panel[i] * b[k];
      sums[1][i] += panel[i] * b[depth + k];
      sums[2][i] += panel[i] * b[2 * depth + k];
      sums[3][i] += panel[i] * b[3 * depth + k];
    }
  }
  std::memcpy(tile, sums, sizeof sums);
}

#ifdef EMULATOR_CHOOSES_VECTORS
template <class T>
__attribute__((target("avx2"))) void multiply_tile_wide(const T* panel, const T* b, size_t depth,
                                                        T* tile) {
  multiply_tile(panel, b, depth, tile);
}
#endif

template <class T>
void multiply_rows(const Dense& a, const std::vector<T>& b, size_t first, size_t end, Dense& c) {
  constexpr size_t kRows = kTileBytes / sizeof(T);
  const auto m = static_cast<size_t>(c.rows), n = static_cast<size_t>(c.columns);
  const auto depth = static_cast<size_t>(a.columns);
  void (*multiply)(const T*, const T*, size_t, T*) = multiply_tile<T>;
#ifdef EMULATOR_CHOOSES_VECTORS
  if (has_wide_vectors()) multiply = multiply_tile_wide<T>;
#endif
  std::vector<T> panels((end - first + kRows) * depth);
  for (size_t k = 0; k < depth; ++k) {
    for (size_t i = 0; i < end - first; ++i)
      panels[(i / kRows * depth + k) * kRows + i % kRows] =
          static_cast<T>(a.values[k * m + first + i]);
  }
  for (size_t left = 0; left < n; left += kColumnsInCache) {
    for (size_t top = first; top < end; top += kRows) {
      for (size_t column = left; column < std::min(n, left + kColumnsInCache);
           column += kTileColumns) {
        T tile[kTileColumns * kRows];
        multiply(panels.data() + (top - first) * depth, b.data() + column * depth, depth, tile);
        for (size_t j = 0; j < std::min(kTileColumns, n - column); ++j)
          std::copy_n(tile + j * kRows, std::min(kRows, end - top),
                      &c.values[(column + j) * m + top]);
      }
    }
  }
}

template <class T>
Dense product_in(const Dense& a, const Dense& b) {
  Dense c(a.rows, b.columns);
  std::vector<T> columns(b.values.size() + kTileColumns * static_cast<size_t>(b.rows));
  for (size_t i = 0; i < b.values.size(); ++i) columns[i] = static_cast<T>(b.values[i]);
  const auto rows = static_cast<size_t>(a.rows);
  const size_t cores = rows * b.values.size() < (size_t{1} << 25) ? 1 : core_limit();
  std::vector<std::thread> helpers;
  for (size_t core = 1; core < cores; ++core)
    helpers.emplace_back([&, core] {
      multiply_rows(a, columns, rows * core / cores, rows * (core + 1) / cores, c);
    });
  multiply_rows(a, columns, 0, rows / cores, c);
  for (std::thread& helper : helpers) helper.join();
  return c;
}

}  // namespace

Dense product_of(const Dense& a, const Dense& b, bool in_floats) {
  return in_floats ? product_in<float>(a, b) : product_in<double>(a, b);
}

void solve(Dense& a, bool is_lower, Dense& b) {
  for (std::int64_t column = 0; column < b.columns; ++column) {
    for (std::int64_t step = 0; step < b.rows; ++step) {
      const std::int64_t known = is_lower ? step : b.rows - 1 - step;
      const double x = b.at(known, column) /= a.at(known, known);
      for (std::int64_t row = is_lower ? known + 1 : 0; row < (is_lower ? b.rows : known); ++row)
        b.at(row, column) -= a.at(row, known) * x;
    }
  }
}

int factorize(Dense& a, double* pivots) {
  int singular = 0;
  for (std::int64_t k = 0; k < a.rows; ++k) {
    std::int64_t best = k;
    for (std::int64_t row = k; pivots != nullptr && row < a.rows; ++row) {
      if (std::abs(a.at(row, k)) > std::abs(a.at(best, k))) best = row;
    }
    if (pivots != nullptr) pivots[k] = static_cast<double>(best + 1);
    for (std::int64_t column = 0; column < a.columns; ++column)
      std::swap(a.at(k, column), a.at(best, column));
    if (a.at(k, k) == 0 && singular == 0) singular = static_cast<int>(k + 1);
    for (std::int64_t row = k + 1; a.at(k, k) != 0 && row < a.rows; ++row) {
      const double factor = a.at(row, k) /= a.at(k, k);
      for (std::int64_t column = k + 1; column < a.columns; ++column)
        a.at(row, column) -= factor * a.at(k, column);
    }
  }
  return singular;
}

}  // namespace emulator::libraries
