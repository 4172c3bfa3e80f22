#include "bandwidth_test.h"

#include <cstdio>
#include <utility>

#include "workbook/chapter.h"

namespace transfers {
namespace {

using namespace workbook;

constexpr std::size_t quick_bytes = 32'000'000;
constexpr std::size_t emulated_bytes = 1'000'000;  // for the default run and shmoo there

// NVIDIA's steps: the further it gets, the larger they are.
std::vector<std::size_t> shmoo_sizes() {
  constexpr std::size_t kilobyte = 1000;
  const std::pair<std::size_t, std::size_t> step_and_limit[] = {
      {1, 20}, {2, 50}, {10, 100}, {100, 1000}, {1000, 16000}, {2000, 32000}, {4000, 68000}};
  std::vector<std::size_t> sizes;
  std::size_t size = 0;
  for (const auto& [step, limit] : step_and_limit) {
    while (size < limit * kilobyte && !(on_emulator() && size >= emulated_bytes)) {
      size += step * kilobyte;
      sizes.push_back(size);
    }
  }
  return sizes;
}

std::vector<std::size_t> range_sizes(std::size_t start, std::size_t end, std::size_t increment) {
  if (start == 0 || end == 0 || increment == 0) {
    throw UsageError("--mode=range needs --start, --end and --increment, all in bytes");
  }
  if (start > end) throw UsageError("--start must not be larger than --end");
  const std::size_t steps = (end - start) / increment;
  if (steps >= BandwidthTest::most_sizes) {
    throw UsageError("this range has " + with_commas(steps + 1) + " sizes, and the limit is " +
                     with_commas(BandwidthTest::most_sizes) + "; use a larger --increment");
  }
  std::vector<std::size_t> sizes;
  for (std::size_t step = 0; step <= steps; ++step) sizes.push_back(start + step * increment);
  return sizes;
}

const char* title_of(Direction direction) {
  if (direction == Direction::host_to_device) return "Host to Device";
  return direction == Direction::device_to_host ? "Device to Host" : "Device to Device";
}

std::string csv_name(const Route& route) {
  if (route.direction == Direction::device_to_device) return "bandwidthTest-D2D";
  std::string name = "bandwidthTest-";
  name += route.direction == Direction::host_to_device ? "H2D" : "D2H";
  name += route.memory == Memory::pageable ? "-Paged" : "-Pinned";
  return route.memory == Memory::write_combined ? name + "-WriteCombined" : name;
}

std::string rate_text(const Copied& copied) {
  return copied.timing ? fixed(copied.gigabytes_per_second(), 1) : "n/a";
}

void print_block(const Route& route, const std::vector<Copied>& results) {
  std::printf(" %s Bandwidth, 1 Device(s)\n", title_of(route.direction));
  std::printf(" %s Memory Transfers\n", route.memory == Memory::pageable ? "PAGEABLE" : "PINNED");
  if (route.memory == Memory::write_combined)
    std::puts(" Write-Combined Memory Writes are Enabled");
  std::puts("   Transfer Size (Bytes)\tBandwidth(GB/s)");
  for (const Copied& copied : results) {
    std::printf("   %zu\t\t\t%s\n", copied.bytes, rate_text(copied).c_str());
  }
  std::puts("");
}

}  // namespace

std::string csv_line(const Route& route, const Copied& copied) {
  const std::string seconds = copied.timing ? fixed(copied.timing->median / 1e3, 5) : "n/a";
  return csv_name(route) + ", Bandwidth = " + rate_text(copied) + " GB/s, Time = " + seconds +
         " s, Size = " + std::to_string(copied.bytes) + " bytes, NumDevsUsed = 1";
}

void BandwidthTest::add_options(CommandLine& command_line) {
  command_line.add_choice("--memory", memory, {"pinned", "pageable"},
                          "Measure copies alone, as bandwidthTest did, from this memory");
  command_line.add_choice("--mode", mode, {"quick", "range", "shmoo"},
                          "One size, your own range of sizes, or 1 kB to 68 MB");
  command_line.add_count("--start", start, "The range's first size, in bytes", 1);
  command_line.add_count("--end", end, "The range's last size, in bytes", 1);
  command_line.add_count("--increment", increment, "The range's step; at most 1000 sizes", 1);
  command_line.add_flag("--htod", host_to_device, "Measure host to device (default: all three)");
  command_line.add_flag("--dtoh", device_to_host, "Measure device to host");
  command_line.add_flag("--dtod", device_to_device, "Measure device to device");
  command_line.add_flag("--wc", write_combined, "Upload from write-combined pinned memory");
  command_line.add_flag("--cputiming", cpu_timing, "Time every copy with the CPU's clock");
  command_line.add_flag("--csv", csv, "Print one line for each copy");
}

bool BandwidthTest::requested() const {
  return !memory.empty() || !mode.empty() || start > 0 || end > 0 || increment > 0 ||
         host_to_device || device_to_host || device_to_device || write_combined || cpu_timing ||
         csv;
}

std::vector<std::size_t> BandwidthTest::sizes() const {
  const bool has_range = start > 0 || end > 0 || increment > 0;
  if (mode == "range" || (mode.empty() && has_range)) return range_sizes(start, end, increment);
  if (has_range) throw UsageError("--start, --end and --increment belong to --mode=range");
  if (mode == "shmoo") return shmoo_sizes();
  return {on_emulator() && !requested() ? emulated_bytes : quick_bytes};
}

void BandwidthTest::run(Report& report) const {
  if (write_combined && memory == "pageable") throw UsageError("--wc needs --memory=pinned");
  const std::vector<std::size_t> all_sizes = sizes();
  // A byte costs the emulator far less than a kernel's load or store.
  const auto demand_of = [&](std::size_t largest) {
    const auto bytes = static_cast<double>(largest);
    return Demand{2 * bytes, 3 * bytes, bytes * static_cast<double>(all_sizes.size()) / 10};
  };
  require_fits(all_sizes.back(), demand_of, "--end");

  const bool all = !host_to_device && !device_to_host && !device_to_device;
  const Memory kind = memory == "pageable" ? Memory::pageable : Memory::pinned;
  const Memory source = write_combined ? Memory::write_combined : kind;
  std::vector<Route> routes;
  if (all || host_to_device) routes.push_back({Direction::host_to_device, source, cpu_timing});
  if (all || device_to_host) routes.push_back({Direction::device_to_host, kind, cpu_timing});
  if (all || device_to_device) routes.push_back({Direction::device_to_device, kind, cpu_timing});

  if (!csv) {
    const char* name = mode == "shmoo" ? "Shmoo" : start > 0 ? "Range" : "Quick";
    std::printf(" Device %d: %s\n %s Mode\n\n", report.options().device, device_name().c_str(),
                name);
  }
  Random random(report.options().seed);
  for (const Route& route : routes) {
    const std::vector<Copied> results =
        measure_copies(route, all_sizes, random, report.options().repeat);
    if (!csv) print_block(route, results);
    for (const Copied& copied : results) {
      if (csv) std::puts(csv_line(route, copied).c_str());
      const std::string what = csv_name(route) + ", " + std::to_string(copied.bytes) + " bytes";
      report.check(what, copied.verdict);
      if (copied.timing) report.add_figure(what + ", GB/s", copied.gigabytes_per_second());
    }
  }
  if (on_emulator()) {
    std::printf("The emulator checks every byte, but has no bus to time.%s\n\n",
                mode == "shmoo" ? " Its shmoo stops at 1 MB." : "");
  }
}

}  // namespace transfers
