// The experiments. Within each table, every kernel does the same useful work.
#include <algorithm>
#include <climits>

#include "ladder.h"
#include "workbook/chapter.h"

using namespace coalescing;
using namespace workbook;

namespace {

// The experiments on plain arrays take an eighth as many elements as the matrix has, since their
// inputs are up to 32 times their outputs.
std::size_t array_length(Shape shape) { return std::max<std::size_t>(shape.elements() / 8, 1); }

template <typename Rungs>
bool wants_any(const Options& options, const Rungs& rungs) {
  return std::any_of(rungs.begin(), rungs.end(),
                     [&](const RungInfo& rung) { return options.wants(rung.name); });
}

// A rate counts only the floats that the kernel wants, not what else the memory had to move.
Workload array_workload(const std::string& title, std::size_t count, int floats_each) {
  const double bytes = static_cast<double>(count) * floats_each * sizeof(float);
  return {title, count, "fp32", Unit::bytes, bytes};
}

Workload matrix_workload(const std::string& job, Shape shape) {
  Workload workload = array_workload(
      job + ", " + std::to_string(shape.rows) + " x " + std::to_string(shape.columns) + " floats",
      shape.elements(), 2);
  if (shape.rows == shape.columns) workload.size = shape.rows;
  return workload;
}

void run_sweep(const std::string& title, const std::vector<Pattern>& patterns, std::size_t count,
               Report& report) {
  if (!wants_any(report.options(), patterns)) return;
  const Pattern& farthest = patterns.back();
  const std::vector<float> input =
      Random(report.options().seed).floats(farthest.offset + count * farthest.stride);
  const DeviceBuffer<float> device_input(input);
  DeviceBuffer<float> output(count);

  Table table(report, array_workload(title + ", " + with_commas(count) + " floats", count, 2));
  for (const Pattern& pattern : patterns) {
    const std::vector<float> expected = gather_on_cpu(input, count, pattern.offset, pattern.stride);
    const auto launch = [&] {
      gather(device_input.data(), output.data(), count, pattern.offset, pattern.stride);
    };
    table.measure(pattern,
                  {[&] { output.poison(); }, launch, [&] { return compare(output, expected); }});
  }
  table.use_as_yardstick(patterns.front().name);
  table.print();
}

void run_layouts(std::size_t count, Report& report) {
  const std::vector<RungInfo> rungs = layouts();
  if (!wants_any(report.options(), rungs)) return;
  const std::vector<float> fields = Random(report.options().seed).floats(particle_fields * count);
  const std::vector<Particle> particles = as_structs(fields);
  const std::vector<float> expected = momentum_on_cpu(particles);
  const DeviceBuffer<Particle> structs(particles);
  const DeviceBuffer<float> device_fields(fields);
  const ParticleArrays arrays = as_arrays(device_fields.data(), count);
  DeviceBuffer<float> momentum(count);

  Table table(report, array_workload("Layout, " + with_commas(count) + " particles", count, 3));
  const auto measure = [&](const RungInfo& rung, const std::function<void()>& launch) {
    table.measure(
        rung, {[&] { momentum.poison(); }, launch, [&] { return compare(momentum, expected); }});
  };
  measure(rungs[0], [&] { momentum_from_structs(structs.data(), momentum.data(), count); });
  measure(rungs[1], [&] { momentum_from_arrays(arrays, momentum.data(), count); });
  table.use_as_yardstick(rungs[1].name);
  table.print();
}

// An input matrix on both sides, and room for an output.
struct Matrices {
  Matrices(Shape shape, std::uint64_t seed)
      : shape(shape),
        input(Random(seed).floats(shape.elements())),
        device_input(input),
        output(shape.elements()) {}

  Trial trial(MatrixJob* job, const std::vector<float>& expected) {
    return {[this] { output.poison(); },
            [this, job] { job(device_input.data(), output.data(), shape); },
            [this, &expected] { return compare(output, expected); }};
  }

  Shape shape;
  std::vector<float> input;
  DeviceBuffer<float> device_input;
  DeviceBuffer<float> output;
};

void run_orders(Shape shape, Report& report) {
  if (!wants_any(report.options(), orders())) return;
  Matrices matrices(shape, report.options().seed);
  const std::vector<float> expected = double_on_cpu(matrices.input);
  Table table(report, matrix_workload("Order", shape));
  for (const auto& rung : orders()) table.measure(rung, matrices.trial(rung.launch, expected));
  table.use_as_yardstick("row_order");
  table.print();
}

// A transpose moves the same bytes as a copy, so it cannot hope to be faster than one.
void plain_copy(const float* input, float* output, Shape shape) {
  CUDA_CHECK(
      cudaMemcpyAsync(output, input, shape.elements() * sizeof(float), cudaMemcpyDeviceToDevice));
}

void run_transposes(Shape shape, Report& report) {
  if (!wants_any(report.options(), transposes())) return;
  Matrices matrices(shape, report.options().seed);
  const std::vector<float> expected = transpose_on_cpu(matrices.input, shape);
  Table table(report, matrix_workload("Transpose", shape));
  for (const auto& rung : transposes()) table.measure(rung, matrices.trial(rung.launch, expected));

  const Row copy = table.measure_yardstick({"copy"}, matrices.trial(plain_copy, matrices.input));
  Rung<MatrixJob> cublas = cublas_yardstick();
  if (std::max(shape.rows, shape.columns) > INT_MAX) cublas.needs.why_not = "its sizes are ints";
  const Row library = table.measure_yardstick(cublas, matrices.trial(cublas.launch, expected));
  if (!library.timing) {
    table.use_as_yardstick("copy");
  } else if (copy.timing) {
    table.add_column("vs copy", [&](const Row& row) { return fixed(row.rate / copy.rate, 2); });
  }
  table.print();
}

Demand demand_of(Shape shape, const Options& options) {
  const auto rows = static_cast<double>(shape.rows);
  const auto columns = static_cast<double>(shape.columns);
  // The stride sweep's input is four matrices' worth; no other experiment needs over 2.25.
  const double matrices = wants_any(options, strides()) ? 4.25 : 2.25;
  const double bytes = matrices * rows * columns * sizeof(float);
  // Tiles come whole, so a thin matrix costs the emulator more than its elements suggest.
  return {bytes, bytes, (options.kernel.empty() ? 24 : 4) * (rows + 8) * (columns + 8)};
}

void run_chapter(const Options& options, Report& report) {
  const DefaultSize defaults{128, 4096, 8192};  // for the emulator, a GPU, and --bench
  const Shape shape{options.size_or(defaults, 0), options.size_or(defaults, 1)};
  require_fits(demand_of(shape, options), [&](std::size_t edge) {
    return demand_of({edge, edge}, options);
  });

  // The lesson ends with the transpose; the page of benchmarks opens with it.
  if (options.bench) run_transposes(shape, report);
  run_sweep("Offset", offsets(), array_length(shape), report);
  run_sweep("Stride", strides(), array_length(shape), report);
  run_orders(shape, report);
  run_layouts(array_length(shape), report);
  if (!options.bench) run_transposes(shape, report);
}

}  // namespace

int main(int argc, char** argv) {
  CommandLine command_line("05_coalescing", "Shows what the order of memory accesses costs.");
  command_line.add_kernels(offsets());
  command_line.add_kernels(strides());
  command_line.add_kernels(orders());
  command_line.add_kernels(layouts());
  command_line.add_kernels(transposes());
  command_line.add_size("The matrix's edge, or ROWSxCOLUMNS; arrays get an eighth of its elements",
                        2);
  return command_line.run(argc, argv, run_chapter);
}
