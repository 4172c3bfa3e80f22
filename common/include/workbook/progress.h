/// @file
/// A status line for long runs.
#pragma once

#include <cstddef>
#include <string>

#include "workbook/timer.h"

namespace workbook {

/// Shows what the program is busy with, on one line of standard error that it wipes at the end.
/// It shows nothing unless that is a terminal, so logs stay clean.
class Progress {
 public:
  /// Shows `label` at once.
  explicit Progress(const std::string& label);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Adds "`done` of `total`" to the label. It is cheap enough to call at every step.
  void update(std::size_t done, std::size_t total);

 private:
  void show(const std::string& line);

  std::string label_;
  std::size_t shown_width_ = 0;
  CpuTimer since_shown_;
};

}  // namespace workbook
