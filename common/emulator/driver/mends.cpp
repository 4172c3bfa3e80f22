#include "mends.h"

#include <cctype>

#include "tokens.h"

namespace emulator::driver {
namespace {

// Moves what stands between the three marks to behind them, so that the length stays.
void close_up(std::string& source, const Tokens& tokens, std::size_t first) {
  const std::size_t start = tokens[first].data() - source.data();
  for (std::size_t next = 1; next < 3; ++next) {
    for (std::size_t at = tokens[first + next].data() - source.data(); at > start + next; --at) {
      std::swap(source[at], source[at - 1]);
    }
  }
}

}  // namespace

std::string with_chevrons_joined(std::string source) {
  const Tokens tokens = tokens_of(source);
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (!are_three(tokens, at, "<") || tokens[at - 1] == "operator") continue;
    const std::size_t end = closing_chevrons(tokens, at + 3);
    close_up(source, tokens, at);
    if (end != kNowhere) close_up(source, tokens, end);
    at = end != kNowhere ? end + 2 : at + 2;
  }
  return source;
}

std::string with_sizes_typed(const std::string& source) {
  const Tokens tokens = tokens_of(source);
  std::string mended;
  const char* copied = source.data();
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (!are_three(tokens, at, "<") || tokens[at - 1] == "operator") continue;
    const std::size_t end = closing_chevrons(tokens, at + 3);
    for (int depth = 0; end != kNowhere && at < end; ++at) {
      if (depth == 0 && tokens[at] == "{" && is_one_of(tokens[at - 1], {"<", ","})) {
        mended.append(copied, tokens[at].data()).append("dim3");
        copied = tokens[at].data();
      }
      depth += is_one_of(tokens[at], {"(", "[", "{"}) - is_one_of(tokens[at], {")", "]", "}"});
    }
  }
  return mended.append(copied, source.data() + source.size());
}

std::string with_percent_signs_doubled(const std::string& source) {
  const Tokens tokens = tokens_of(source);
  std::string mended;
  const char* copied = source.data();
  for (std::size_t first = 0; first < tokens.size(); ++first) {
    if (!is_one_of(tokens[first], {"asm", "__asm", "__asm__"})) continue;
    std::size_t end = first;
    while (end < tokens.size() && !is_one_of(tokens[end], {":", ")", ";"})) ++end;
    if (end == tokens.size() || tokens[end] != ":") continue;
    for (; first < end; ++first) {
      const std::string_view text = tokens[first];
      for (std::size_t at = text.find('%'); at != kNowhere && at + 2 < text.size();
           at = text.find('%', at + 2)) {
        // One letter and then a number is an operand with a modifier.
        const auto second = static_cast<unsigned char>(text[at + 1]),
                   third = static_cast<unsigned char>(text[at + 2]);
        if (std::isalpha(second) == 0 || std::isdigit(third) != 0) continue;
        mended.append(copied, text.data() + at).append("%");
        copied = text.data() + at;
      }
    }
  }
  return mended.append(copied, source.data() + source.size());
}

// `__shared__ T a[4];` becomes a typedef, and `a` a reference to raw shared memory of that size.
std::string with_constructor_dropped(std::string source, std::size_t offset) {
  const Tokens tokens = tokens_of(source);
  std::size_t first = 0;
  while (first < tokens.size() && tokens[first].data() < source.data() + offset) ++first;
  if (first == tokens.size()) return source;
  while (first > 0 && !is_one_of(tokens[first - 1], {";", "{", "}"})) --first;

  std::string mended, references;
  const char* copied = source.data();
  const auto replace = [&](std::string_view token, const std::string& text) {
    mended.append(copied, token.data()).append(text);
    copied = token.data() + token.size();
  };
  bool is_shared = false;
  int depth = 0, angles = 0;
  for (std::size_t at = first; at + 1 < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    depth += is_one_of(token, {"(", "["}) - is_one_of(token, {")", "]"});
    if (depth > 0) continue;
    angles += (token == "<") - (token == ">");
    if (angles > 0) continue;
    if (is_one_of(token, {"=", "{"})) break;
    if (token == "__shared__") {
      is_shared = true;
      replace(token, "typedef   ");
    } else if (is_one_of(token, {"static", "__device__"})) {
      replace(token, std::string(token.size(), ' '));
    } else if (token == ";" && is_shared && !references.empty()) {
      replace(token, ";" + references);
      return mended.append(copied);
    } else if (is_word_character(token[0]) && is_one_of(tokens[at + 1], {"[", ",", ";"})) {
      replace(token, std::string(token) + "_type_");
      references += " EMULATOR_UNCONSTRUCTED(" + std::string(token) + ")";
    }
  }
  return source;
}

}  // namespace emulator::driver
