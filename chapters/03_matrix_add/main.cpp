// The experiment: do the whole job once in each layout, then measure each kernel alone.
#include <cmath>
#include <cstdio>

#include "costs.h"
#include "workbook/chapter.h"

using namespace matrix_add;
using namespace workbook;

namespace {

const RungInfo row_pointers{"row_pointers", "int**: a table of pointers to rows"};
const RungInfo flat{"flat", "one array, indexed by row * columns + column"};
const RungInfo pitched{"pitched", "rows padded by cudaMallocPitch"};
const RungInfo wide{"wide", "pitched rows, with 16-byte loads and stores"};

constexpr std::size_t most_separate_rows = 1 << 16;     // each costs three allocations and copies
constexpr std::size_t most_columns = (1 << 29) - 1024;  // a pitch must stay under 2^31 bytes

Demand demand_of(Shape shape) {
  const auto rows = static_cast<double>(shape.rows);
  const auto columns = static_cast<double>(shape.columns);
  const double pitch = std::ceil(columns * sizeof(int) / 512) * 512;
  // Threads with nothing to do cost the emulator time too, and a narrow matrix has many.
  return {3 * rows * pitch, 4 * rows * columns * sizeof(int),
          30 * rows * columns + 400 * rows + 50 * columns};
}

// Waits for the device, returns the time on `timer`, and starts it again.
double lap(CpuTimer& timer) {
  CUDA_CHECK(cudaDeviceSynchronize());
  const double milliseconds = timer.milliseconds();
  timer = CpuTimer();
  return milliseconds;
}

class Experiment {
 public:
  Experiment(Shape shape, Report& report)
      : shape_(shape),
        report_(report),
        expected_(shape.elements()),
        result_(shape.elements()),
        table_(report, workload(shape)) {
    Random random(report.options().seed);
    a_ = random.ints(shape.elements(), -1'000'000, 1'000'000);
    b_ = random.ints(shape.elements(), -1'000'000, 1'000'000);
    const CpuTimer timer;
    add_on_cpu(a_.data(), b_.data(), expected_.data(), shape);
    cpu_milliseconds_ = timer.milliseconds();
  }

  // Matrix is one of the classes in layouts.h, and `add` is a rung that takes that layout.
  template <typename Matrix, typename Add>
  void run(const RungInfo& rung, Add add) {
    if (!report_.options().wants(rung.name)) return;
    const Progress progress("Running " + rung.name);
    Costs costs;
    costs.kernel = rung.name;

    CpuTimer timer;
    Matrix a(shape_, costs.bill);
    Matrix b(shape_, costs.bill);
    Matrix c(shape_, costs.bill);
    costs.allocation = lap(timer);
    a.upload(a_.data());
    b.upload(b_.data());
    costs.upload = lap(timer);
    costs.geometry = add(a.data(), b.data(), c.data(), shape_);
    costs.launch = lap(timer);
    c.download(result_.data());
    costs.download = lap(timer);
    jobs_.push_back(costs);

    // The same kernel again, now warm, with its data already on the device.
    const auto verify = [&] {
      c.download(result_.data());
      // == is much quicker on gigabytes; compare() says where they differ.
      return result_ == expected_ ? Verdict{} : compare(result_, expected_);
    };
    table_.measure(
        rung, {[&] { c.poison(); }, [&] { add(a.data(), b.data(), c.data(), shape_); }, verify});
  }

  void skip(RungInfo rung, const char* reason) {
    rung.needs.why_not = reason;
    table_.measure(rung, {});
  }

  // A copy does nothing but move bytes, so its rate is about the most that the memory can give.
  void run_copy() {
    const DeviceBuffer<int> from(a_);
    DeviceBuffer<int> to(from.size());
    const auto copy = [&] {
      CUDA_CHECK(cudaMemcpyAsync(to.data(), from.data(), to.bytes(), cudaMemcpyDeviceToDevice));
    };
    table_.measure_yardstick({"copy"},
                             {[&] { to.poison(); }, copy, [&] { return compare(to, a_); }},
                             2 * static_cast<double>(to.bytes()));
  }

  void print() {
    if (!report_.options().brief && !jobs_.empty()) {
      std::puts(launches_text(jobs_, shape_).c_str());
      std::puts(copies_text(jobs_).c_str());
      if (!on_emulator()) {
        std::puts(times_text(jobs_, report_.startup_milliseconds(), cpu_milliseconds_).c_str());
      }
    }
    table_.print();
  }

 private:
  static Workload workload(Shape shape) {
    const std::string title = "Matrix add, " + std::to_string(shape.rows) + " x " +
                              std::to_string(shape.columns) + " ints";
    const std::size_t size = shape.rows == shape.columns ? shape.rows : shape.elements();
    return {title, size, "int32", Unit::bytes,
            3 * sizeof(int) * static_cast<double>(shape.elements())};
  }

  Shape shape_;
  Report& report_;
  std::vector<int> a_, b_, expected_, result_;
  double cpu_milliseconds_ = 0;
  Table table_;
  std::vector<Costs> jobs_;
};

void run_chapter(const Options& options, Report& report) {
  const DefaultSize defaults{128, 1024, 16384};  // for the emulator, a GPU, and --bench
  const Shape shape{options.size_or(defaults, 0), options.size_or(defaults, 1)};
  require_fits(demand_of(shape), [](std::size_t edge) { return demand_of({edge, edge}); });
  if (shape.columns > most_columns) {
    throw UsageError("--size: a pitched row holds at most " + with_commas(most_columns) + " ints.");
  }

  Experiment experiment(shape, report);
  if (shape.rows <= most_separate_rows) {
    experiment.run<RowPointerMatrix>(row_pointers, add_row_pointers);
  } else {
    experiment.skip(row_pointers, "over 65,536 rows would take too many allocations");
  }
  experiment.run<FlatMatrix>(flat, add_flat);
  experiment.run<PitchedMatrix>(pitched, add_pitched);
  experiment.run<PitchedMatrix>(wide, add_wide);
  experiment.run_copy();
  experiment.print();
}

}  // namespace

int main(int argc, char** argv) {
  CommandLine command_line("03_matrix_add", "Adds two matrices, and shows where the time goes.");
  command_line.add_kernels(std::vector<RungInfo>{row_pointers, flat, pitched, wide});
  command_line.add_size("The matrices' edge, or ROWSxCOLUMNS", 2);
  return command_line.run(argc, argv, run_chapter);
}
