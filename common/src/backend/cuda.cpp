// A GPU keeps no counts and reports no findings to the program that runs on it.
#include "workbook/backend.h"

namespace workbook {

bool on_emulator() { return false; }

void start_estimating(bool /*runs_all_whole*/) {}

bool left_out_a_launch() { return false; }

std::string why_no_counts() { return "only the emulator counts; on a GPU, use Nsight Compute"; }

std::string why_no_access_checks() {
  return "only the emulator checks accesses; on a GPU, use compute-sanitizer";
}

LaunchWatcher::LaunchWatcher() = default;

Counts LaunchWatcher::counts() const { return {}; }

std::string LaunchWatcher::picture() const { return ""; }

std::vector<std::string> findings() { return {}; }

ExpectedErrors::ExpectedErrors() = default;

std::vector<std::string> ExpectedErrors::finish() {
  finished_ = true;
  return {};
}

}  // namespace workbook
