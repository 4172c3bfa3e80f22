/// @file
/// Names for stretches of a program, which Nsight Systems shows on its timeline.
#pragma once

namespace workbook {

/// An NVTX range that lasts as long as this object. Ranges nest. It costs next to nothing when no
/// profiler is attached, and does nothing in a build without NVTX.
class ProfilerRange {
 public:
  /// Opens the range.
  explicit ProfilerRange(const char* name);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

}  // namespace workbook
