#include "tokens.h"

#include <algorithm>

namespace emulator::driver {
namespace {

std::size_t after(std::string_view source, std::size_t from, std::string_view ending) {
  const std::size_t at = source.find(ending, from);
  return at == kNowhere ? source.size() : at + ending.size();
}

std::size_t end_of_literal(std::string_view source, std::size_t open) {
  if (source[open] == '"' && open > 0 && source[open - 1] == 'R') {
    const std::string_view delimiter = between(source.substr(open), "\"", "(");
    return after(source, open, ")" + std::string(delimiter) + "\"");
  }
  std::size_t at = open + 1;
  while (at < source.size() && source[at] != source[open] && source[at] != '\n') {
    at += source[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, source.size());
}

std::size_t end_of_word(std::string_view source, std::size_t start) {
  const bool is_number = source[start] >= '0' && source[start] <= '9';
  std::size_t at = start;
  while (at < source.size() &&
         (is_word_character(source[at]) || (is_number && source[at] == '\''))) {
    ++at;
  }
  return at;
}

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view source, std::size_t most) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0, end = 0; at < source.size() && tokens.size() < most; at = end) {
    const std::string_view pair = source.substr(at, 2);
    end = at + 1;
    if (pair == "//" || pair == "/*") {
      end = after(source, at + 2, pair == "//" ? "\n" : "*/");
    } else if (!contains(" \t\r\n\f\v\\", pair.substr(0, 1))) {
      if (pair[0] == '"' || pair[0] == '\'') end = end_of_literal(source, at);
      if (is_word_character(pair[0])) end = end_of_word(source, at);
      tokens.push_back(source.substr(at, end - at));
    }
  }
  return tokens;
}

bool are_three(const Tokens& tokens, std::size_t at, std::string_view mark) {
  return at + 2 < tokens.size() && tokens[at] == mark && tokens[at + 1] == mark &&
         tokens[at + 2] == mark;
}

std::size_t closing_chevrons(const Tokens& tokens, std::size_t at) {
  for (int depth = 0; at < tokens.size() && depth >= 0 && tokens[at] != ";"; ++at) {
    if (is_one_of(tokens[at], {"(", "[", "{"})) ++depth;
    if (is_one_of(tokens[at], {")", "]", "}"})) --depth;
    if (depth == 0 && are_three(tokens, at, ">") && !are_three(tokens, at + 1, ">")) return at;
  }
  return kNowhere;
}

}  // namespace emulator::driver
