// What a PTX instruction costs once it has become machine code, apart from its memory traffic.
#pragma once

#include <cstdint>
#include <string_view>

#include "profile/cards.h"
#include "ptx/module.h"

namespace emulator {

enum class Pipe : std::uint8_t {
  kFp32,
  kInteger,
  kFp64,
  kFp16,
  kSpecial,
  kTensor,
  kMemory,
  kControl
};
constexpr unsigned kPipes = 8;

struct InstructionCost {
  Pipe pipe = Pipe::kControl;
  float instructions = 0;  // of machine code; each takes a cycle of a scheduler
  float pipe_cycles = 0;   // for which that scheduler's pipe is busy
  float latency = 0;
  float flops = 0;  // of one lane, in the precision of the pipe (FP32 for the special one)
};

bool has_modifier(const ptx::Statement& statement, std::string_view modifier);
InstructionCost cost_of(const ptx::Statement& statement, const Card& card);
// Of 32-bit integers. It is half as long when a loop can prepare the divisor's reciprocal once.
InstructionCost cost_of_division(bool is_repeated);

}  // namespace emulator
