// Reading the values of options. CLI11's own conversions take "-1" as a huge unsigned number and
// "010" as eight, and their messages name no range.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace workbook {

// Each throws UsageError, naming `option` and what it takes.
std::uint64_t parse_count(const std::string& option, const std::string& text, std::uint64_t least,
                          std::uint64_t most);
double parse_number(const std::string& option, const std::string& text);
std::vector<std::size_t> parse_size(const std::string& option, const std::string& text,
                                    std::size_t axes);

// Returns the choice as it is spelt in `choices`. Letter case and - for _ make no difference.
std::string parse_choice(const std::string& option, const std::string& text,
                         const std::vector<std::string>& choices);

}  // namespace workbook
