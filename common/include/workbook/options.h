/// @file
/// The options that all chapters share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace workbook {

/// The size to use when the user gives none.
struct DefaultSize {
  std::size_t emulator;  ///< done in a second or two
  std::size_t gpu;       ///< safe on a 2 GB card with a 2 s watchdog
  std::size_t bench;     ///< the full size, for `--bench`
};

/// What the user asked for.
struct Options {
  std::vector<std::size_t> size;  ///< `--size 8x4` gives {8, 4}; empty if not given
  std::string kernel;             ///< `--kernel`: the one rung to run; empty for all
  std::uint64_t seed = 1;         ///< `--seed`, for the random inputs
  int repeat = 0;                 ///< `--repeat`: timed runs; 0 lets the timer choose
  int device = 0;                 ///< `--device`
  bool bench = false;             ///< `--bench`: full sizes, on a GPU
  bool estimate = false;  ///< `--estimate`: full sizes, on the emulator; it sets `bench` too
  bool whole = false;     ///< `--whole`: under `--estimate`, no launch is only sampled
  bool brief = false;     ///< `--brief`: the main table alone, for the tour
  std::string json;       ///< `--json`: where to write the results
  std::string picture;    ///< `--picture`: where to draw the rung named by `--kernel`

  /// The user's size along `axis`, or else the default that suits this run. A single number
  /// stands for every axis.
  std::size_t size_or(const DefaultSize& defaults, std::size_t axis = 0) const;

  /// Whether the rung of this name is to run.
  bool wants(const std::string& name) const { return kernel.empty() || kernel == name; }

  /// Whether any of these rungs is to run.
  template <typename Rungs>
  bool wants_any(const Rungs& rungs) const {
    bool wanted = false;
    for (const auto& rung : rungs) wanted = wanted || wants(rung.name);
    return wanted;
  }
};

}  // namespace workbook
