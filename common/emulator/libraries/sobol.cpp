// Each dimension after the first has a primitive polynomial over the bits, and as many odd starting
// numbers as its degree. This file is hot.
#include "libraries/sobol.h"

#include <iterator>
#include <vector>

#include "platform/singleton.h"

namespace emulator::libraries {
namespace {

// The starting numbers that S. Joe and F. Y. Kuo chose for the polynomials of degree 1 to 8, one
// after another. Later ones are arbitrary here, which spreads some pairs of dimensions less evenly.
constexpr std::uint8_t kStartingNumbers[] = {
    1,   1,  3,  1,  3,   1,  1,  1,   1,   1,   1,  3,  3,   1,  3,   5,   13,  1,   1,  5,
    5,   17, 1,  1,  5,   5,  5,  1,   1,   7,   11, 19, 1,   1,  5,   1,   1,   1,   1,  1,
    3,   11, 1,  3,  5,   5,  31, 1,   3,   3,   9,  7,  49,  1,  1,   1,   15,  21,  21, 1,
    3,   1,  13, 27, 49,  1,  1,  1,   15,  7,   5,  1,  3,   1,  15,  13,  25,  1,   1,  5,
    5,   19, 61, 1,  3,   7,  11, 23,  15,  103, 1,  3,  7,   13, 13,  15,  69,  1,   1,  3,
    13,  7,  35, 63, 1,   3,  5,  9,   1,   25,  53, 1,  3,   1,  13,  9,   35,  107, 1,  3,
    1,   5,  27, 61, 31,  1,  1,  5,   11,  19,  41, 61, 1,   3,  5,   3,   3,   13,  69, 1,
    1,   7,  13, 1,  19,  1,  1,  3,   7,   5,   13, 19, 59,  1,  1,   3,   9,   25,  29, 41,
    1,   3,  5,  13, 23,  1,  55, 1,   3,   7,   3,  13, 59,  17, 1,   3,   1,   3,   5,  53,
    69,  1,  1,  5,  5,   23, 33, 13,  1,   1,   7,  7,  1,   61, 123, 1,   1,   7,   9,  13,
    61,  49, 1,  3,  3,   5,  3,  55,  33,  1,   3,  1,  15,  31, 13,  49,  245, 1,   3,  5,
    15,  31, 59, 63, 97,  1,  3,  1,   11,  11,  11, 77, 249, 1,  3,   1,   11,  27,  43, 71,
    9,   1,  1,  7,  15,  21, 11, 81,  45,  1,   3,  7,  3,   25, 31,  65,  79,  1,   3,  1,
    1,   19, 11, 3,  205, 1,  1,  5,   9,   19,  21, 29, 157, 1,  3,   7,   11,  1,   33, 89,
    185, 1,  3,  3,  3,   15, 9,  79,  71,  1,   3,  7,  11,  15, 39,  119, 27,  1,   1,  3,
    1,   11, 31, 97, 225, 1,  1,  1,   3,   23,  43, 57, 177, 1,  3,   7,   7,   17,  17, 37,
    71,  1,  3,  1,  5,   27, 63, 123, 213, 1,   1,  3,  5,   11, 43,  53,  133};

struct Polynomial {
  std::uint32_t bits;
  unsigned degree;
  std::size_t first_number;  // the sum of the degrees before it

  std::uint32_t multiply(std::uint32_t a, std::uint32_t b) const {
    std::uint32_t product = 0;
    for (; b != 0; b >>= 1) {
      product ^= a * (b & 1);
      a <<= 1;
      a ^= bits * (a >> degree);
    }
    return product;
  }

  std::uint32_t power_of_x(std::uint32_t exponent) const {
    std::uint32_t result = 1;
    for (std::uint32_t square = multiply(1, 2); exponent != 0; exponent >>= 1) {
      if ((exponent & 1) != 0) result = multiply(result, square);
      square = multiply(square, square);
    }
    return result;
  }

  // The powers of x then run through every remainder but 0 before they come back to 1.
  bool is_primitive() const {
    const std::uint32_t period = (1U << degree) - 1;
    if (power_of_x(period) != 1) return false;
    for (std::uint32_t factor = 3; factor * factor <= period; factor += 2) {
      if (period % factor == 0 && (power_of_x(factor) == 1 || power_of_x(period / factor) == 1))
        return false;
    }
    return true;
  }
};

// They are counted from 0, in the order of their bits.
Polynomial primitive_polynomial(std::size_t number) {
  auto& found = the<std::vector<Polynomial>>();
  if (found.empty()) found.push_back({3, 1, 0});
  while (found.size() <= number) {
    Polynomial next = found.back();
    next.first_number += next.degree;
    do {
      next.bits += 2;
      next.degree += next.bits >> (next.degree + 1);
    } while (!next.is_primitive());
    found.push_back(next);
  }
  return found[number];
}

std::uint64_t arbitrary_bits(std::uint64_t seed) {
  for (int round = 0; round < 3; ++round) seed = ((seed ^ seed >> 29) + 1) * 0x9e3779b97f4a7c15U;
  return seed ^ seed >> 32;
}

}  // namespace

std::array<std::uint64_t, 64> sobol_directions(unsigned dimension) {
  std::array<std::uint64_t, 64> vectors{};
  if (dimension == 0) {
    for (unsigned i = 0; i < 64; ++i) vectors[i] = std::uint64_t{1} << (63 - i);
    return vectors;
  }
  const auto [bits, degree, first_number] = primitive_polynomial(dimension - 1);
  for (unsigned i = 0; i < degree; ++i) {
    const std::size_t at = first_number + i;
    vectors[i] = (at < std::size(kStartingNumbers) ? kStartingNumbers[at] : arbitrary_bits(at) | 1)
                 << (63 - i);
  }
  for (unsigned i = degree; i < 64; ++i) {
    vectors[i] = vectors[i - degree] >> degree;
    for (unsigned back = 1; back <= degree; ++back)
      vectors[i] ^= vectors[i - back] * (bits >> (degree - back) & 1);
  }
  return vectors;
}

std::uint64_t sobol_scramble(unsigned dimension) {
  return arbitrary_bits(~std::uint64_t{dimension});
}

}  // namespace emulator::libraries
