#include "profile/registers.h"

#include <algorithm>

#include "machine/program.h"
#include "profile/cards.h"
#include "profile/instruction_costs.h"

namespace emulator {
namespace {

// With up to 32 a multiprocessor is still full, so the assembler uses that many freely.
constexpr unsigned kFewest = 16, kFree = 32;

bool is_cheap(const ptx::Statement& statement) {
  constexpr std::string_view kNames[] = {"add",  "sub", "mul", "mad", "fma", "neg", "cvt",
                                         "cvta", "mov", "shl", "shr", "and", "or",  "xor"};
  return !statement.guard &&
         std::find(std::begin(kNames), std::end(kNames), statement.name()) != std::end(kNames);
}

// Where each statement stands once the assembler has ordered them. It puts off a cheap one until
// its only reader, if that frees a register: if it needs at most one that differs between lanes.
std::vector<std::uint32_t> places_of(const ptx::Function& function, const RegisterUses& uses) {
  std::vector<std::uint32_t> places(function.statements.size());
  for (auto at = static_cast<std::uint32_t>(places.size()); at-- > 0;) {
    places[at] = at;
    const RegisterUses::OfStatement& statement = uses.statements[at];
    if (statement.writes.size() != 1 || !is_cheap(function.statements[at])) continue;
    const RegisterUses::OfRegister& result = uses.registers[statement.writes[0]];
    if (result.writers.size() != 1 || result.readers.size() != 1 || result.readers[0] <= at ||
        uses.innermost_loop(result.readers[0]) != uses.innermost_loop(at)) {
      continue;
    }
    unsigned held = 0;
    for (const std::uint32_t read : statement.reads)
      held += uses.registers[read].writers.size() > 1 ? 2 : uses.registers[read].varies ? 1 : 0;
    if (held <= 1) places[at] = places[result.readers[0]];
  }
  return places;
}

// The further registers that it would take to start all of a stretch's loads at once, each with an
// address of its own.
unsigned wanted_for_loads(const ptx::Function& function, const RegisterUses& uses) {
  unsigned most = 0, words = 0;
  for (std::uint32_t at = 0; at < function.statements.size(); ++at) {
    const ptx::Statement& statement = function.statements[at];
    if (statement.name() == "bra" || statement.name() == "bar") words = 0;
    if (statement.name() != "ld" || has_modifier(statement, "param")) continue;
    most = std::max(most, words);
    words += static_cast<unsigned>(uses.statements[at].writes.size());
  }
  return 2 * most;
}

}  // namespace

std::vector<unsigned> register_pressure(const ptx::Function& function, const RegisterUses& uses,
                                        bool with_addresses) {
  const std::vector<std::uint32_t> places = places_of(function, uses);
  std::vector<int> changes(function.statements.size() + 1);
  for (std::size_t index = 0; index < uses.registers.size(); ++index) {
    const RegisterUses::OfRegister& value = uses.registers[index];
    const ptx::Type type = function.registers[index].type;
    if (value.writers.empty() || value.readers.empty()) continue;
    if (value.is_constant || type == ptx::Type::kPred) continue;
    if (!with_addresses && type == ptx::Type::kB64) continue;

    // A value lives from its first write to its last read, and through any loop that it enters.
    std::uint32_t first = places[value.writers.front()], last = places[value.writers.back()];
    for (const std::uint32_t reader : value.readers) {
      first = std::min(first, places[reader]);
      last = std::max(last, places[reader]);
    }
    for (const RegisterUses::Loop& loop : uses.loops)
      if (first < loop.first && loop.holds(last)) last = loop.last;
    const int words = static_cast<int>((ptx::bytes_of(type) + 3) / 4);
    changes[first] += words;
    changes[last] -= words;

    // A sum that a loop carries round is dead from its last read until it is written again.
    for (const std::uint32_t write : value.writers) {
      const auto next_read = std::upper_bound(value.readers.begin(), value.readers.end(), write);
      if (next_read == value.readers.begin() || function.statements[write].guard) continue;
      const std::uint32_t read = *(next_read - 1);
      if (*std::lower_bound(value.writers.begin(), value.writers.end(), read) != write) continue;
      if (uses.innermost_loop(read) != uses.innermost_loop(write)) continue;
      changes[read] -= words;
      changes[write] += words;
    }
  }
  std::vector<unsigned> pressure(function.statements.size());
  int live = kReservedRegisters;
  for (std::size_t at = 0; at < pressure.size(); ++at)
    pressure[at] = static_cast<unsigned>(live += changes[at]);
  return pressure;
}

unsigned register_limit(const ptx::Function& kernel) {
  unsigned limit = Card::kMostRegistersOfAThread;
  if (kernel.max_registers != 0) limit = std::min(limit, kernel.max_registers);
  if (kernel.max_threads != 0) {
    const unsigned threads = kernel.max_threads * std::max(kernel.min_blocks, 1U);
    limit = std::min(limit, Card::kRegisters / threads / 8 * 8);
  }
  return std::max(limit, kFewest);
}

unsigned estimate_registers(Program& program) {
  const ptx::Function& kernel = *program.entry().routine->function;
  const RegisterUses uses(kernel);
  const std::vector<unsigned> pressure = register_pressure(kernel, uses, true);
  const unsigned needed = *std::max_element(pressure.begin(), pressure.end());
  const unsigned most = std::max(needed, std::min(kFree, needed + wanted_for_loads(kernel, uses)));
  return std::clamp(most, kFewest, register_limit(kernel));
}

}  // namespace emulator
