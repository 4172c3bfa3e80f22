// The kernels and variables that the program's object files register as it starts. Each device
// has its own of both.
#pragma once

#include <memory>

#include "machine/launch.h"
#include "machine/program.h"

namespace emulator {

struct Kernel {
  Module* checked = nullptr;  // one of the two may be missing
  Module* optimized = nullptr;
  std::string_view symbol;
  std::unique_ptr<Program> checked_program{}, optimized_program{};

  unsigned registers = 0;  // an estimate, once it has been asked for

  // What cudaFuncSetAttribute has said.
  std::optional<std::size_t> dynamic_shared_limit{};
  int carveout = -1;
  bool allows_large_clusters = false;

  // The one that launches run, and the one that says what they cost. The second may be null.
  Program& program() const { return checked_program ? *checked_program : *optimized_program; }
  Program* program_for_costs() const { return optimized_program.get(); }
};

// By the address that the host knows it by. Null if that is no kernel's, or its PTX is faulty.
Kernel* find_kernel(const void* function, int device);
// The address by which find_kernel knows a kernel that device code has named.
const void* handle_of_kernel(const Symbol& symbol, int device);
// The variable that a name in host code stands for, or null.
Region* find_variable(const void* symbol, int device);

DeviceState& device_state();
// Gives variables their initial values again, and kernels their default attributes.
void reset_modules(int device);

}  // namespace emulator
