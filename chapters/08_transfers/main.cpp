// Measures copies between the host and the device, then hides them behind the kernel.
#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

#include "bandwidth_test.h"
#include "ladder.h"
#include "workbook/chapter.h"

namespace {

using namespace transfers;
using namespace workbook;

struct Settings {
  std::size_t rounds = 0;  // 0 if not given
  std::size_t chunks = 16;
};

// The job's data, before and after.
struct Problem {
  Problem(std::size_t count, const Settings& settings, std::uint64_t seed)
      : rounds(static_cast<int>(settings.rounds)),
        chunk_size((count + settings.chunks - 1) / settings.chunks) {
    const std::vector<int> values = Random(seed).ints(count, 0, 0x7FFFFFFE);
    input.assign(values.begin(), values.end());
    expected = advance_on_cpu(input, rounds);
  }

  int rounds;
  std::size_t chunk_size;
  std::vector<State> input, expected;
};

void measure(const Pipeline& pipeline, const Problem& problem, Resources& resources, Table& table) {
  const std::size_t count = problem.input.size();
  const HostArray<State> input(count, pipeline.memory);
  const HostArray<State> output(count, pipeline.memory);
  const Job job{input.data(), output.data(), count, problem.rounds, problem.chunk_size};
  std::copy(problem.input.begin(), problem.input.end(), input.data());
  const auto prepare = [&] {
    CUDA_CHECK(cudaDeviceSynchronize());  // some systems lock unified memory while the GPU is busy
    if (pipeline.memory == Memory::managed) {  // every run must find its input on the host
      std::copy(problem.input.begin(), problem.input.end(), input.data());
    }
    std::fill_n(output.data(), count, ~State{0});
    resources.states.poison();
  };
  const auto verify = [&] {
    Differences differences;
    differences.scan(output.data(), problem.expected.data(), 0, count, {});
    return differences.verdict(count);
  };
  table.measure(pipeline.rung, {prepare, [&] { pipeline.rung.launch(job, resources); }, verify});
}

// The kernel's counts are the same on every rung, so the table counts copies instead.
void show_copies(Table& table) {
  const auto add = [&](const std::string& heading, std::uint64_t Counts::*count) {
    table.add_column(heading, [count](const Row& row) {
      return with_commas(row.counts.value_or(Counts{}).*count);
    });
  };
  table.hide_counts();
  add("launches", &Counts::launches);
  add("copies", &Counts::copies);
  add("copies that\ncan overlap", &Counts::overlappable_copies);
  add("bytes\ncopied", &Counts::copied_bytes);
}

std::vector<Row> compare_pipelines(const std::string& title, const std::vector<Pipeline>& pipelines,
                                   const std::string& yardstick, const Problem& problem,
                                   Report& report) {
  const std::size_t count = problem.input.size();
  Table table(report, {title + ", " + with_commas(count) + " elements, " +
                           with_commas(problem.rounds) + " rounds",
                       count, "uint32", Unit::bytes, 2.0 * sizeof(State) * double(count)});
  Resources resources(count);
  for (const Pipeline& pipeline : pipelines) {
    if (report.options().wants(pipeline.rung.name)) measure(pipeline, problem, resources, table);
  }
  if (why_no_counts().empty()) show_copies(table);
  table.use_as_yardstick(yardstick);
  table.print();
  return table.rows();
}

// Times the serial pipeline's three steps apart, to show what overlap can gain at best.
void explain_overlap(const Problem& problem, const std::vector<Row>& rows, Report& report) {
  const std::size_t count = problem.input.size();
  const HostArray<State> host(count, Memory::pinned);
  std::copy(problem.input.begin(), problem.input.end(), host.data());
  DeviceBuffer<State> states(count);
  const auto time = [&](const std::function<void()>& step) {
    return time_on_gpu([] {}, step, report.options().repeat).median;
  };
  const auto time_copy = [&](State* to, const State* from) {
    return time([&] { CUDA_CHECK(cudaMemcpyAsync(to, from, states.bytes(), cudaMemcpyDefault)); });
  };
  const auto time_kernel = [&](int rounds) {
    return time([&] { advance(states.data(), states.data(), count, rounds); });
  };
  const double upload = time_copy(states.data(), host.data());
  const double download = time_copy(host.data(), states.data());
  const double kernel = time_kernel(problem.rounds);
  const double light_kernel = time_kernel(1);

  std::printf("Each step alone: upload %s ms, kernel %s ms, download %s ms.\n",
              three_digits(upload).c_str(), three_digits(kernel).c_str(),
              three_digits(download).c_str());
  std::printf("With one round the kernel takes %s ms, and the copies %.0f times as long.\n",
              three_digits(light_kernel).c_str(), (upload + download) / light_kernel);
  const auto rate_of = [&](const std::string& name) {
    const auto has_name = [&](const Row& row) { return row.kernel == name; };
    return std::find_if(rows.begin(), rows.end(), has_name)->rate;
  };
  if (rate_of("pinned") == 0) return;  // it was wrong, and has no time
  const double gain = std::max(rate_of("streams"), rate_of("events")) / rate_of("pinned");
  std::printf("Overlap is %.2f times as fast as the pinned serial run; the limit is %.2f.\n\n",
              gain, (upload + kernel + download) / std::max({upload, kernel, download}));
  report.add_figure("speed-up from overlapping copies and kernels", gain);
}

// Every route at sizes from 1 kB up.
void sweep_sizes(Report& report) {
  const std::pair<const char*, Route> routes[] = {
      {"upload\npageable", {Direction::host_to_device, Memory::pageable}},
      {"upload\npinned", {Direction::host_to_device, Memory::pinned}},
      {"download\npageable", {Direction::device_to_host, Memory::pageable}},
      {"download\npinned", {Direction::device_to_host, Memory::pinned}},
      {"within\ndevice", {Direction::device_to_device, Memory::pinned}}};
  std::vector<std::size_t> sizes = {1'000, 10'000, 100'000};
  if (!on_emulator()) sizes.insert(sizes.end(), {1'000'000, 10'000'000, 32'000'000});
  std::vector<std::vector<std::string>> lines = {{"bytes"}};
  for (const std::size_t bytes : sizes) lines.push_back({with_commas(bytes)});

  Random random(report.options().seed);
  for (const auto& [heading, route] : routes) {
    std::string name = heading;
    std::replace(name.begin(), name.end(), '\n', ' ');
    lines[0].emplace_back(heading);
    const std::vector<Copied> results =
        measure_copies(route, sizes, random, report.options().repeat);
    for (std::size_t index = 0; index < results.size(); ++index) {
      const Copied& copied = results[index];
      const std::string what = name + ", " + with_commas(copied.bytes) + " bytes";
      report.check(what, copied.verdict);
      std::string cell = copied.verdict.passed() ? "ok" : "WRONG";
      if (copied.timing) cell = three_digits(copied.gigabytes_per_second());
      lines[index + 1].push_back(cell);
    }
    const Copied& last = results.back();
    if (last.timing) report.add_figure(name + ", 32 MB, GB/s", last.gigabytes_per_second());
  }
  std::printf("One copy, %s\n%s\n", on_emulator() ? "checked byte by byte" : "in GB/s",
              table_text(lines).c_str());
}

void experiment(const Options& options, Report& report, Settings settings) {
  // On an H100, 1500 rounds take about as long as one copy.
  if (settings.rounds == 0) settings.rounds = on_emulator() && !options.estimate ? 4 : 1500;
  const std::size_t count = options.size_or({1 << 14, 1 << 23, 1 << 24});
  require_fits(count, [&](std::size_t size) {
    const auto elements = static_cast<double>(size);
    return Demand{4 * elements, 20 * elements, 6 * elements * (2 + double(settings.rounds))};
  });

  const bool everything = !options.brief && options.kernel.empty();
  const Problem problem(count, settings, options.seed);
  const std::vector<Row> rows =
      compare_pipelines("Upload, compute, download", ladder(), "pinned", problem, report);
  if (everything && !on_emulator()) explain_overlap(problem, rows, report);
  if (options.brief && options.kernel.empty()) return;

  // Kept small: unified memory that outgrows the card can bring the whole machine to a crawl.
  const Problem small(std::min<std::size_t>(count, 1 << 22), settings, options.seed);
  compare_pipelines("The same in managed memory", managed_ladder(), "", small, report);
  if (everything) sweep_sizes(report);
  if (everything && !options.bench) BandwidthTest{}.run(report);
}

}  // namespace

int main(int argc, char** argv) {
  CommandLine command_line("08_transfers",
                           "Measures copies to and from the GPU, and overlaps them with a kernel.");
  for (const Pipeline& pipeline : ladder()) command_line.add_kernel(pipeline.rung);
  for (const Pipeline& pipeline : managed_ladder()) command_line.add_kernel(pipeline.rung);
  command_line.add_size("Elements of 4 bytes in the job");
  Settings settings;
  command_line.add_count("--rounds", settings.rounds, "The kernel's work for each element", 1,
                         100'000);
  command_line.add_count("--chunks", settings.chunks, "Pieces to cut the job into (default 16)", 1,
                         4096);
  BandwidthTest bandwidth_test;
  bandwidth_test.add_options(command_line);

  return command_line.run(argc, argv, [&](const Options& options, Report& report) {
    if (!bandwidth_test.requested()) return experiment(options, report, settings);
    for (const std::string name : {"--kernel", "--size", "--rounds", "--chunks"}) {
      if (command_line.given(name)) {
        throw UsageError(name + " cannot be combined with bandwidthTest's options");
      }
    }
    bandwidth_test.run(report);
  });
}
