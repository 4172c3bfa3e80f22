// The program's two jobs: setting the rungs side by side, and running a simulation.
#pragma once

#include <cstddef>
#include <string>

#include "nbody.h"
#include "workbook/report.h"

namespace nbody {

// This chapter's own options. The defaults of dt, softening and steps are those of NVIDIA's sample.
struct Settings {
  std::string scene = "plummer";
  std::string integrator = "leapfrog";
  std::size_t steps = 10;
  std::size_t block_size = 256;
  double dt = 0.016;
  double softening = 0.1;
  bool fp64 = false;
  bool cpu = false;
  bool benchmark = false;
  bool compare = false;
  std::string input, output, animation;
};

// The bodies that a run begins with, from a scene or a file.
struct Start {
  std::string title;
  bool two_groups = false;  // as in Scene
  System<double> system;
};

// Takes one whole step, forces and move, with each rung, and prints a table of them.
template <class Real>
void measure_ladder(const Start& start, const Settings& settings, workbook::Report& report);

// Runs the simulation, prints its speed and drift, and writes the files that were asked for.
template <class Real>
void simulate(const Start& start, const Settings& settings, workbook::Report& report);

// The rung that simulate() uses: the one named by --kernel, or else the best for this many bodies.
std::string simulation_kernel(const workbook::Options& options, std::size_t count);

}  // namespace nbody
