// Climbs the three ladders.
#include <cstdio>
#include <string>
#include <vector>

#include "ladder.h"
#include "workbook/chapter.h"

namespace {

using namespace libraries;
using namespace workbook;

// Replaces the usual counts by those that tell this chapter's rungs apart.
void print_with_launches(Table& table) {
  if (why_no_counts().empty()) {
    const auto add = [&](const std::string& heading, std::uint64_t Counts::*count) {
      table.add_column(heading, [count](const Row& row) {
        return with_commas(row.counts.value_or(Counts{}).*count);
      });
    };
    table.hide_counts();
    add("launches", &Counts::launches);
    add("copies", &Counts::copies);
    add("bytes loaded", &Counts::global_load_bytes);
  }
  table.print();
}

template <typename Function>
bool wants_any(const Options& options, const Ladder<Function>& rungs) {
  for (const auto& rung : rungs) {
    if (options.wants(rung.name)) return true;
  }
  return false;
}

void climb_energies(const std::string& job, std::size_t count, Random& random, Report& report) {
  const std::vector<float> values = random.floats(count);
  const std::vector<double> expected{cpu_energy(values)};
  const DeviceBuffer<float> device_values(values);
  DeviceBuffer<float> energy(1);
  // The longest chain of additions is that of our atomics: at most one for each warp of a full GPU.
  const Tolerance tolerance = rounding_tolerance<float>(1e4, expected.front());

  Table table(report, {"Energy, " + with_commas(count) + " floats", count, "fp32", Unit::bytes,
                       static_cast<double>(device_values.bytes()), 2.0 / sizeof(float), job});
  for (const auto& rung : energy_ladder()) {
    table.measure(rung, {[&] { energy.poison(); },
                         [&] { rung.launch(device_values.data(), count, energy.data()); },
                         [&] { return compare(energy, expected, tolerance); }});
  }
  table.use_as_yardstick("groups");
  print_with_launches(table);
}

void climb_darts(std::size_t pairs, std::uint64_t seed, Report& report) {
  const std::vector<std::uint64_t> expected{cpu_darts(seed, pairs)};
  std::vector<std::uint64_t> hits(1);
  // The rate is that of the random bytes that are used up.
  Table table(report, {"Darts, " + with_commas(2 * pairs), 2 * pairs, "uint32", Unit::bytes,
                       16 * static_cast<double>(pairs)});
  for (const auto& rung : darts_ladder()) {
    table.measure(
        rung, {[&] { hits.front() = UINT64_MAX; }, [&] { hits.front() = rung.launch(seed, pairs); },
               [&] { return compare(hits, expected); }});
  }
  table.use_as_yardstick("stored");
  print_with_launches(table);
  std::printf("  %s hits, so pi is about %.5f\n\n", with_commas(expected.front()).c_str(),
              2 * static_cast<double>(expected.front()) / static_cast<double>(pairs));
}

void climb_heat(std::size_t count, Random& random, Report& report) {
  const int steps = on_emulator() && !report.options().estimate ? 20 : 1000;
  const std::vector<float> start = random.floats(count, 0, 100);
  // Doubling a float and dividing it by 4 are exact, so every rung must give the CPU's very bits.
  const std::vector<float> expected = cpu_heat(start, steps);
  DeviceBuffer<float> cells(count);
  DeviceBuffer<float> spare(count);

  Table table(report,
              {"Heat, " + with_commas(steps) + " steps of " + with_commas(count) + " cells", count,
               "fp32", Unit::bytes, 2.0 * steps * static_cast<double>(cells.bytes())});
  for (const auto& rung : heat_ladder()) {
    const std::function<void()> all_steps = rung.launch({cells.data(), spare.data(), count, steps});
    table.measure(
        rung, {[&] { cells.upload(start); }, all_steps, [&] { return compare(cells, expected); }});
  }
  table.use_as_yardstick("launches");
  print_with_launches(table);
}

}  // namespace

int main(int argc, char** argv) {
  CommandLine command_line("15_libraries",
                           "When not to write a kernel: libraries, graphs and groups.");
  command_line.add_kernels(energy_ladder());
  command_line.add_kernels(darts_ladder());
  command_line.add_kernels(heat_ladder());
  command_line.add_size("Number of values, and of darts");
  std::size_t cells = 4096;
  command_line.add_count("--cells", cells, "Cells in the ring; 4096 unless given", 1, 1 << 20);

  return command_line.run(argc, argv, [&](const Options& options, Report& report) {
    const std::size_t count = options.size_or({1 << 14, 1 << 24, 1 << 28});
    require_fits(count, [](std::size_t size) {
      const auto elements = static_cast<double>(size);
      return Demand{8 * elements, 4 * elements, 100 * elements};
    });
    Random random(options.seed);
    if (wants_any(options, energy_ladder())) climb_energies("energy", count, random, report);
    if (options.brief && options.kernel.empty()) return;
    // With so little to do, a time is all overhead.
    if (options.kernel.empty() && (!on_emulator() || options.estimate))
      climb_energies("energy-small", 4096, random, report);
    if (wants_any(options, darts_ladder())) climb_darts((count + 1) / 2, options.seed, report);
    if (wants_any(options, heat_ladder())) climb_heat(cells, random, report);
  });
}
