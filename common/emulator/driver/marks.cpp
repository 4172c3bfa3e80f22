// The back end moves and merges instructions. These passes keep a finding at its place.
#include "passes.h"

namespace emulator::driver {

// The back end may lift a division out of a loop, and past the `if` that tests its divisor. The
// test for zero must stay where the program divides.
void check_divisors(Module& device) {
  for (std::string& line : device.lines) {
    const std::size_t equals = line.find(" = ");
    if (!starts_with(line, "  %") || equals == kNowhere) continue;
    if (!is_one_of(line.substr(equals + 3, 8), {"sdiv i32", "udiv i32", "srem i32", "urem i32",
                                                "sdiv i64", "udiv i64", "srem i64", "urem i64"}))
      continue;
    const std::string bits = line.substr(equals + 9, 2);
    const std::string divisor = split(line, ',')[1];
    if (!starts_with(divisor, " %") && divisor != " 0") continue;
    line = "  call void asm sideeffect \"emulator.check_divisor.b" + bits + " $0;\", \"" +
           (bits == "32" ? "r" : "l") + "\"(i" + bits + divisor + ")" + place_suffix(line) + "\n" +
           line;
  }
}

// Code with no lines of its own takes that of the call where it is inlined.
void drop_library_lines(Module& device, const std::function<bool(const std::string&)>& is_library) {
  for (const Function& function : device.functions) {
    if (device.is_kernel(function) ||
        !is_library(device.place_of(device.lines[function.first]).file))
      continue;
    for (std::size_t index = function.first; index < function.last; ++index) {
      std::string& line = device.lines[index];
      const std::string_view mark = index == function.first ? " !dbg !" : ", !dbg !";
      for (std::size_t at; (at = line.find(mark)) != kNowhere;)
        line.erase(at, line.find_first_not_of("0123456789", at + mark.size()) - at);
    }
  }
}

}  // namespace emulator::driver
