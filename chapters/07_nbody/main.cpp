// Gravity between N bodies: sets four force kernels side by side, then runs a simulation.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <set>

#include "experiment.h"
#include "files/csv.h"
#include "ladder.h"
#include "scenes.h"
#include "workbook/chapter.h"
#include "workbook/files.h"

namespace {

using namespace nbody;
using namespace workbook;

constexpr DefaultSize default_bodies = {512, 16'384, 256'000};  // emulator, GPU, bench
constexpr std::size_t default_cpu_bodies = 4096;

// What the options, taken together, ask for.
struct Plan {
  bool ladder;
  bool simulation;
};

Plan plan_for(const CommandLine& command_line, const Options& options, const Settings& settings) {
  bool asked_to_simulate = false;
  for (const std::string option : {"--steps", "--integrator", "--input", "--output", "--animation",
                                   "--benchmark", "--compare", "--cpu"}) {
    if (!command_line.given(option)) continue;
    if (options.bench) throw UsageError("--bench measures the kernels, and takes no " + option);
    asked_to_simulate = true;
  }
  if (settings.cpu && (settings.compare || !options.kernel.empty())) {
    throw UsageError("--cpu runs no kernel, so it cannot go with --kernel or --compare");
  }
  if (!settings.input.empty() && (command_line.given("--scene") || !options.size.empty())) {
    throw UsageError("--input gives the bodies, so it cannot go with --scene or --size");
  }
  const bool drawing = !options.picture.empty();
  return {!asked_to_simulate || drawing,
          asked_to_simulate || !(options.brief || options.bench || drawing)};
}

void require_sensible(const Options& options, const Settings& settings) {
  if (settings.softening < 0 || settings.softening > largest_input<float>) {
    throw UsageError("--softening must be from 0 to 1e12");
  }
  if (settings.dt == 0 || std::fabs(settings.dt) > largest_input<float>) {
    throw UsageError("--dt must be from -1e12 to 1e12, and not 0; a negative one runs backwards");
  }
  if (!settings.output.empty()) require_writable(settings.output, ".csv");
  if (!settings.animation.empty()) require_writable(settings.animation, ".html");

  std::set<std::filesystem::path> files;
  for (const std::string& path : {settings.output, settings.animation, options.json}) {
    if (path.empty()) continue;
    const auto file = std::filesystem::absolute(std::filesystem::u8path(path)).lexically_normal();
    if (!files.insert(file).second) {
      throw UsageError("--output, --animation and --json need a file each");
    }
  }
}

// Memory grows only as fast as the count: ten numbers and a potential for each body. Work grows as
// its square.
Demand demand_of(std::size_t count, std::size_t steps, const Plan& plan, const Settings& settings) {
  const auto bodies = static_cast<double>(count);
  const double host_bytes = 500 * bodies;
  if (settings.cpu) return {0, host_bytes, 0};
  const double passes =
      (plan.ladder ? 4 : 0) + (plan.simulation ? static_cast<double>(steps) + 3 : 0);
  const double accesses_per_pass = 3 * bodies * bodies + 2000;
  return {(settings.fp64 ? 88 : 48) * bodies, host_bytes, passes * accesses_per_pass};
}

// Where the count is not the user's to choose, a refusal suggests fewer steps instead.
void require_possible(std::size_t count, bool count_is_fixed, const Plan& plan,
                      const Settings& settings) {
  const auto by_count = [&](std::size_t n) { return demand_of(n, settings.steps, plan, settings); };
  const auto by_steps = [&](std::size_t n) { return demand_of(count, n, plan, settings); };
  try {
    if (count_is_fixed) {
      require_fits(settings.steps, by_steps, "--steps");
    } else {
      require_fits(count, by_count);
    }
  } catch (const UsageError& error) {
    if (!on_emulator() || settings.cpu) throw;
    throw UsageError(error.what() + std::string(" --cpu simulates far faster, with no kernels."));
  }
  if (count > max_bodies) {
    throw UsageError("--size: this chapter takes " + with_commas(max_bodies) + " bodies at most");
  }
}

Start start_from_file(const Plan& plan, const Settings& settings) {
  const std::string& path = settings.input;
  Start start{std::filesystem::u8path(path).filename().u8string(), false,
              read_csv(path, settings.fp64 ? largest_input<double> : largest_input<float>)};
  require_possible(start.system.count(), true, plan, settings);
  return start;
}

Start start_from_scene(std::size_t count, const Plan& plan, const Options& options,
                       const Settings& settings) {
  const Scene& scene = *std::find_if(scenes().begin(), scenes().end(), [&](const Scene& each) {
    return each.name == settings.scene;
  });
  if (scene.fixed_count != 0) {
    if (!options.size.empty() && static_cast<std::size_t>(scene.fixed_count) != count) {
      throw UsageError("--scene " + settings.scene + " always has " +
                       std::to_string(scene.fixed_count) + " bodies; leave out --size");
    }
    count = scene.fixed_count;
  }
  require_possible(count, scene.fixed_count != 0, plan, settings);
  Random random(options.seed);
  return {scene.title, scene.two_groups,
          scene.make(static_cast<int>(count), settings.softening, random)};
}

template <class Real>
void run(const Start& start, const Plan& plan, const Settings& settings, Report& report) {
  if (plan.ladder) measure_ladder<Real>(start, settings, report);
  if (plan.simulation && report.passed()) simulate<Real>(start, settings, report);
}

void experiment(const Plan& plan, const Options& options, const Settings& settings,
                Report& report) {
  require_sensible(options, settings);
  const bool cpu_default = settings.cpu && options.size.empty();
  const std::size_t count = cpu_default ? default_cpu_bodies : options.size_or(default_bodies);
  const Start start = settings.input.empty() ? start_from_scene(count, plan, options, settings)
                                             : start_from_file(plan, settings);
  if (settings.fp64) {
    run<double>(start, plan, settings, report);
  } else {
    run<float>(start, plan, settings, report);
  }

  if (options.bench && options.size.empty() && !settings.fp64) {
    const Start smaller = start_from_scene(default_bodies.gpu, plan, options, settings);
    measure_ladder<float>(smaller, settings, report);
    measure_ladder<double>(start, settings, report);
  }
  std::puts("Interactions count as N^2 a step, also where each pair is computed once.");
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> scene_names;
  for (const Scene& scene : scenes()) scene_names.emplace_back(scene.name);

  Settings settings;
  CommandLine command_line("07_nbody", "Gravity between every two of N bodies, with G = 1.");
  command_line.add_kernels(ladder<float>());
  command_line.add_size("Number of bodies", 1, "--size,--numbodies");
  command_line.add_choice("--scene", settings.scene, scene_names,
                          "The bodies to start from (default plummer)");
  command_line.add_text("--input", settings.input,
                        "Start from this CSV file, with the columns mass,x,y,z,vx,vy,vz");
  command_line.add_text("--output", settings.output, "Write the last state to this CSV file");
  command_line.add_text("--animation", settings.animation,
                        "Write an HTML page that plays the simulation");
  command_line.add_choice("--integrator", settings.integrator, {"leapfrog", "euler"},
                          "How to take a step (default leapfrog; euler is semi-implicit)");
  command_line.add_count("--steps,--i", settings.steps, "Number of steps (default 10)", 0,
                         1'000'000'000);
  command_line.add_number("--dt", settings.dt, "Length of a step (default 0.016)");
  command_line.add_number("--softening", settings.softening,
                          "Distance within which gravity is blunted (default 0.1; may be 0)");
  command_line.add_count("--block-size,--blockSize", settings.block_size,
                         "Threads in a block (default 256; pairs_once always takes 32)", 1, 1024);
  command_line.add_flag("--fp64", settings.fp64, "Use doubles");
  command_line.add_flag("--cpu", settings.cpu, "Simulate on the CPU; needs no GPU");
  command_line.add_flag("--benchmark", settings.benchmark,
                        "Run and time the simulation alone, as NVIDIA's sample does");
  command_line.add_flag("--compare,--qatest", settings.compare,
                        "Check every force against the CPU's, not just a sample");
  command_line.needs_no_gpu_if(settings.cpu);

  return command_line.run(argc, argv, [&](const Options& options, Report& report) {
    experiment(plan_for(command_line, options, settings), options, settings, report);
  });
}
