// Clang copies every struct with llvm.memcpy. Left alone, the back end would move a float4 in
// smaller pieces, forget its alignment, and read a struct's padding as if the program had.
#include <algorithm>
#include <map>
#include <set>

#include "passes.h"

namespace emulator::driver {
namespace {

// Beyond this the back end makes a loop over bytes, which is slow to emulate.
constexpr std::size_t kLargestCopyInRegisters = 64;
// nvcc too stops unrolling somewhere.
constexpr std::size_t kLargestVectorCopy = 256;

// An argument such as `ptr align 16 %x` or `i64 12`.
struct Operand {
  explicit Operand(std::string argument) {
    alignment = std::max<std::size_t>(number_after(argument, " align "), 1);
    for (const std::string& attribute : {" align " + std::to_string(alignment),
                                         std::string(" noundef"), std::string(" nonnull")}) {
      replace_all(argument, attribute + " ", " ");
    }
    typed = argument;
    const std::size_t sign = argument.find_first_of(contains(argument, "@") ? "@" : "%");
    if (sign != kNowhere) name = argument[sign] + std::string(name_at(argument, sign));
  }
  std::string aligned() const {
    const std::size_t value = typed.find(' ');
    return typed.substr(0, value) + " align " + std::to_string(alignment) + typed.substr(value);
  }
  std::string typed, name;
  std::size_t alignment;
  bool is_own = false;
};

struct Copy {
  bool is_fill;
  Operand to, from, bytes;  // `from` is the byte of a fill
  std::size_t size() const {
    return bytes.name.empty() ? number_after(bytes.typed, " ") : kNowhere;
  }
  std::size_t alignment() const {
    return is_fill ? to.alignment : std::min(to.alignment, from.alignment);
  }
};

// Such as float4 or uchar4, whose alignment is its size.
bool is_vector_type(std::string_view type) {
  if (!starts_with(type, "%struct.")) return false;
  const std::string_view name = name_at(type, 0).substr(sizeof "struct");
  const std::string_view element = name.substr(0, name.size() - 1).substr(name[0] == 'u' ? 1 : 0);
  return (name.back() == '2' || name.back() == '4') &&
         is_one_of(element, {"char", "short", "int", "long", "longlong", "float", "double"});
}

// What one function's instructions say about its addresses.
class Addresses {
 public:
  Addresses(const Module& module, const Function& function) {
    const std::string& head = module.lines[function.first];
    for (const std::string& parameter : arguments_at(head, head.find('(', head.find('@')))) {
      if (contains(parameter, " byval(")) names_.insert(parameter.substr(parameter.rfind('%')));
    }
    for (std::size_t at = function.first + 1; at < function.last; ++at) {
      for (const std::string& line : split(module.lines[at], '\n')) note(line);
    }
  }

  // Whether it is known to be the thread's own: a local or a parameter.
  bool is_own(const Operand& address) const {
    return names_.count(address.name) > 0 || starts_with(address.name, "@__const.");
  }

  // Whether the object at this address is of a type that is aligned to its size.
  bool holds_a_vector(const Operand& address, std::size_t size) const {
    const std::string_view made = definition_of(address);
    for (const std::string_view start : {"alloca ", "bitcast ", "getelementptr inbounds "}) {
      if (starts_with(made, start) && is_vector_type(made.substr(start.size())))
        return !is_field(address);
    }
    return is_from_pointer(made) && address.alignment == size;
  }

  // Whether Clang may have given it the alignment of an array, and not that of the copied type.
  bool may_be_cast(const Operand& address) const {
    const std::string_view made = definition_of(address);
    if (starts_with(made, "bitcast ")) return is_vector_type(made.substr(sizeof "bitcast"));
    return !is_from_pointer(made) && !is_field(address);
  }

 private:
  // Clang takes the alignment of these from the type alone.
  static bool is_from_pointer(std::string_view made) {
    return starts_with(made, "load ") || (starts_with(made, "getelementptr inbounds ") &&
                                          is_word_character(made[sizeof "getelementptr inbounds"]));
  }

  // Its struct may be packed.
  bool is_field(const Operand& address) const {
    const std::string_view made = definition_of(address);
    return starts_with(made, "getelementptr inbounds ") && contains(made, ", i32 0, i32 ");
  }

