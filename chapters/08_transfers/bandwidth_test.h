// The options and result lines of bandwidthTest, a sample that NVIDIA withdrew in CUDA 12.9.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bandwidth.h"
#include "workbook/command_line.h"

namespace transfers {

struct BandwidthTest {
  static constexpr std::size_t most_sizes = 1000;

  std::string memory;  // empty if not given, like the mode
  std::string mode;
  std::size_t start = 0, end = 0, increment = 0;  // 0 if not given
  bool host_to_device = false, device_to_host = false, device_to_device = false;
  bool write_combined = false, cpu_timing = false, csv = false;

  void add_options(workbook::CommandLine& command_line);

  // Whether the user gave any of them.
  bool requested() const;

  // The sizes to copy. Throws UsageError if the options contradict each other.
  std::vector<std::size_t> sizes() const;

  void run(workbook::Report& report) const;
};

// One line of --csv, with "n/a" where there is no timing.
std::string csv_line(const Route& route, const Copied& copied);

}  // namespace transfers
