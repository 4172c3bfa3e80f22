// C++ source as tokens, before preprocessing. Comments and white space are left out.
#pragma once

#include "text.h"

namespace emulator::driver {

// Each is a view of `source`, so its place is known. A punctuation mark is a token by itself.
std::vector<std::string_view> tokens_of(std::string_view source, std::size_t most = kNowhere);

using Tokens = std::vector<std::string_view>;
bool are_three(const Tokens& tokens, std::size_t at, std::string_view mark);
// The first of the marks that end the launch whose settings begin at `at`, or kNowhere.
std::size_t closing_chevrons(const Tokens& tokens, std::size_t at);

}  // namespace emulator::driver