  std::string_view definition_of(const Operand& address) const {
    const auto found = definitions_.find(address.name);
    return found != definitions_.end() ? std::string_view(found->second) : "";
  }

  void note(std::string_view line) {
    if (!starts_with(line, "  %")) return;
    const std::string name = "%" + std::string(name_at(line, 2));
    const std::string_view instruction = line.substr(name.size() + 5);
    definitions_[name] = instruction;
    bool is_own = starts_with(instruction, "alloca ");
    if (starts_with(instruction, "bitcast ") || starts_with(instruction, "getelementptr ")) {
      for (std::size_t at = instruction.find('%'); at != kNowhere;
           at = instruction.find('%', at + 1)) {
        is_own |= names_.count("%" + std::string(name_at(instruction, at))) > 0;
      }
    }
    if (is_own) names_.insert(name);
  }

  std::set<std::string> names_;
  std::map<std::string, std::string> definitions_;
};

// In `*reinterpret_cast<float4*>(&tile[i][j]) = four`, Clang keeps the alignment of the array's
// elements. nvcc trusts the cast, and makes one wide access.
void trust_casts(Copy& copy, const Addresses& addresses) {
  const std::size_t size = copy.size();
  if (copy.is_fill || (size != 4 && size != 8 && size != 16)) return;
  if (!addresses.holds_a_vector(copy.to, size) && !addresses.holds_a_vector(copy.from, size))
    return;
  for (Operand* side : {&copy.to, &copy.from}) {
    if (!side->is_own && addresses.may_be_cast(*side))
      side->alignment = std::max(side->alignment, size);
  }
}

// Replaces each copy with what `rewrite` returns, unless that is empty.
template <class Rewrite>
void rewrite_copies(Module& device, Rewrite rewrite) {
  for (const Function& function : device.functions) {
    const Addresses addresses(device, function);
    for (std::size_t at = function.first + 1; at < function.last; ++at) {
      std::string& line = device.lines[at];
      if (!starts_with(line, "  call void @llvm.mem")) continue;
      const Words arguments = arguments_at(line, line.find('('));
      Copy copy{contains(line, "@llvm.memset"), Operand(arguments[0]), Operand(arguments[1]),
                Operand(arguments[2])};
      for (Operand* side : {&copy.to, &copy.from}) side->is_own = addresses.is_own(*side);
      trust_casts(copy, addresses);
      const bool is_own = copy.to.is_own && (copy.is_fill || copy.from.is_own);
      const std::string name = "%copy" + std::to_string(at) + ".";
      const std::string place = place_suffix(line);

      // A GPU keeps a small array of the thread's own in registers, which need no alignment. So it
      // reaches a wide access by way of an aligned place.
      const Operand& shared = copy.to.is_own ? copy.from : copy.to;
      if (!copy.is_fill && copy.to.is_own != copy.from.is_own && copy.size() <= 16 &&
          shared.alignment >= copy.size() && copy.alignment() < copy.size()) {
        device.lines[function.first + 1] += "\n  " + name + "room = alloca i8, i32 16, align 16";
        Copy first = copy, second = copy;
        first.to = second.from = Operand(device.pointer_to("i8") + " align 16 " + name + "room");
        const auto step = [&](const Copy& part, bool stays_own, const char* suffix) {
          const std::string made = rewrite(part, stays_own, name + suffix, place);
          return made.empty()
                     ? line.substr(0, line.find('(') + 1) + part.to.aligned() + ", " +
                           part.from.aligned() + ", " + part.bytes.typed + ", i1 false)" + place
                     : made;
        };
        line = step(first, copy.from.is_own, "in.") + "\n" + step(second, copy.to.is_own, "out.");
      } else if (const std::string made = rewrite(copy, is_own, name, place); !made.empty()) {
        line = made;
      }
    }
  }
}

std::string as_one_instruction(const Copy& copy, const std::string& name,
                               const std::string& place) {
  std::string text, from = copy.from.typed;
  if (copy.is_fill) {
    text = "  " + name + "byte = zext " + from + " to i32\n";
    from = "i32 " + name + "byte";
  }
  return text + "  call void asm sideeffect \"emulator." + (copy.is_fill ? "fill" : "copy") +
         " $0, $1, $2, " + std::to_string(copy.alignment()) + ";\", \"l," +
         (copy.is_fill ? "r" : "l") + ",l,~{memory}\"(" + copy.to.typed + ", " + from + ", " +
         copy.bytes.typed + ")" + place;
}

// All loads come before all stores, which is right for memmove too.
std::string as_vectors(const Module& device, const Copy& copy, const std::string& name,
                       const std::string& place) {
  const std::size_t width = std::min<std::size_t>(copy.alignment(), 16);
  const std::string vector = "<" + std::to_string(width / 4) + " x i32>";
  const std::string pointer = device.pointer_to(vector);
  const std::string ending = ", align " + std::to_string(width) + place + "\n";
  const auto address = [&](const Operand& start, const std::string& result, std::size_t offset) {
    return "  " + result + ".bytes = getelementptr inbounds i8, " + start.typed + ", i64 " +
           std::to_string(offset) + "\n  " + result + " = bitcast " + device.pointer_to("i8") +
           " " + result + ".bytes to " + pointer + "\n";
  };
  std::string loads, stores;
  for (std::size_t offset = 0; offset < copy.size(); offset += width) {
    const std::string piece = name + std::to_string(offset);
    if (!copy.is_fill) {
      loads += address(copy.from, piece + ".from", offset) + "  " + piece + " = load " + vector +
               ", " + pointer + " " + piece + ".from" + ending;
    }
    stores += address(copy.to, piece + ".to", offset) + "  store " + vector + " " +
              (copy.is_fill ? "zeroinitializer" : piece) + ", " + pointer + " " + piece + ".to" +
              ending;
  }
  return loads + stores;
}

// A local's first value. Copied, it would count as a read of global memory, which nvcc's is not.
std::string as_store(const Module& device, const Copy& copy, const std::string& name,
                     const std::string& place) {
  const std::string_view definition = device.variable(copy.from.name.substr(1));
  const std::size_t start = definition.find(" constant ") + 10;
  const std::string_view constant = definition.substr(start, definition.rfind(", align ") - start);
  const std::size_t type_size =
      constant[0] == '%' ? name_at(constant, 0).size() + 1 : closing_bracket(constant, 0) + 1;
  const std::string pointer = device.pointer_to(std::string(constant.substr(0, type_size)));
  return "  " + name + "to = bitcast " + copy.to.typed + " to " + pointer + "\n  store " +
         std::string(constant) + ", " + pointer + " " + name + "to, align " +
         std::to_string(copy.to.alignment) + place;
}

}  // namespace

void keep_copies_whole(Module& device) {
  // Programs cast a pointer into a thread's own array to float4*, and CUB does too. On a GPU the
  // array is in registers, so they never align it.
  for (std::string& line : device.lines) {
    if (starts_with(line, "  %") && contains(line, " = alloca [") && ends_with(line, ", align 4"))
      line.replace(line.size() - 1, 1, "16");
  }
  rewrite_copies(device, [&device](const Copy& copy, bool is_own, const std::string& name,
                                   const std::string& place) {
    if (starts_with(copy.from.name, "@__const.") && copy.size() <= kLargestVectorCopy) {
      return as_store(device, copy, name, place);
    }
    const bool fits_registers = is_own && copy.size() <= kLargestCopyInRegisters;
    // A __half has no padding and moves in one piece, and as a plain access it stays in a register.
    const bool is_one_number = copy.size() == 2 && copy.alignment() == 2;
    return fits_registers || is_one_number ? "" : as_one_instruction(copy, name, place);
  });
}

void vectorize_copies(Module& device) {
  rewrite_copies(device, [&device](const Copy& copy, bool is_own, const std::string& name,
                                   const std::string& place) {
    const bool can = !is_own && copy.alignment() >= 8 && copy.size() <= kLargestVectorCopy &&
                     copy.size() % std::min<std::size_t>(copy.alignment(), 16) == 0 &&
                     (!copy.is_fill || copy.from.typed == "i8 0");
    return can ? as_vectors(device, copy, name, place) : "";
  });
}

}  // namespace emulator::driver
