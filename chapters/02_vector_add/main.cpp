// The experiment: make inputs, run each kernel, verify, report.
#include <cstdio>

#include "demos.h"
#include "ladder.h"
#include "workbook/chapter.h"

using namespace vector_add;
using namespace workbook;

namespace {

void run_first_program(Report& report) {
  const std::vector<float> sum = first_program();
  std::printf("{1,2,3} + {10,20,30} = {%g,%g,%g}\n\n", sum[0], sum[1], sum[2]);
  report.check("one_block", compare(sum, std::vector<float>{11, 22, 33}));
}

void run_indexing(const Options& options, Report& report) {
  if (!options.brief) std::puts("Who takes which element (B2 is thread 2 of the second block)\n");
  const auto show = [&](dim3 size, dim3 block) {
    std::string map;
    report.check("sign_elements", map_threads(size, block, map));
    if (!options.brief) std::puts(map.c_str());
  };
  show(dim3(10), dim3(4));
  show(dim3(7, 3), dim3(4, 2));
  show(dim3(4, 2, 3), dim3(2, 2, 2));
}

Demand demand_of(std::size_t count) {
  const auto elements = static_cast<double>(count);
  // Three arrays on each side, and three accesses an element in each of three rungs.
  return {3 * sizeof(float) * elements, 3 * sizeof(float) * elements, 9 * elements};
}

void run_ladder(std::size_t count, const Options& options, Report& report) {
  Random random(options.seed);
  const std::vector<float> a = random.floats(count);
  const std::vector<float> b = random.floats(count);
  std::vector<float> expected(count);
  add_on_cpu(a.data(), b.data(), expected.data(), count);

  const DeviceBuffer<float> device_a(a);
  const DeviceBuffer<float> device_b(b);
  DeviceBuffer<float> device_c(count);
  const auto poison = [&] { device_c.poison(); };

  // Each element is two loads and a store: 12 bytes for one addition.
  const auto array_bytes = static_cast<double>(device_c.bytes());
  Table table(report, {"Vector add, " + with_commas(count) + " floats", count, "fp32", Unit::bytes,
                       3 * array_bytes, 1.0 / 12});
  for (Rung<Add> rung : ladder()) {
    if (rung.launch == add_one_block && count > max_block_size) {
      rung.needs.why_not = "a block holds 1024 threads at most; try --size 1000";
    }
    const auto launch = [&] {
      rung.launch(device_a.data(), device_b.data(), device_c.data(), count);
    };
    // One addition rounds alike on the CPU and the GPU, so the results must be equal.
    table.measure(rung, {poison, launch, [&] { return compare(device_c, expected); }});
  }

  // A copy does nothing but move bytes, so its rate is about the most that the memory can give.
  const auto copy = [&] {
    CUDA_CHECK(cudaMemcpyAsync(device_c.data(), device_a.data(), device_c.bytes(),
                               cudaMemcpyDeviceToDevice));
  };
  table.measure_yardstick({"copy"}, {poison, copy, [&] { return compare(device_c, a); }},
                          2 * array_bytes);
  table.print();
}

void run_chapter(const Options& options, Report& report) {
  // The sizes for the emulator, for a GPU, and for --bench.
  DefaultSize defaults{100'000, 1 << 24, 1 << 28};
  if (options.kernel == "one_block") defaults = {1000, 1000, 1000};
  const std::size_t count = options.size_or(defaults);
  require_fits(count, demand_of);

  if (options.kernel.empty() && !options.bench) {
    run_first_program(report);
    run_indexing(options, report);
  }
  run_ladder(count, options, report);
}

void run_error_demos(const Options& /*options*/, Report& report) {
  report.check("the failed allocation", show_failed_allocation());
  report.check("the bad launch", show_bad_launch());
  report.check("the wrong copy direction", show_wrong_copy_direction());
  report.check("the sticky fault", show_sticky_fault());  // last, as nothing works after it
}

}  // namespace

int main(int argc, char** argv) {
  bool demo = false;
  CommandLine command_line("02_vector_add", "Adds two vectors: a first kernel, then faster ones.");
  command_line.add_kernels(ladder());
  command_line.add_size("Number of elements");
  command_line.add_flag("--demo", demo, "Provoke four real CUDA errors and explain each");
  return command_line.run(argc, argv, [&](const Options& options, Report& report) {
    if (demo) {
      run_error_demos(options, report);
    } else {
      run_chapter(options, report);
    }
  });
}
