#include "files/csv.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <vector>

#include "workbook/errors.h"
#include "workbook/text.h"

namespace nbody {
namespace {

using workbook::UsageError;

constexpr std::array<const char*, 7> column_names = {"mass", "x", "y", "z", "vx", "vy", "vz"};
constexpr const char* header_line = "mass,x,y,z,vx,vy,vz";
constexpr int most_rows_above_header = 1000;
constexpr std::size_t most_file_bytes = 4'000'000'000;  // max_bodies rows of full doubles fit

[[noreturn]] void fail(int line, const std::string& problem) {
  throw UsageError("line " + std::to_string(line) + ": " + problem);
}

// A cell as a message can show it: short, and on one line.
std::string shown(const std::string& cell) {
  std::string text = cell.size() > 40 ? cell.substr(0, 40) + "..." : cell;
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, ' ');
  return "'" + text + "'";
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

std::string tidied(std::string cell) {
  replace_all(cell, "\xC2\xA0", " ");      // a no-break space
  replace_all(cell, "\xE2\x88\x92", "-");  // a typeset minus
  cell.erase(0, cell.find_first_not_of(" \t"));
  cell.erase(cell.find_last_not_of(" \t") + 1);
  return cell;
}

// Splits text into rows of cells. Between quotes, separators and line ends are part of the cell.
class Rows {
 public:
  Rows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  // Moves to the next row. Returns false at the end of the text.
  bool next() {
    if (rest_.empty()) return false;
    line = next_line_;
    cells.assign(1, "");
    in_quotes = false;
    bool at_cell_start = true;
    while (!rest_.empty()) {
      const char c = take();
      if (c == '"' && (in_quotes || at_cell_start)) {
        in_quotes = !in_quotes;
        at_cell_start = true;  // so that a doubled quote opens again
      } else if (c == '\n' && !in_quotes) {
        break;
      } else if (separates(c) && !in_quotes) {
        if (separator_ != ' ' || !cells.back().empty()) cells.emplace_back();
        at_cell_start = true;
      } else {
        cells.back() += c;
        at_cell_start = at_cell_start && c == ' ';
      }
    }
    for (std::string& cell : cells) cell = tidied(cell);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return true;
  }

  char separator() const { return separator_; }

  std::vector<std::string> cells;  // without the empty ones at the end
  int line = 0;                    // where the row begins
  bool in_quotes = false;          // the text ended before a quote was closed

 private:
  bool separates(char c) const { return c == separator_ || (separator_ == ' ' && c == '\t'); }

  // The next character, with every kind of line end as '\n'.
  char take() {
    const char c = rest_.front();
    rest_.remove_prefix(rest_.substr(0, 2) == "\r\n" ? 2 : 1);
    if (c != '\r' && c != '\n') return c;
    ++next_line_;
    return '\n';
  }

