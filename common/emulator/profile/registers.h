// An estimate of the registers that NVIDIA's assembler would give a kernel.
#pragma once

#include <vector>

#include "profile/register_uses.h"

namespace emulator {

class Program;

// The stack pointer, two that the hardware keeps, and room to compute an address.
constexpr unsigned kReservedRegisters = 6;

// For each statement, the registers that hold a value while it runs, were there no limit.
std::vector<unsigned> register_pressure(const ptx::Function& function, const RegisterUses& uses,
                                        bool with_addresses);
// The most that a thread of the kernel may have, given its __launch_bounds__.
unsigned register_limit(const ptx::Function& kernel);
// Of each thread. It is nearest the truth for an optimized Program.
unsigned estimate_registers(Program& program);

}  // namespace emulator
