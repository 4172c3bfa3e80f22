// cuRAND's device API. docs/emulator-libraries.md says which sequences equal NVIDIA's.
#pragma once

#include <math.h>

#include "curand.h"
#include "emulator/curand_sobol.h"

namespace emulator::random {

// The Box-Muller transform makes normal numbers in pairs, and the second waits here for the next
// call of the same function.
struct Spares {
  enum { kNone, kNormal, kLogNormal };
  int float_kind, double_kind;
  float a_float;
  double a_double;
};

// Takes XORWOW's five words on by subsequence * 2^67 + offset steps.
void skip_xorwow(unsigned* words, unsigned long long subsequence, unsigned long long offset);

}  // namespace emulator::random

// Marsaglia's xorshift generator with a Weyl sequence added.
struct curandStateXORWOW {
  unsigned d, v[5];
  emulator::random::Spares spares;
};
// The counter-based generator of Salmon, Moraes, Dror and Shaw.
struct curandStatePhilox4_32_10 {
  unsigned long long position, subsequence;  // the counter; a position holds four numbers
  unsigned output[4];
  unsigned long long key;
  unsigned used;
  emulator::random::Spares spares;
};
// This one has only the name: its numbers are Philox's.
struct curandStateMRG32k3a : curandStatePhilox4_32_10 {};

using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;
using curandStateMRG32k3a_t = curandStateMRG32k3a;

namespace emulator::random {

constexpr unsigned kWeylStep = 362437;

EMULATOR_HOST_DEVICE void skip(curandStateXORWOW* state, unsigned long long subsequence,
                               unsigned long long offset) {
  unsigned* v = state->v;
#ifdef __CUDA_ARCH__
  asm("emulator.skip_xorwow {%0, %1, %2, %3, %4}, %5, %6;"
      : "+r"(v[0]), "+r"(v[1]), "+r"(v[2]), "+r"(v[3]), "+r"(v[4])
      : "l"(subsequence), "l"(offset));
#else
  skip_xorwow(v, subsequence, offset);
#endif
  state->d += kWeylStep * static_cast<unsigned>(offset);
}

EMULATOR_HOST_DEVICE void skip(curandStatePhilox4_32_10* state, unsigned long long subsequence,
                               unsigned long long offset) {
  state->used += static_cast<unsigned>(offset % 4);
  const unsigned long long steps = offset / 4 + state->used / 4;
  state->used %= 4;
  state->position += steps;
  state->subsequence += subsequence + (state->position < steps ? 1 : 0);

  auto a = static_cast<unsigned>(state->position), b = static_cast<unsigned>(state->position >> 32);
  auto c = static_cast<unsigned>(state->subsequence),
       d = static_cast<unsigned>(state->subsequence >> 32);
  const auto low = static_cast<unsigned>(state->key),
             high = static_cast<unsigned>(state->key >> 32);
  for (unsigned round = 0; round < 10; ++round) {
    const unsigned long long first = 0xD2511F53ULL * a, second = 0xCD9E8D57ULL * c;
    a = static_cast<unsigned>(second >> 32) ^ b ^ (low + round * 0x9E3779B9U);
    c = static_cast<unsigned>(first >> 32) ^ d ^ (high + round * 0xBB67AE85U);
    b = static_cast<unsigned>(second);
    d = static_cast<unsigned>(first);
  }
  state->output[0] = a;
  state->output[1] = b;
  state->output[2] = c;
  state->output[3] = d;
}

}  // namespace emulator::random

EMULATOR_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                      unsigned long long offset, curandStateXORWOW* state) {
  const unsigned low = 1099087573U * (static_cast<unsigned>(seed) ^ 0xaad26b49U);
  const unsigned high = 2591861531U * (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefddU);
  *state = {6615241 + low + high,
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
            {}};
  emulator::random::skip(state, subsequence, offset);
}

EMULATOR_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                      unsigned long long offset, curandStatePhilox4_32_10* state) {
  *state = {0, 0, {}, seed, 0, {}};
  emulator::random::skip(state, subsequence, offset);
}

EMULATOR_HOST_DEVICE unsigned curand(curandStateXORWOW* state) {
  unsigned* v = state->v;
  const unsigned oldest = v[0] ^ v[0] >> 2, newest = v[4];
  v[0] = v[1];
  v[1] = v[2];
  v[2] = v[3];
  v[3] = newest;
  return (v[4] = newest ^ newest << 4 ^ oldest ^ oldest << 1) +
         (state->d += emulator::random::kWeylStep);
}

EMULATOR_HOST_DEVICE unsigned curand(curandStatePhilox4_32_10* state) {
  // Indexing by a variable would move the whole state from registers to local memory.
  const unsigned a = state->output[0], b = state->output[1];
  const unsigned c = state->output[2], d = state->output[3];
  const unsigned number = state->used < 2 ? (state->used == 0 ? a : b) : (state->used == 2 ? c : d);
  if (++state->used == 4) emulator::random::skip(state, 0, 0);
  return number;
}

