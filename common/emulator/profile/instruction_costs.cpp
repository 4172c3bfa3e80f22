// The figures are those that benchmark/card/arithmetic.cu printed on an H100, rounded.
#include "profile/instruction_costs.h"

#include <algorithm>
#include <cstdio>
#include <string>

#include "machine/lanes.h"
#include "profile/speeds.h"

namespace emulator {
namespace {

using ptx::Statement;

// Whether `word` is one of the words in `list`.
bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t at = 0; at < list.size();) {
    const std::size_t end = std::min(list.find(' ', at), list.size());
    if (list.substr(at, end - at) == word) return true;
    at = end + 1;
  }
  return false;
}

// The cycles in which a scheduler's quarter of `lanes` serves a warp.
float cycles_on(unsigned lanes) {
  return static_cast<float>(kWarpSize * speeds::kSchedulers) / static_cast<float>(lanes);
}

InstructionCost integer(float instructions) {
  return {Pipe::kInteger, instructions, 2 * instructions, 4.5F * instructions};
}
InstructionCost special(float instructions, float latency, float flops = 0) {
  return {Pipe::kSpecial, instructions, 8, latency, flops};
}

// A function that is many instructions long. The first name of each row was measured, and the
// others are taken to be like it.
struct LongFunction {
  std::string_view names;
  float cycles, latency, double_cycles, double_latency;
};
constexpr LongFunction kLongFunctions[] = {
    {"div", 17, 58, 26, 125},
    {"rcp", 12, 78, 19, 68},
    {"sqrt", 11, 56, 27, 93},
    {"rsqrt", 4, 40, 19, 68},
    {"exp exp2 exp10 ldexp scalbn frexp modf ilogb logb nextafter", 9, 43, 36, 150},
    {"tanh sinh cosh expm1", 18, 62, 57, 240},
    {"cos sin tan sinpi cospi asin acos atan erf", 28, 117, 57, 240},
    {"log log2 log10 log1p cbrt rcbrt hypot rhypot", 29, 86, 98, 295},
    {"fmod remainder remquo", 32, 177, 57, 240},
    {"atan2 asinh acosh atanh erfc erfinv", 42, 171, 98, 295},
    {"pow", 82, 255, 246, 820}};  // and any function that is not named

InstructionCost long_function(std::string_view name, bool is_double, const Card& card) {
  const LongFunction& found =
      *std::find_if(std::begin(kLongFunctions), std::end(kLongFunctions) - 1,
                    [&](const LongFunction& r) { return is_among(name, r.names); });
  if (!is_double) return special(found.cycles, found.latency, 1);
  // On the H100 an FP64 instruction takes two cycles, and about half the instructions are such.
  const float fp64_instructions = found.double_cycles / 2;
  return {Pipe::kFp64, found.double_cycles, fp64_instructions * cycles_on(card.fp64_lanes),
          found.double_latency, 1};
}

InstructionCost matrix_product(const Statement& statement, const Card& card) {
  int m = 16, n = 16, k = 16;
  const std::string opcode(statement.opcode);
  for (std::size_t at = opcode.find(".m"); at != std::string::npos; at = opcode.find(".m", at + 1))
    if (std::sscanf(opcode.c_str() + at, ".m%dn%dk%d", &m, &n, &k) == 3)
      break;  // NOLINT(cert-err34-c)
  const bool is_warpgroup = statement.name() == "wgmma";
  const double flops = 2.0 * m * n * k / (is_warpgroup ? 4 : 1);

  double rate = static_cast<double>(card.tensor_flops) / speeds::kSchedulers;
  if (card.major == 9)
    rate *= is_warpgroup ? speeds::kGroupProductShare : speeds::kWarpProductShare;
  if (has_modifier(statement, "tf32")) rate /= 2;
  if (has_modifier(statement, "f64")) rate = 4.0 * card.fp64_lanes / speeds::kSchedulers;
  for (const char* byte : {"s8", "u8", "e4m3", "e5m2"}) {
    if (!has_modifier(statement, byte)) continue;
    rate *= 2;
    break;
  }
  return {Pipe::kTensor, statement.name() == "wmma" ? 2.0F : 1.0F, static_cast<float>(flops / rate),
          27, static_cast<float>(flops / kWarpSize)};
}

InstructionCost conversion(const Statement& statement, const Card& card) {
  const std::string_view opcode = statement.opcode;
  const auto mentions = [&](const char* part) { return opcode.find(part) != opcode.npos; };
  if (mentions(".f64")) {
    return {Pipe::kSpecial, 1, std::max(8.0F, cycles_on(card.fp64_lanes)), 18};
  }
  if (mentions("f16") || mentions("tf32") || mentions(".e4m3") || mentions(".e5m2"))
    return integer(1);
  // From an integer to a float, recent cards use the integer pipe.
  if (mentions(".f32.s32") || mentions(".f32.u32"))
    return card.major >= 9 ? integer(1) : special(1, 23);
  if (mentions(".f32")) return special(1, 23);
  return mentions("64") ? InstructionCost{Pipe::kInteger} : integer(1);
}

