#include "parse.h"

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "workbook/errors.h"
#include "workbook/text.h"

namespace workbook {
namespace {

std::string simplified(std::string text) {
  for (char& letter : text) {
    letter =
        letter == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

}  // namespace

std::uint64_t parse_count(const std::string& option, const std::string& text, std::uint64_t least,
                          std::uint64_t most) {
  std::uint64_t count = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error == std::errc::invalid_argument || stop != end ||
      (error == std::errc() && count < least)) {
    throw UsageError(option + " takes a whole number of at least " + std::to_string(least) +
                     ", in digits alone, not '" + text + "'");
  }
  if (error == std::errc::result_out_of_range || count > most) {
    throw UsageError(option + " " + text + " is too large: the most is " + with_commas(most));
  }
  return count;
}

double parse_number(const std::string& option, const std::string& text) {
  char* stop = nullptr;
  const double number = std::strtod(text.c_str(), &stop);
  if (text.empty() || *stop != '\0' || !std::isfinite(number)) {
    throw UsageError(option + " takes a finite number such as 0.01, not '" + text + "'");
  }
  return number;
}

std::vector<std::size_t> parse_size(const std::string& option, const std::string& text,
                                    std::size_t axes) {
  if (axes == 1) return {static_cast<std::size_t>(parse_count(option, text, 1, SIZE_MAX))};
  std::vector<std::size_t> size;
  for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
    end = text.find_first_of("xX", begin);
    size.push_back(parse_count(option, text.substr(begin, end - begin), 1, SIZE_MAX));
  }
  if (size.size() != 1 && size.size() != axes) {
    throw UsageError(option + " takes one number, or " + std::to_string(axes) +
                     " joined by x, not '" + text + "'");
  }
  return size;
}

std::string parse_choice(const std::string& option, const std::string& text,
                         const std::vector<std::string>& choices) {
  std::string list;
  for (const std::string& choice : choices) {
    if (simplified(choice) == simplified(text)) return choice;
    list += (list.empty() ? "" : ", ") + choice;
  }
  throw UsageError(option + " takes one of " + list + ", not '" + text + "'");
}

}  // namespace workbook
