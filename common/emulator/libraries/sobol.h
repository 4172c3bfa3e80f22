// The direction vectors of Sobol's quasirandom sequence.
#pragma once

#include <array>
#include <cstdint>

namespace emulator::libraries {

constexpr unsigned kSobolDimensions = 20000;

// For 64-bit numbers. Those for 32 bits are the high halves of the first 32.
std::array<std::uint64_t, 64> sobol_directions(unsigned dimension);
// What a scrambled sequence adds to each number of this dimension, bit by bit with no carry.
std::uint64_t sobol_scramble(unsigned dimension);

}  // namespace emulator::libraries