InstructionCost floating_point(const Statement& statement, const Card& card) {
  const std::string_view name = statement.name();
  const bool is_double = has_modifier(statement, "f64");
  if (is_among(name, "neg abs")) return {Pipe::kFp32};  // the next instruction does it in passing
  if (is_among(name, "div rcp sqrt rsqrt ex2 lg2 sin cos tanh")) {
    const bool is_fast = has_modifier(statement, "approx") || has_modifier(statement, "full");
    const bool flushes = has_modifier(statement, "ftz");
    if (is_fast && is_double && flushes) return special(1, 17);  // only the upper half of a guess
    return is_fast && !is_double ? special(flushes ? 1 : 3, 36, 1)
                                 : long_function(name, is_double, card);
  }
  const float flops = is_among(name, "fma mad") ? 2 : is_among(name, "add sub mul") ? 1 : 0;
  if (is_double && name != "selp") return {Pipe::kFp64, 1, cycles_on(card.fp64_lanes), 8, flops};
  if (name == "setp") return {Pipe::kInteger, 1, 2, 10};
  if (flops == 0) return integer(1);  // min, max, selp
  if (has_modifier(statement, "f32")) return {Pipe::kFp32, 1, cycles_on(card.fp32_lanes), 4, flops};
  const bool is_pair = has_modifier(statement, "f16x2") || has_modifier(statement, "bf16x2");
  return {Pipe::kFp16, 1, cycles_on(card.fp16_lanes), 8, is_pair ? 2 * flops : flops};
}

InstructionCost whole_number(const Statement& statement) {
  const std::string_view name = statement.name();
  const bool is_long = statement.opcode.find("64") != std::string_view::npos;
  if (is_among(name, "div rem"))
    return is_long ? InstructionCost{Pipe::kInteger, 37, 30, 180} : cost_of_division(false);
  if (is_among(name, "popc clz brev bfind")) return special(1, 19);
  if (name == "setp") return {Pipe::kInteger, is_long ? 2.0F : 1.0F, is_long ? 4.0F : 2.0F, 10};
  // Multiplications go to one half of the FP32 pipe, and additions to whichever of the two is free.
  if (is_among(name, "mul mad mul24 mad24 dp4a dp2a")) {
    if (is_long) return {Pipe::kFp32, 4, 8, 17};
    return has_modifier(statement, "hi") ? InstructionCost{Pipe::kFp32, 1, 4, 10}
                                         : InstructionCost{Pipe::kFp32, 1, 2, 4.5};
  }
  InstructionCost cost = integer(is_long ? 2 : 1);
  if (is_among(name, "add sub shl neg")) cost.pipe_cycles /= 2;
  return cost;
}

}  // namespace

bool has_modifier(const Statement& statement, std::string_view modifier) {
  const std::string_view opcode = statement.opcode;
  for (std::size_t at = opcode.find('.'); at != std::string_view::npos;) {
    const std::size_t end = opcode.find('.', at + 1);
    if (opcode.substr(at + 1, end - at - 1) == modifier) return true;
    at = end;
  }
  return false;
}

InstructionCost cost_of_division(bool is_repeated) {
  return is_repeated ? InstructionCost{Pipe::kInteger, 10, 14, 65}
                     : InstructionCost{Pipe::kInteger, 26, 30, 135};
}

InstructionCost cost_of(const Statement& statement, const Card& card) {
  const std::string_view name = statement.name();
  // Registers are renamed, and a kernel's arguments are operands by themselves.
  if (is_among(name, "mov cvta") || has_modifier(statement, "param")) return {Pipe::kInteger};
  if (is_among(name, "mma wmma wgmma") &&
      (name == "mma" || has_modifier(statement, "mma") || has_modifier(statement, "mma_async"))) {
    return matrix_product(statement, card);
  }
  if (is_among(name, "ld ldu st atom red cp ldmatrix stmatrix wmma mbarrier prefetch"))
    return {Pipe::kMemory, 1, 0, static_cast<float>(speeds::kSharedLatency)};
  if (is_among(name, "shfl movmatrix")) return {Pipe::kMemory, 1, 4, 24};
  if (is_among(name, "redux match")) return special(1, name == "redux" ? 44 : 28);
  if (is_among(name, "bra brx call ret exit bar barrier membar fence wgmma nanosleep trap"))
    return {Pipe::kControl, 1, 0, 1};
  if (name == "cvt") return conversion(statement, card);

  const bool is_double = has_modifier(statement, "f64");
  const bool is_float = is_double || statement.opcode.find("f32") != std::string_view::npos ||
                        statement.opcode.find("f16") != std::string_view::npos;
  if (name == "emulator") {  // as in emulator.exp.f32
    const std::string_view rest = statement.opcode.substr(name.size() + 1);
    return is_float ? long_function(rest.substr(0, rest.find('.')), is_double, card)
                    : InstructionCost{};
  }
  return is_float ? floating_point(statement, card) : whole_number(statement);
}

}  // namespace emulator