  std::string_view rest_;
  char separator_;
  int next_line_ = 1;
};

// The names in a row, if it is a header. NumPy puts a # in front of its headers.
std::vector<std::string> names_in(const Rows& rows) {
  std::vector<std::string> names;
  for (const std::string& cell : rows.cells) {
    if (cell == "#" && rows.separator() == ' ') continue;
    std::string name;
    for (const unsigned char c : cell) {
      if (c != '#' && c != '_' && c != ' ') name += static_cast<char>(std::tolower(c));
    }
    names.push_back(name);
  }
  return names;
}

std::vector<std::string> missing_from(const std::vector<std::string>& names) {
  std::vector<std::string> missing;
  for (const char* wanted : column_names) {
    if (std::find(names.begin(), names.end(), wanted) == names.end()) missing.emplace_back(wanted);
  }
  return missing;
}

// The separator is whichever splits some row into the seven names. Returns the rows at that one.
Rows find_header(std::string_view text) {
  std::vector<std::string> fewest_missing = missing_from({});
  int closest_line = 1;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    Rows rows(text, separator);
    while (rows.line < most_rows_above_header && rows.next()) {
      const std::vector<std::string> missing = missing_from(names_in(rows));
      if (missing.empty()) return rows;
      if (missing.size() < fewest_missing.size()) {
        fewest_missing = missing;
        closest_line = rows.line;
      }
    }
  }
  if (fewest_missing.size() == column_names.size()) {
    fail(1, std::string("there is no header; the file must begin with ") + header_line);
  }
  std::string list;
  for (const std::string& name : fewest_missing) list += (list.empty() ? "" : ", ") + name;
  fail(closest_line, "the header has no column named " + list + "; it needs " + header_line);
}

// Takes out the marks between thousands where they can be nothing else: 1,234.5 or 1.234,5 or 1
// 234.
std::string ungrouped(const std::string& cell) {
  const std::size_t first_mark = cell.find_first_of(".,' ");
  const std::size_t lead = first_mark - cell.find_first_not_of("+-");
  if (first_mark == std::string::npos || lead < 1 || lead > 3) return cell;
  const char mark = cell[first_mark];
  if (std::count_if(cell.begin(), cell.end(), [](char c) { return c == '.' || c == ','; }) == 1 &&
      (mark == '.' || mark == ',')) {
    return cell;
  }
  std::string digits = cell.substr(0, first_mark);
  std::size_t at = first_mark;
  for (; at < cell.size() && cell[at] == mark; at += 4) {
    if (std::min(cell.find_first_not_of("0123456789", at + 1), cell.size()) != at + 4) return cell;
    digits += cell.substr(at + 1, 3);
  }
  return digits + cell.substr(at);
}

// Reads numbers written with a decimal point or a decimal comma, so long as a file keeps to one.
class Numbers {
 public:
  double read(const std::string& cell, const std::string& column, int line) {
    if (cell.empty()) fail(line, column + " has no value");
    const std::string number = ungrouped(cell);
    std::string plain = number;
    std::replace(plain.begin(), plain.end(), ',', '.');
    char* end = nullptr;
    const double value = std::strtod(plain.c_str(), &end);
    // strtod would also take "nan", "inf" and hexadecimal.
    if (*end != '\0' || plain.find_first_not_of("0123456789+-.eE") != std::string::npos) {
      fail(line, column + " is " + shown(cell) + ", which is not a plain number like -1234.5");
    }
    note_decimal_mark(number, line);
    return value;
  }

  // Call it after the last number.
  void require_no_doubt() const {
    if (comma_line_ == 0 || comma_is_decimal_) return;
    fail(comma_line_, "the comma in " + shown(comma_cell_) +
                          " may mark decimals or thousands; write it with a point, or no comma");
  }

 private:
  void note_decimal_mark(const std::string& cell, int line) {
    if (point_line_ == 0 && cell.find('.') != std::string::npos) point_line_ = line;
    const std::size_t comma = cell.find(',');
    if (comma != std::string::npos) {
      if (comma_line_ == 0) {
        comma_line_ = line;
        comma_cell_ = cell;
      }
      const std::size_t first_digit = cell.find_first_not_of("+-");
      const std::size_t whole_digits = comma - first_digit;
      const bool like_thousands = whole_digits >= 1 && whole_digits <= 3 &&
                                  cell[first_digit] != '0' && cell.size() - comma == 4;
      comma_is_decimal_ = comma_is_decimal_ || !like_thousands;
    }
    if (comma_line_ != 0 && point_line_ != 0) {
      fail(comma_line_, shown(comma_cell_) + " has a comma, but line " +
                            std::to_string(point_line_) +
                            " has a point; keep to one decimal mark, and do not group thousands");
    }
  }

