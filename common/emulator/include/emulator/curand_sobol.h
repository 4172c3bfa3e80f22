// cuRAND's quasirandom generators, for curand_kernel.h. A state walks along one dimension.
#pragma once

#include <math.h>

#include "../curand.h"
#include "math_special.h"

namespace emulator::random {

// Number i is the sum without carry of the direction vectors that the bits of i's Gray code name.
template <class Word, bool kIsScrambled>
struct Sobol {
  static constexpr int kBits = 8 * sizeof(Word);
  Word i, x, c;
  Word direction_vectors[kBits];
};

}  // namespace emulator::random

using curandStateSobol32 = emulator::random::Sobol<unsigned, false>;
using curandStateSobol64 = emulator::random::Sobol<unsigned long long, false>;
using curandStateScrambledSobol32 = emulator::random::Sobol<unsigned, true>;
using curandStateScrambledSobol64 = emulator::random::Sobol<unsigned long long, true>;
using curandStateSobol32_t = curandStateSobol32;
using curandStateSobol64_t = curandStateSobol64;
using curandStateScrambledSobol32_t = curandStateScrambledSobol32;
using curandStateScrambledSobol64_t = curandStateScrambledSobol64;

#define EMULATOR_SOBOL                     \
  template <class Word, bool kIsScrambled> \
  EMULATOR_HOST_DEVICE
#define EMULATOR_SOBOL_STATE ::emulator::random::Sobol<Word, kIsScrambled>* state

EMULATOR_SOBOL void skipahead(unsigned long long count, EMULATOR_SOBOL_STATE) {
  state->i += static_cast<Word>(count);
  state->x = state->c;
  const Word* vector = state->direction_vectors;
  for (Word code = state->i ^ state->i >> 1; code != 0; code >>= 1, ++vector) {
    if ((code & 1) != 0) state->x ^= *vector;
  }
}

EMULATOR_SOBOL void curand_init(const Word* direction_vectors, unsigned long long scramble,
                                unsigned long long offset, EMULATOR_SOBOL_STATE) {
  for (int bit = 0; bit < state->kBits; ++bit)
    state->direction_vectors[bit] = direction_vectors[bit];
  state->i = 0;
  state->c = static_cast<Word>(scramble);
  skipahead(offset, state);
}

template <class Word>
EMULATOR_HOST_DEVICE void curand_init(const Word* direction_vectors, unsigned long long offset,
                                      emulator::random::Sobol<Word, false>* state) {
  curand_init(direction_vectors, 0, offset, state);
}

EMULATOR_SOBOL Word curand(EMULATOR_SOBOL_STATE) {
  const Word number = state->x;
  int bit = 0;
  while (bit + 1 < state->kBits && (state->i >> bit & 1) != 0) ++bit;
  state->x ^= state->direction_vectors[bit];
  ++state->i;
  return number;
}

EMULATOR_SOBOL float curand_uniform(EMULATOR_SOBOL_STATE) {
  return static_cast<float>(curand(state) >> (state->kBits - 32)) * 0x1p-32F + 0x1p-33F;
}

EMULATOR_SOBOL double curand_uniform_double(EMULATOR_SOBOL_STATE) {
  const Word number = curand(state);
  return state->kBits == 32 ? static_cast<double>(number) * 0x1p-32 + 0x1p-32
                            : static_cast<double>(number >> 11) * 0x1p-53 + 0x1p-54;
}

// Box and Muller's pairs would mix two points, so this inverts the distribution, in its nearer
// tail.
EMULATOR_SOBOL double curand_normal_double(EMULATOR_SOBOL_STATE) {
  constexpr int kDropped = sizeof(Word) == 4 ? 0 : 11;
  const Word number = curand(state);
  const bool is_upper = number >> (state->kBits - 1) != 0;
  const double tail = static_cast<double>((is_upper ? ~number : number) >> kDropped) + 0.5;
#ifndef __CUDA_ARCH__
  using emulator::special::normcdfinv;
#endif
  const double normal = normcdfinv(tail * (kDropped == 0 ? 0x1p-32 : 0x1p-53));
  return is_upper ? -normal : normal;
}

EMULATOR_SOBOL float curand_normal(EMULATOR_SOBOL_STATE) {
  return static_cast<float>(curand_normal_double(state));
}

EMULATOR_SOBOL float curand_log_normal(EMULATOR_SOBOL_STATE, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}

EMULATOR_SOBOL double curand_log_normal_double(EMULATOR_SOBOL_STATE, double mean,
                                               double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}

// It inverts the distribution too, with one number of the sequence.
EMULATOR_SOBOL unsigned curand_poisson(EMULATOR_SOBOL_STATE, double lambda) {
  if (lambda > 500)
    return static_cast<unsigned>(round(lambda + sqrt(lambda) * curand_normal_double(state)));
  unsigned count = 0;
  double chance = exp(-lambda);
  for (double rest = curand_uniform_double(state); (rest -= chance) > 1e-15 && chance > 0;)
    chance *= lambda / ++count;
  return count;
}

#undef EMULATOR_SOBOL
#undef EMULATOR_SOBOL_STATE
