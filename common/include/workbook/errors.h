/// @file
/// The three ways in which a chapter stops early, each with its own exit status.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace workbook {

/// A CUDA call failed. The exit status is 1.
class CudaError : public std::runtime_error {
 public:
  /// `message` names the call and its place.
  CudaError(cudaError_t code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  /// What the call returned.
  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

/// An option or an input file is wrong. The exit status is 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The work needs a GPU, and none can be used. The exit status is 3.
class NoGpuError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace workbook
