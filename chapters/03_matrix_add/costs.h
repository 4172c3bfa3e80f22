// What one whole job cost: from host arrays, through the device, back to a host array.
#pragma once

#include <string>
#include <vector>

#include "layouts.h"

namespace matrix_add {

struct Costs {
  std::string kernel;
  Geometry geometry;
  Bill bill;
  // In milliseconds, by the host's clock.
  double allocation = 0;
  double upload = 0;
  double launch = 0;
  double download = 0;
};

// Block and grid, threads, and additions for each thread.
std::string launches_text(const std::vector<Costs>& jobs, Shape shape);

// Allocations, and the copies and bytes that went each way.
std::string copies_text(const std::vector<Costs>& jobs);

// Each step's time, and the total beside the CPU's. Only a GPU's times mean anything.
std::string times_text(const std::vector<Costs>& jobs, double startup, double cpu);

}  // namespace matrix_add
