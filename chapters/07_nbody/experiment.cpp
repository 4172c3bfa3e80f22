#include "experiment.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <tuple>

#include "files/animation.h"
#include "files/csv.h"
#include "force_check.h"
#include "ladder.h"
#include "simulation.h"
#include "workbook/chapter.h"
#include "workbook/files.h"

namespace nbody {
namespace {

using namespace workbook;

template <class Real>
constexpr bool is_float = sizeof(Real) == sizeof(float);

template <class Real>
std::string heading(const Start& start) {
  const int count = start.system.count();
  return start.title + ", " + with_commas(count) + (count == 1 ? " body, " : " bodies, ") +
         (is_float<Real> ? "FP32" : "FP64");
}

std::string scientific(double number) {
  char text[16];
  std::snprintf(text, sizeof text, "%.1e", number);
  return text;
}

// Every position and velocity in one list.
template <class Real>
std::vector<Real> state_of(const System<Real>& system) {
  std::vector<Real> numbers;
  for (int i = 0; i < system.count(); ++i) {
    const Body<Real>& body = system.bodies[i];
    const Vector<Real>& velocity = system.velocities[i];
    numbers.insert(numbers.end(), {body.x, body.y, body.z, velocity.x, velocity.y, velocity.z});
  }
  return numbers;
}

// Whether `moved` is what the CPU makes of the same start and the same accelerations.
template <class Real>
Verdict check_move(const System<Real>& start, const std::vector<Real>& accelerations,
                   Move<Real> move, const System<Real>& moved) {
  System<Real> expected = start;
  reference_move(expected, accelerations, move);
  double largest = 0;
  for (const auto& numbers : {state_of(start), state_of(expected)}) {
    for (const Real number : numbers) largest = std::max<double>(largest, std::fabs(number));
  }
  return compare(state_of(moved), state_of(expected), rounding_tolerance<Real>(3, largest));
}

// A very close pass with little softening can give a force too large for the type.
template <class Real>
Verdict check_finite(const Engine<Real>& engine) {
  const auto finite = [](const std::vector<Real>& numbers) {
    return std::all_of(numbers.begin(), numbers.end(), [](Real x) { return std::isfinite(x); });
  };
  if (finite(engine.accelerations()) && finite(state_of(engine.system()))) return {};
  return {
      "a force or a position has overflowed; use a larger --softening, a smaller --dt, or --fp64"};
}

template <class Real>
Verdict check_forces(const Engine<Real>& engine, const Settings& settings) {
  Verdict finite = check_finite(engine);
  if (!finite.passed() || settings.cpu) return finite;  // the CPU is its own reference
  const Progress progress("Checking the forces on the CPU");
  const System<Real> system = engine.system();
  const int sample = settings.compare ? system.count() : affordable_sample(system.count());
  const ForceCheck<Real> check(system.bodies, static_cast<Real>(settings.softening), sample);
  const std::vector<Real> accelerations = engine.accelerations();
  if (settings.compare) {
    std::printf("All %s forces against the CPU's: relative error %s\n", with_commas(sample).c_str(),
                scientific(check.relative_error(accelerations)).c_str());
  }
  return check.verdict(accelerations);
}

// With no softening the force between two bodies at one point is undefined. Say what is done.
template <class Real>
void mention_coincident_bodies(const System<Real>& system) {
  std::vector<std::tuple<Real, Real, Real, int>> places;
  for (const Body<Real>& body : system.bodies) {
    places.emplace_back(body.x, body.y, body.z, static_cast<int>(places.size()) + 1);
  }
  std::sort(places.begin(), places.end());
  for (std::size_t i = 1; i < places.size(); ++i) {
    const auto [x, y, z, number] = places[i - 1];
    const int next = std::get<int>(places[i]);
    if (places[i] != std::tuple(x, y, z, next)) continue;
    std::printf(
        "Warning: bodies %d and %d coincide, and the softening is 0. Bodies at the same point\n"
        "do not pull on each other.\n",
        number, next);
    return;
  }
}

template <class Real>
std::unique_ptr<Engine<Real>> make_engine(const System<Real>& system, const Settings& settings,
                                          const std::string& kernel) {
  const auto softening = static_cast<Real>(settings.softening);
  if (settings.cpu) return cpu_engine(system, softening);
  const auto rungs = ladder<Real>();
  const auto rung = std::find_if(rungs.begin(), rungs.end(),
                                 [&](const RungInfo& each) { return each.name == kernel; });
  return gpu_engine(system, softening, rung->launch, static_cast<int>(settings.block_size));
}

// Takes all the steps, and stops for a frame now and then if there is an animation. Returns the
// milliseconds that the steps took.
template <class Real>
double take_steps(Engine<Real>& engine, int count, const Settings& settings, Animation& animation) {
  const Integrator integrator =
      settings.integrator == "euler" ? Integrator::euler : Integrator::leapfrog;
  const int steps = static_cast<int>(settings.steps);
  const bool filming = !settings.animation.empty();
  const int stride = filming ? (steps - 1) / (Animation::most_frames - 1) + 1 : steps;

  Progress progress("Step");
  int done = 0;
  const auto after_step = [&] {
    // The CPU could queue far ahead of the GPU. Where steps are long, keep the two in touch.
    if (count > 500'000 || done % 64 == 63) engine.wait();
    progress.update(++done, steps);
  };
  double milliseconds = 0;
  while (true) {
    if (filming) {
      if (!check_finite(engine).passed()) break;  // the caller reports it
      animation.add_frame(done * settings.dt, engine.system().bodies);
    }
    if (done == steps) break;
    const CpuTimer timer;
    advance(engine, integrator, static_cast<Real>(settings.dt), std::min(stride, steps - done),
            after_step);
    milliseconds += timer.milliseconds();
  }
  return milliseconds;
}

// The three lines of NVIDIA's sample, with its way of counting flops.
template <class Real>
void print_speed(int count, const Settings& settings, double milliseconds, Report& report) {
  if (settings.steps == 0) return;
  if (on_emulator() && !settings.cpu) {
    std::printf("%d bodies, %zu iterations: not timed, since the emulator's speed is no GPU's\n",
                count, settings.steps);
    return;
  }
  const int flops = is_float<Real> ? 20 : 30;
  const double interactions = 1.0 * count * count * static_cast<double>(settings.steps);
  const double billions = interactions / std::max(milliseconds, 1e-6) / 1e6;
  std::printf("%d bodies, total time for %zu iterations: %.3f ms\n", count, settings.steps,
              milliseconds);
  std::printf("= %.3f billion interactions per second\n", billions);
  std::printf("= %.3f %s-precision GFLOP/s at %d flops per interaction\n", billions * flops,
              is_float<Real> ? "single" : "double", flops);
  report.add_figure("billion_interactions_per_second", billions);
}

void print_drift(const Totals& before, const Totals& after, Report& report) {
  const double energy = energy_drift(before, after);
  const double momentum = momentum_drift(before, after);
  std::printf("Energy drift:   %.2e (from %.9g to %.9g)\n", energy, before.energy(),
              after.energy());
  std::printf("Momentum drift: %.2e\n", momentum);
  if (energy > 0.01) {
    std::puts("That is too much to trust the orbits. Try a smaller --dt or a larger --softening.");
  }
  report.add_figure("energy_drift", energy);
  report.add_figure("momentum_drift", momentum);
}

template <class Real>
Totals measured_totals(const Engine<Real>& engine) {
  const Progress progress("Adding up the energy");
  return totals_of(engine);
}

}  // namespace

template <class Real>
void measure_ladder(const Start& start, const Settings& settings, Report& report) {
  const System<Real> system = rounded_to<Real>(start.system);
  const int count = system.count();
  const int block_size = static_cast<int>(settings.block_size);
  const auto softening = static_cast<Real>(settings.softening);
  const auto dt = static_cast<Real>(settings.dt);
  const Move<Real> move = {dt / 2, dt / 2, dt};  // as in the middle of a run of leapfrog
  const ForceCheck<Real> check(system.bodies, softening, affordable_sample(count));

  DeviceBuffer<Body<Real>> bodies(count);
  DeviceBuffer<Vector<Real>> velocities(count);
  DeviceBuffer<Real> accelerations(3 * bodies.size());
  const auto prepare = [&] {
    bodies.upload(system.bodies);
    velocities.upload(system.velocities);
    accelerations.poison();
  };
  std::map<std::string, double> errors;
  const auto verify = [&](const std::string& kernel) {
    const std::vector<Real> computed = accelerations.download();
    errors[kernel] = check.relative_error(computed);
    Verdict forces = check.verdict(computed);
    if (!forces.passed()) return forces;
    return check_move(system, computed, move, {bodies.download(), velocities.download()});
  };

  Table table(report, {"One step: " + heading<Real>(start), bodies.size(),
                       is_float<Real> ? "fp32" : "fp64", Unit::interactions, 1.0 * count * count});
  for (const auto& rung : ladder<Real>()) {
    const auto step = [&] {
      rung.launch(bodies.data(), accelerations.data(), count, softening, block_size);
      move_bodies(bodies.data(), velocities.data(), accelerations.data(), count, move);
    };
    table.measure(rung, {prepare, step, [&] { return verify(rung.name); }});
  }
  table.use_as_yardstick("tiled");
  table.add_column("force\nerror", [&](const Row& row) { return scientific(errors[row.kernel]); });
  table.print();
}

std::string simulation_kernel(const Options& options, std::size_t count) {
  if (!options.kernel.empty()) return options.kernel;
  return count < 256 ? "naive" : "pairs_once";  // less than a tile would be mostly padding
}

template <class Real>
void simulate(const Start& start, const Settings& settings, Report& report) {
  const System<Real> system = rounded_to<Real>(start.system);
  const int count = system.count();
  const std::string kernel = simulation_kernel(report.options(), count);
  std::printf("Simulation: %s, %s\n", heading<Real>(start).c_str(),
              settings.cpu ? "on the CPU" : ("kernel " + kernel).c_str());
  std::printf("Integrator %s, steps %zu, dt %g, softening %g\n", settings.integrator.c_str(),
              settings.steps, settings.dt, settings.softening);
  if (settings.softening == 0) mention_coincident_bodies(system);

  // The first force pass, which is not timed, also warms the device up.
  const std::unique_ptr<Engine<Real>> engine = make_engine(system, settings, kernel);
  report.check("the forces at the start", check_forces(*engine, settings));
  if (!report.passed()) return;
  const Totals before = measured_totals(*engine);

  Animation animation(start.title, count, start.two_groups);
  const double milliseconds = take_steps(*engine, count, settings, animation);
  report.check("the forces at the end", check_forces(*engine, settings));
  if (!report.passed()) return;  // a wrong result must not replace a good file
  print_speed<Real>(count, settings, milliseconds, report);
  print_drift(before, measured_totals(*engine), report);

  const auto save = [](const std::string& path, const std::string& contents) {
    write_file(path, contents);
    std::printf("Wrote %s\n", path.c_str());
  };
  if (!settings.output.empty()) save(settings.output, csv_text(engine->system()));
  if (settings.animation.empty()) return;
  save(settings.animation, animation.html());
  if (settings.steps < 50) {
    std::printf("That is a short film. For a longer one, try --scene galaxies --steps 600%s\n",
                on_emulator() ? " --size 1000 --cpu" : "");
  }
}

template void measure_ladder<float>(const Start&, const Settings&, Report&);
template void measure_ladder<double>(const Start&, const Settings&, Report&);
template void simulate<float>(const Start&, const Settings&, Report&);
template void simulate<double>(const Start&, const Settings&, Report&);

}  // namespace nbody