template <class State>
EMULATOR_HOST_DEVICE void skipahead(unsigned long long count, State* state) {
  emulator::random::skip(state, 0, count);
}
template <class State>
EMULATOR_HOST_DEVICE void skipahead_sequence(unsigned long long count, State* state) {
  emulator::random::skip(state, count, 0);
}
EMULATOR_HOST_DEVICE void skipahead_subsequence(unsigned long long count,
                                                curandStateMRG32k3a* state) {
  emulator::random::skip(state, count, 0);
}

namespace emulator::random {

template <class State>
EMULATOR_HOST_DEVICE double uniform_of_53_bits(State* state) {
  const unsigned long long first = curand(state), second = curand(state);
  return static_cast<double>(first ^ second << 21) * 0x1p-53 + 0x1p-54;
}

}  // namespace emulator::random

// Uniform numbers are above 0, and may be 1.
template <class State>
EMULATOR_HOST_DEVICE float curand_uniform(State* state) {
  return static_cast<float>(curand(state)) * 0x1p-32F + 0x1p-33F;
}
EMULATOR_HOST_DEVICE double curand_uniform_double(curandStateXORWOW* state) {
  return emulator::random::uniform_of_53_bits(state);
}
EMULATOR_HOST_DEVICE double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return curand(state) * 0x1p-32 + 0x1p-32;
}

template <class State>
EMULATOR_HOST_DEVICE float2 curand_normal2(State* state) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state)));
  const float angle = 6.2831855F * curand_uniform(state);
  return {radius * sinf(angle), radius * cosf(angle)};
}
template <class State>
EMULATOR_HOST_DEVICE double2 curand_normal2_double(State* state) {
  const double radius = sqrt(-2 * log(emulator::random::uniform_of_53_bits(state)));
  const double angle = 6.283185307179586 * emulator::random::uniform_of_53_bits(state);
  return {radius * sin(angle), radius * cos(angle)};
}

namespace emulator::random {

template <class State>
EMULATOR_HOST_DEVICE float next_normal(State* state, int kind) {
  const bool is_there = state->spares.float_kind == kind;
  state->spares.float_kind = is_there ? Spares::kNone : kind;
  if (is_there) return state->spares.a_float;
  const float2 pair = curand_normal2(state);
  state->spares.a_float = pair.y;
  return pair.x;
}
template <class State>
EMULATOR_HOST_DEVICE double next_normal_double(State* state, int kind) {
  const bool is_there = state->spares.double_kind == kind;
  state->spares.double_kind = is_there ? Spares::kNone : kind;
  if (is_there) return state->spares.a_double;
  const double2 pair = curand_normal2_double(state);
  state->spares.a_double = pair.y;
  return pair.x;
}

}  // namespace emulator::random

template <class State>
EMULATOR_HOST_DEVICE float curand_normal(State* state) {
  return emulator::random::next_normal(state, emulator::random::Spares::kNormal);
}
template <class State>
EMULATOR_HOST_DEVICE double curand_normal_double(State* state) {
  return emulator::random::next_normal_double(state, emulator::random::Spares::kNormal);
}
template <class State>
EMULATOR_HOST_DEVICE float curand_log_normal(State* state, float mean, float deviation) {
  using namespace emulator::random;
  return expf(mean + deviation * next_normal(state, Spares::kLogNormal));
}
template <class State>
EMULATOR_HOST_DEVICE double curand_log_normal_double(State* state, double mean, double deviation) {
  using namespace emulator::random;
  return exp(mean + deviation * next_normal_double(state, Spares::kLogNormal));
}
template <class State>
EMULATOR_HOST_DEVICE float2 curand_log_normal2(State* state, float mean, float deviation) {
  const float2 pair = curand_normal2(state);
  return {expf(mean + deviation * pair.x), expf(mean + deviation * pair.y)};
}

// It counts the arrivals of a Poisson process. For a large mean, a normal number is as good.
template <class State>
EMULATOR_HOST_DEVICE unsigned curand_poisson(State* state, double lambda) {
  if (lambda > 500)
    return static_cast<unsigned>(round(lambda + sqrt(lambda) * curand_normal_double(state)));
  unsigned count = 0;
  for (double rest = exp(lambda); (rest *= curand_uniform(state)) > 1;) ++count;
  return count;
}

// Philox gives four numbers at once.
EMULATOR_HOST_DEVICE uint4 curand4(curandStatePhilox4_32_10* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}
EMULATOR_HOST_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
          curand_uniform(state)};
}
EMULATOR_HOST_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  return {emulator::random::uniform_of_53_bits(state), emulator::random::uniform_of_53_bits(state)};
}
EMULATOR_HOST_DEVICE float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}
