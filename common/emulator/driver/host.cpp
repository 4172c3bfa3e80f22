// The host side is compiled while the device side still is, so the PTX is put in afterwards.
#include "passes.h"

namespace emulator::driver {
namespace {

// The runtime follows the host's heap, so that it can check a copy against the size of its buffer.
constexpr std::pair<const char*, const char*> kHooks[] = {
    {"malloc", "emulator_malloc"}, {"calloc", "emulator_calloc"}, {"realloc", "emulator_realloc"},
    {"free", "emulator_free"},     {"memcpy", "__tsan_memcpy"},   {"memmove", "__tsan_memmove"},
    {"memset", "__tsan_memset"}};

std::string as_constant(const std::string& text) {
  std::string constant = "c\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      constant += character;
    } else {
      constant += {'\\', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
    }
  }
  return constant + "\\00\"";
}

// Of the copies of an inline function or a constant, a linker keeps any one. This takes
// a definition out of that choice. `before` is what stands in front of its linkage.
void keep_own_copy(std::string& head, const std::string& before) {
  const std::string shared = before + "linkonce_odr ";
  if (!starts_with(head, shared)) return;
  std::size_t rest = shared.size();
  for (const std::string_view word : {"dso_local ", "hidden ", "protected "}) {
    if (head.compare(rest, word.size(), word) == 0) rest += word.size();
  }
  head.replace(0, rest, before + "internal ");
  const std::size_t group = head.rfind(" comdat");
  if (group == kNowhere) return;
  const std::size_t end = head[group + 7] == '(' ? closing_bracket(head, group + 7) + 1 : group + 7;
  const std::size_t start = head[group - 1] == ',' ? group - 1 : group;
  head.erase(start, end - start);
}

// The typed address that a line's atomic operation works on, or nothing.
std::string atomic_address(const std::string& line) {
  for (const std::string_view opcode :
       {" = cmpxchg ", " = atomicrmw ", " = load atomic ", "  store atomic "}) {
    const std::size_t at = line.find(opcode);
    if (at == kNowhere) continue;
    const Words operands = arguments_at("(" + line.substr(at + opcode.size()) + ")", 0);
    if (contains(opcode, "atomic ")) {  // the ordering follows the address
      const std::string& second = operands[1];
      return second.substr(0, std::min(second.find(" syncscope("), second.rfind(' ')));
    }
    std::string first = operands[0];
    while (starts_with(first, "weak ") || starts_with(first, "volatile "))
      first.erase(0, first.find(' ') + 1);
    return contains(opcode, "rmw") ? first.substr(first.find(' ') + 1) : first;
  }
  return "";
}

// The sanitizer's own way would replace each operation by a call, of every kind and width.
void hook_atomics(Module& host) {
  const std::string pointer = host.pointer_to("i8");
  for (const Function& function : host.functions) {
    for (std::size_t index = function.first + 1; index < function.last; ++index) {
      std::string& line = host.lines[index];
      const std::string address = atomic_address(line);
      if (address.empty()) continue;
      const std::string name = "%emulator.atomic." + std::to_string(index);
      line.insert(0, join({"  " + name, "= bitcast", address, "to", pointer,
                           "\n  call void @emulator_host_atomic(" + pointer, name + ", i32",
                           contains(line, " = load ") ? "0)" : "1)", place_suffix(line), "\n"},
                          " "));
    }
  }
  host.lines.push_back("declare void @emulator_host_atomic(" + pointer + ", i32)");
}

}  // namespace

void embed_ptx(Module& host, const std::string& ptx) {
  const std::string array = "[" + std::to_string(ptx.size() + 1) + " x i8]";
  const std::string pointer = host.pointer_to("i8");
  for (std::string& line : host.lines) {
    if (!starts_with(line, "@__cuda_fatbin_wrapper = ")) continue;
    const std::size_t open = line.find("} {") + 2;
    Words fields = arguments_at(line, open);
    fields[2] =
        pointer + " bitcast (" + host.pointer_to(array) + " @emulator.ptx to " + pointer + ")";
    line = line.substr(0, open) + "{" + join(fields, ", ") + "}, align 8\n" +
           "@emulator.ptx = private constant " + array + " " + as_constant(ptx);
    return;
  }
}

void keep_own_constants(Module& host) {
  for (std::string& line : host.lines) {
    if (starts_with(line, "@") && contains(line, " constant "))
      keep_own_copy(line, line.substr(0, line.find(" = ") + 3));
  }
}

void hook_host_memory(Module& host) {
  hook_atomics(host);
  // This file's copy has the hooks. Neither must it be lost, nor must the runtime come to call it.
  for (const Function& function : host.functions)
    keep_own_copy(host.lines[function.first], "define ");
  for (const auto& [function, hook] : kHooks) {
    if (host.find_function(function) != nullptr) continue;  // the program has its own
    const std::string name = "@" + std::string(function), hooked = "@" + std::string(hook);
    // Clang calls some of the hooks by itself, and a function must not be declared twice.
    bool is_declared = false;
    for (const std::string& line : host.lines) {
      is_declared |= starts_with(line, "declare ") && contains(line, hooked + "(");
    }
    for (std::string& line : host.lines) {
      if (line.empty() || line[0] == '!' || (line[0] == '@' && contains(line, " c\""))) continue;
      for (std::size_t at = line.find(name); at != kNowhere; at = line.find(name, at + 1)) {
        if (name_at(line, at) != function) continue;
        if (is_declared && starts_with(line, "declare ")) break;
        line.replace(at, name.size(), hooked);
      }
    }
  }
}

}  // namespace emulator::driver
