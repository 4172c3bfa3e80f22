// Clang has no launches from a kernel, so they become calls: see emulator/device_launch.h. To
// deduce a template's arguments, each declaration of the kernel gets a twin with the same
// parameters. That is an ordinary function, which is never defined, and it returns the type of the
// kernel's address.
#include <map>

#include "mends.h"
#include "tokens.h"

namespace emulator::driver {
namespace {

constexpr const char* kTwinSuffix = "_signature_";

// Where the name begins, such as `tree::sort<int>`, that ends just before `end`.
std::size_t start_of_name(const Tokens& tokens, std::size_t end) {
  std::size_t at = end - 1;
  for (int depth = 0; at > 0 && (depth > 0 || tokens[at] == ">"); --at) {
    depth += (tokens[at] == ">") - (tokens[at] == "<");
  }
  while (at > 2 && tokens[at - 1] == ":" && tokens[at - 2] == ":" &&
         is_word_character(tokens[at - 3][0])) {
    at -= 3;
  }
  return at;
}

// The tokens in [first, end) on one line.
std::string spelling(const Tokens& tokens, std::size_t first, std::size_t end) {
  std::string text;
  for (std::size_t at = first; at < end; ++at) {
    if (at > first && tokens[at - 1].data() + tokens[at - 1].size() != tokens[at].data())
      text += ' ';
    text += tokens[at];
  }
  return text;
}

// The token after the bracket that closes the one at `open`.
std::size_t past_brackets(const Tokens& tokens, std::size_t open) {
  int depth = 0;
  do {
    depth += is_one_of(tokens[open], {"(", "[", "{"}) - is_one_of(tokens[open], {")", "]", "}"});
  } while (++open < tokens.size() && depth > 0);
  return open;
}

struct TemplateKernel {
  std::size_t start, name;  // of the word `template`, and of the name
  std::string twin;
};

std::vector<TemplateKernel> template_kernels(const Tokens& tokens) {
  std::vector<TemplateKernel> kernels;
  for (std::size_t start = 0; start + 2 < tokens.size(); ++start) {
    if (tokens[start] != "template" || tokens[start + 1] != "<" || tokens[start + 2] == ">")
      continue;
    std::size_t at = start + 2;
    for (int depth = 1; at < tokens.size() && depth > 0; at = past_brackets(tokens, at))
      depth += (tokens[at] == "<") - (tokens[at] == ">");
    const std::size_t end_of_head = at;
    // The parameters are the last parentheses, after any of __launch_bounds__.
    std::size_t open = 0;
    bool is_kernel = false;
    for (; at < tokens.size() && !is_one_of(tokens[at], {"{", ";"});
         at = past_brackets(tokens, at)) {
      is_kernel |= tokens[at] == "__global__";
      if (tokens[at] == "(") open = at;
    }
    if (!is_kernel || open == 0) continue;
    const std::string parameters = spelling(tokens, open, past_brackets(tokens, open));
    if (contains(parameters, "=")) continue;  // a type has no default arguments
    kernels.push_back({start, open - 1,
                       spelling(tokens, start, end_of_head) + " __device__ auto " +
                           std::string(tokens[open - 1]) + kTwinSuffix + parameters +
                           " -> void (*)" + parameters + "; "});
    start = at;
  }
  return kernels;
}

// Where the <<< of each launch in a kernel or a device function is.
std::vector<std::size_t> device_launches(const Tokens& tokens) {
  std::vector<std::size_t> launches;
  int depth = 0, device_depth = 0;  // the second is that of the device function's own brace
  bool is_for_device = false, is_for_host = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    is_for_device |= is_one_of(tokens[at], {"__global__", "__device__"});
    is_for_host |= tokens[at] == "__host__";
    if (tokens[at] == "{") ++depth;
    if (tokens[at] == "{" && device_depth == 0 && is_for_device && !is_for_host)
      device_depth = depth;
    if (tokens[at] == "}" && depth-- == device_depth) device_depth = 0;
    if (is_one_of(tokens[at], {"{", "}", ";", "#"})) is_for_device = is_for_host = false;
    if (device_depth == 0 || !are_three(tokens, at, "<") || tokens[at - 1] == "operator") continue;
    const std::size_t end = closing_chevrons(tokens, at + 3);
    if (end == kNowhere || end + 3 == tokens.size()) continue;
    launches.push_back(at);
    at = end + 2;
  }
  return launches;
}

}  // namespace

std::string with_device_launches_as_calls(const std::string& source) {
  const Tokens tokens = tokens_of(source);
  const std::vector<std::size_t> launches = device_launches(tokens);
  if (launches.empty()) return source;
  const std::vector<TemplateKernel> kernels = template_kernels(tokens);

  // By token: how many bytes give way there, and to what.
  std::map<std::size_t, std::pair<std::size_t, std::string>> edits;
  for (const std::size_t at : launches) {
    const std::size_t first = start_of_name(tokens, at), end = closing_chevrons(tokens, at + 3);
    std::size_t name = first;
    while (tokens[name + 1] == ":") name += 3;
    bool has_twin = false;
    for (const TemplateKernel& kernel : kernels) {
      if (tokens[kernel.name] != tokens[name]) continue;
      edits[kernel.start] = {0, kernel.twin};
      has_twin = true;
    }
    const std::string twin_call = spelling(tokens, first, name + 1) + kTwinSuffix +
                                  spelling(tokens, name + 1, at) +
                                  spelling(tokens, end + 3, past_brackets(tokens, end + 3));
    edits[first] = {0, "::emulator::detail::DeviceLaunch<" +
                           (has_twin ? "static_cast<decltype(" + twin_call + ")>(&" : "(&")};
    edits[at] = {3, ")>("};
    edits[end] = {3, ")  "};
  }

  std::string mended;
  const char* copied = source.data();
  for (const auto& [token, edit] : edits) {
    mended.append(copied, tokens[token].data()).append(edit.second);
    copied = tokens[token].data() + edit.first;
  }
  return mended.append(copied, source.data() + source.size());
}

}  // namespace emulator::driver
