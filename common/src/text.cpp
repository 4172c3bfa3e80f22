#include "workbook/text.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace workbook {
namespace {

using Cells = std::vector<std::string>;

// Headings of two lines become two rows, with one-line headings in the lower.
std::vector<Cells> split_headings(const Cells& headings) {
  Cells upper;
  Cells lower;
  bool two_lines = false;
  for (const std::string& heading : headings) {
    const std::size_t end = heading.find('\n');
    const bool splits = end != std::string::npos;
    upper.push_back(splits ? heading.substr(0, end) : "");
    lower.push_back(splits ? heading.substr(end + 1) : heading);
    two_lines = two_lines || splits;
  }
  if (two_lines) return {upper, lower};
  return {lower};
}

}  // namespace

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string fixed(double number, int decimals) {
  std::string text(std::snprintf(nullptr, 0, "%.*f", decimals, number), ' ');
  std::snprintf(text.data(), text.size() + 1, "%.*f", decimals, number);
  return text;
}

std::string three_digits(double number) {
  if (number == 0 || !std::isfinite(number)) return fixed(number, 0);
  const int magnitude = static_cast<int>(std::floor(std::log10(std::fabs(number))));
  return fixed(number, std::max(0, 2 - magnitude));
}

std::string bytes_text(double bytes) {
  if (bytes < 1024) return fixed(bytes, 0) + " bytes";
  for (const char* unit : {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}) {
    bytes /= 1024;
    if (bytes < 1024) return three_digits(bytes) + " " + unit;
  }
  return "over 1024 EiB";
}

std::string table_text(const std::vector<Cells>& rows) {
  if (rows.empty()) return "";
  std::vector<Cells> lines = split_headings(rows.front());
  lines.insert(lines.end(), rows.begin() + 1, rows.end());

  const std::size_t columns = rows.front().size();
  const auto runs_on = [&](const Cells& line, std::size_t column) {
    return column >= columns || (line.size() < columns && column + 1 == line.size());
  };
  std::vector<std::size_t> widths(columns);
  for (const Cells& line : lines) {
    for (std::size_t column = 0; column < line.size() && !runs_on(line, column); ++column) {
      widths[column] = std::max(widths[column], line[column].size());
    }
  }

  std::string text;
  for (const Cells& line : lines) {
    for (std::size_t column = 0; column < line.size(); ++column) {
      const std::string& cell = line[column];
      const std::string padding(runs_on(line, column) ? 0 : widths[column] - cell.size(), ' ');
      text.append("  ").append(column == 0 ? cell + padding : padding + cell);
    }
    while (!text.empty() && text.back() == ' ') text.pop_back();
    text += '\n';
  }
  return text;
}

}  // namespace workbook