  int point_line_ = 0;
  int comma_line_ = 0;
  std::string comma_cell_;
  bool comma_is_decimal_ = false;
};

// Where each of column_names stands among `names`.
std::array<std::size_t, 7> places_of_columns(const std::vector<std::string>& names, int line) {
  std::array<std::size_t, 7> places{};
  for (std::size_t column = 0; column < places.size(); ++column) {
    const std::string name = column_names[column];
    if (std::count(names.begin(), names.end(), name) > 1) fail(line, name + " is named twice");
    places[column] = std::find(names.begin(), names.end(), name) - names.begin();
  }
  return places;
}

// A whole row that begins with #1 or #N/A is a body with a label or a spreadsheet's error.
bool is_comment(const std::vector<std::string>& cells) {
  const std::string& first = cells.front();
  if (first.empty() || first[0] != '#') return false;
  return first == "#" || first[1] == ' ' || cells.size() < column_names.size();
}

void require_in_range(double value, double largest, const std::string& column,
                      const std::string& cell, int line) {
  if (std::fabs(value) <= largest) return;
  char limit[16];
  std::snprintf(limit, sizeof limit, "%g", largest);
  fail(line, column + " is " + shown(cell) + ", beyond the limit of " + limit +
                 "; choose larger units" +
                 (largest < largest_input<double> ? ", or use --fp64" : ""));
}

// With as few digits as will do, so that 0.1 stays 0.1.
template <class Real>
void append_number(std::string& text, Real value) {
  using Limits = std::numeric_limits<Real>;
  char number[32];
  for (int digits = Limits::digits10; digits <= Limits::max_digits10; ++digits) {
    std::snprintf(number, sizeof number, "%.*g", digits, static_cast<double>(value));
    if (static_cast<Real>(std::strtod(number, nullptr)) == value) break;
  }
  text += number;
}

std::string contents_of(const std::string& path) {
  const std::filesystem::path location = std::filesystem::u8path(path);
  std::error_code error;
  std::ifstream file(location, std::ios::binary);
  if (!file || std::filesystem::is_directory(location, error)) {
    throw UsageError("cannot read " + path + ": it must name a file that exists and may be read");
  }
  if (const auto bytes = std::filesystem::file_size(location, error);
      !error && bytes > most_file_bytes) {
    throw UsageError(path + " is larger than the limit of 4 GB");
  }
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

System<double> parse_csv(std::string_view text, double largest) {
  if (text.find('\0') != std::string_view::npos) {
    fail(1, "this is UTF-16 or not text at all; save it as CSV in UTF-8");
  }
  if (text.substr(0, 3) == "\xEF\xBB\xBF") text.remove_prefix(3);  // Excel's byte order mark

  Rows rows = find_header(text);
  const int header_at = rows.line;
  const std::vector<std::string> header = rows.cells;
  const std::vector<std::string> names = names_in(rows);
  const std::array<std::size_t, 7> places = places_of_columns(names, header_at);

  System<double> system;
  Numbers numbers;
  while (rows.next()) {
    std::vector<std::string>& cells = rows.cells;
    if (rows.in_quotes) fail(rows.line, "a quote is opened and never closed");
    if (cells.empty() || is_comment(cells) || cells == header)
      continue;  // joined files repeat the header
    if (cells.size() > names.size()) {
      fail(rows.line, "it has " + std::to_string(cells.size()) + " values, but the header has " +
                          std::to_string(names.size()) + " columns");
    }
    if (system.count() == max_bodies) {
      fail(rows.line, "there are more than " + workbook::with_commas(max_bodies) + " bodies");
    }

    cells.resize(names.size());
    std::array<double, 7> values{};
    for (std::size_t column = 0; column < values.size(); ++column) {
      const std::string name = column_names[column];
      const std::string& cell = cells[places[column]];
      values[column] = numbers.read(cell, name, rows.line);
      require_in_range(values[column], largest, name, cell, rows.line);
    }
    const auto [mass, x, y, z, vx, vy, vz] = values;
    if (mass < 0) fail(rows.line, "mass is " + shown(cells[places[0]]) + ", which is negative");
    system.bodies.push_back({x, y, z, mass});
    system.velocities.push_back({vx, vy, vz});
  }
  numbers.require_no_doubt();
  if (system.count() == 0) fail(header_at, "there are no bodies below the header");
  return system;
}

System<double> read_csv(const std::string& path, double largest) {
  const std::string text = contents_of(path);
  try {
    return parse_csv(text, largest);
  } catch (const UsageError& error) {
    throw UsageError(path + ", " + error.what());
  }
}

template <class Real>
std::string csv_text(const System<Real>& system) {
  std::string text = std::string(header_line) + "\n";
  for (int i = 0; i < system.count(); ++i) {
    const auto [x, y, z, mass] = system.bodies[i];
    const auto [vx, vy, vz] = system.velocities[i];
    for (const Real value : {mass, x, y, z, vx, vy, vz}) {
      append_number(text, value);
      text += ',';
    }
    text.back() = '\n';
  }
  return text;
}

template std::string csv_text(const System<float>&);
template std::string csv_text(const System<double>&);

}  // namespace nbody
