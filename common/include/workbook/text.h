/// @file
/// Numbers and tables for people to read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace workbook {

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

/// `number` with this many digits after the point.
std::string fixed(double number, int decimals);

/// `number` with at least three significant digits and no exponent: "0.0123", "12.3", "1234".
std::string three_digits(double number);

/// 1536 as "1.50 KiB".
std::string bytes_text(double bytes);

/// Lines up `rows` in columns, the first to the left and the rest to the right. The first row holds
/// the headings, where a `\n` starts a second line. A row with fewer cells than the headings lets
/// its last cell run on, which suits a remark such as "skipped".
std::string table_text(const std::vector<std::vector<std::string>>& rows);

}  // namespace workbook
