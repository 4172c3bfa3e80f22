/// @file
/// A ladder is a list of kernels that do one job, each rung adding one idea.
#pragma once

#include <string>
#include <vector>

namespace workbook {

/// What a rung asks of the build and of the card.
struct Needs {
  int oldest_capability = 0;      ///< such as 70 for tensor cores
  int newest_capability = 9999;   ///< for instructions that later cards have dropped
  const char* why_not = nullptr;  ///< if set, the rung is skipped for this reason
};

/// The part of a rung that does not depend on its function's type.
struct RungInfo {
  std::string name;  ///< one lower-case word or two, as `--kernel` takes it
  std::string idea;  ///< one line, as `--list` shows it
  Needs needs;       ///< nothing, unless given

  /// A name and an idea; also serves for a row of a table that is on no ladder.
  RungInfo(const std::string& name, const std::string& idea = "", Needs needs = {})
      : name(name), idea(idea), needs(needs) {}

  /// Why the rung cannot run on the current device. Empty if it can.
  std::string skip_reason() const;
};

/// A function that only some builds have. CMake writes one for each GPU-only function of a
/// chapter into the header `gpu_only.h`.
template <typename Function>
struct GpuOnly {
  Function* function;  ///< null where the build has left it out
  Needs needs;         ///< says why, if so
};

/// A rung: a name, and the host function that launches its kernel.
template <typename Function>
struct Rung : RungInfo {
  Function* launch;  ///< call it only if `skip_reason()` is empty

  /// A rung that every build has.
  Rung(const std::string& name, const std::string& idea, Function* launch, Needs needs = {})
      : RungInfo(name, idea, needs), launch(launch) {}

  /// A rung that needs real hardware, from `gpu_only.h`.
  Rung(const std::string& name, const std::string& idea, const GpuOnly<Function>& optional)
      : RungInfo(name, idea, optional.needs), launch(optional.function) {}
};

/// The rungs, from the simplest to the fastest.
template <typename Function>
using Ladder = std::vector<Rung<Function>>;

}  // namespace workbook
