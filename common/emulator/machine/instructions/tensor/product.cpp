// This file is hot.
// Floating-point products are added as Hopper adds them, which is not as IEEE 754 would: small
// terms are cut off, and a float result is rounded toward zero. Long sums drift as on the card.
#include "machine/instructions/tensor/product.h"

#include <algorithm>
#include <cmath>

#include "machine/lanewise.h"

namespace emulator::tensor {
namespace {

using Word = std::uint32_t;
constexpr int kExponentOfZero = -400;  // so low that even its products are never the largest

unsigned unused_bits(const DataType& type) {
  return type.bits -
         static_cast<unsigned>(1 + type.format.exponent_bits + type.format.fraction_bits);
}
double value_in(const DataType& type, Word bits) {
  return value_of(bits >> unused_bits(type), type.format);
}

template <unsigned Most>
struct Numbers {
  float significands[Most];  // with their signs
  int exponents[Most];
  bool has_special;

  EMULATOR_ALWAYS_INLINE void split(const DataType& type, const Word* words, unsigned count,
                                    Word flips_sign = 0) {
    const int fraction_bits = type.format.fraction_bits, bias = type.format.bias();
    const unsigned sign_bit = type.bits - 1, unused = unused_bits(type);
    const Word magnitudes = (1U << sign_bit) - 1;
    const auto largest = static_cast<int>(type.format.largest());
    const auto unit = same_bits<float>((127 - fraction_bits) << 23);
    Word specials = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto magnitude = static_cast<int>((words[i] & magnitudes) >> unused);
      const int field = std::max(magnitude >> fraction_bits, 1);
      const auto whole = static_cast<float>(magnitude - ((field - 1) << fraction_bits));
      const Word sign = ((words[i] >> sign_bit) ^ flips_sign) << 31;
      significands[i] = same_bits<float>(same_bits<Word>(whole * unit) | sign);
      exponents[i] = magnitude == 0 ? kExponentOfZero : field - bias;
      specials |= static_cast<Word>(magnitude > largest);
    }
    has_special = specials != 0;
  }
};

// The whole part of significand * 2^exponent.
EMULATOR_ALWAYS_INLINE int cut(float significand, int exponent) {
  return static_cast<int>(significand * same_bits<float>(std::max(exponent + 127, 0) << 23));
}

using Operand = Numbers<Product::kMostInA>;
using Sums = Numbers<Product::kMostRows * kStrip>;

// One step for one row of a strip. Each term is below 2^27, so 16 of them fit an int.
EMULATOR_ALWAYS_INLINE void add_step(const Product& product, const Operand& a, const Operand& b,
                                     const Sums& c, unsigned row, unsigned first, double* totals) {
  const std::size_t in_a = place_of(product.k, first, row), in_b = first * kStrip;
  const std::size_t in_c = row * kStrip, end = product.step * kStrip;
  int lowest[kStrip], sums[kStrip] = {};  // `lowest` is the exponent of the last bit that is kept
  for (std::size_t j = 0; j < kStrip; ++j) lowest[j] = c.exponents[in_c + j];
  for (std::size_t at = 0; at < end; at += kStrip) {
    for (std::size_t j = 0; j < kStrip; ++j)
      lowest[j] = std::max(lowest[j], a.exponents[in_a + at] + b.exponents[in_b + at + j]);
  }
  for (int& exponent : lowest) exponent -= static_cast<int>(product.kept_bits);
  for (std::size_t at = 0; at < end; at += kStrip) {
    for (std::size_t j = 0; j < kStrip; ++j) {
      sums[j] += cut(a.significands[in_a + at] * b.significands[in_b + at + j],
                     a.exponents[in_a + at] + b.exponents[in_b + at + j] - lowest[j]);
    }
  }
  for (std::size_t j = 0; j < kStrip; ++j) {
    const double before = cut(c.significands[in_c + j], c.exponents[in_c + j] - lowest[j]);
    const auto unit = same_bits<double>(static_cast<std::uint64_t>(lowest[j] + 1023) << 52);
    totals[in_c + j] = (before + sums[j]) * unit;
  }
}

// Infinities and NaNs follow the usual rules.
void add_specials(const Product& product, const Word* a, const Word* b, const DataType& type,
                  const Word* sums, unsigned first, double* totals) {
  for (unsigned i = 0; i < product.m * kStrip; ++i) {
    double total = value_in(type, sums[i]);
    for (unsigned depth = first; depth < first + product.step; ++depth) {
      const double term = value_in(*product.a, a[place_of(product.k, depth, i / kStrip)]) *
                          value_in(*product.b, b[depth * kStrip + i % kStrip]);
      total += product.negates ? -term : term;
    }
    if (!std::isfinite(total)) totals[i] = total;
  }
}

EMULATOR_ALWAYS_INLINE void round_totals(const Product& product, const double* totals, Word* sums) {
  const std::size_t count = product.m * kStrip;
  const bool is_float = product.d == &kF32;
  const Word kept = ~Word{0} << (23 - std::min(product.kept_bits, 23U));
  Word unusual = is_float ? 0 : 1;
  for (std::size_t i = 0; i < count; ++i) {
    const auto shortened = same_bits<double>(same_bits<std::uint64_t>(totals[i]) >> 29 << 29);
    const auto bits = same_bits<Word>(static_cast<float>(shortened));
    sums[i] = bits & kept;
    const Word field = bits >> 23 & 0xff;
    unusual |= static_cast<Word>(field == 0xff) | (static_cast<Word>(field <= 1) & (bits != 0));
  }
  for (std::size_t i = 0; unusual != 0 && i < count; ++i) {
    const bool is_cut = is_float && std::abs(totals[i]) < 0x1p128;  // beyond that it is infinite
    sums[i] = static_cast<Word>(
        rounded(totals[i], product.d->format, is_cut ? Rounding::kTowardZero : Rounding::kNearest));
    if (is_cut) sums[i] &= kept;
    if (sums[i] == product.d->format.sign()) sums[i] = 0;  // it never gives -0
  }
}

EMULATOR_ALWAYS_INLINE void multiply_floats(const Product& product, const Word* a, const Word* b,
                                            Word* sums) {
  Operand from_a, from_b;
  Sums before;
  double totals[Product::kMostRows * kStrip];
  from_a.split(*product.a, a, product.m * product.k, product.negates ? 1 : 0);
  for (unsigned strip = 0; strip < product.n / kStrip; ++strip) {
    from_b.split(*product.b, b, product.k * kStrip);
    for (unsigned first = 0; first < product.k; first += product.step) {
      const DataType& type = first == 0 ? *product.c : *product.d;
      before.split(type, sums, product.m * kStrip);
      for (unsigned row = 0; row < product.m; ++row)
        add_step(product, from_a, from_b, before, row, first, totals);
      if (from_a.has_special || from_b.has_special || before.has_special)
        add_specials(product, a, b, type, sums, first, totals);
      round_totals(product, totals, sums);
    }
    b += product.k * kStrip;
    sums += product.m * kStrip;
  }
}

#ifdef EMULATOR_CHOOSES_VECTORS
__attribute__((target("avx2"))) void multiply_floats_wide(const Product& product, const Word* a,
                                                          const Word* b, Word* sums) {
  multiply_floats(product, a, b, sums);
}
#endif

void multiply_doubles(const Product& product, const Word* a, const Word* b, Word* sums) {
  const auto at = [](const Word* matrix, unsigned place) {
    return same_bits<double>(std::uint64_t{matrix[2 * place + 1]} << 32 | matrix[2 * place]);
  };
  for (unsigned row = 0; row < product.m; ++row) {
    for (unsigned column = 0; column < product.n; ++column) {
      const unsigned place = place_of(product.m, row, column);
      double sum = at(sums, place);
      for (unsigned depth = 0; depth < product.k; ++depth) {
        sum = fused_exactly(at(a, place_of(product.k, depth, row)),
                            at(b, place_of(product.k, depth, column)), sum);
      }
      sums[2 * place] = static_cast<Word>(same_bits<std::uint64_t>(sum));
      sums[2 * place + 1] = static_cast<Word>(same_bits<std::uint64_t>(sum) >> 32);
    }
  }
}

void multiply_integers(const Product& product, const Word* a, const Word* b, Word* sums) {
  const auto sign_of = [](const DataType* type) {
    return type->name[0] == 's' ? 1 << (type->bits - 1) : 0;
  };
  const int sign_a = sign_of(product.a), sign_b = sign_of(product.b);
  for (unsigned first = 0; first < product.n; first += kStrip, b += product.k * kStrip) {
    for (unsigned row = 0; row < product.m; ++row, sums += kStrip) {
      int terms[kStrip] = {};
      for (std::size_t depth = 0; depth < product.k; ++depth) {
        const int from_a =
            (static_cast<int>(a[place_of(product.k, 0, row) + depth * kStrip]) ^ sign_a) - sign_a;
        for (std::size_t j = 0; j < kStrip; ++j)
          terms[j] += from_a * ((static_cast<int>(b[depth * kStrip + j]) ^ sign_b) - sign_b);
      }
      for (unsigned j = 0; j < kStrip; ++j) {
        const std::int64_t sum = std::int64_t{same_bits<std::int32_t>(sums[j])} + terms[j];
        sums[j] = static_cast<Word>(
            product.saturates ? std::clamp<std::int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
      }
    }
  }
}

}  // namespace

void multiply(const Product& product, const Word* a, const Word* b, Word* sums) {
  if (product.adds_c_last) {
    Product alone = product;
    alone.adds_c_last = false;
    Word products[Product::kMostRows * kStrip] = {};
    multiply(alone, a, b, products);
    for (unsigned i = 0; i < product.m * product.n; ++i) {
      const double sum = value_in(*product.c, sums[i]) + value_in(*product.d, products[i]);
      sums[i] = static_cast<Word>(rounded(sum, product.d->format));
    }
    return;
  }
  if (product.a == &kF64) return multiply_doubles(product, a, b, sums);
  if (!product.a->is_float()) return multiply_integers(product, a, b, sums);
#ifdef EMULATOR_CHOOSES_VECTORS
  if (has_wide_vectors()) return multiply_floats_wide(product, a, b, sums);
#endif
  multiply_floats(product, a, b, sums);
}

}  // namespace emulator::tensor
