// The numbers behind cuRAND's host API, which come from states of the device API's.
#pragma once

#include <cstring>

#include "curand_kernel.h"
#include "libraries/arrays.h"
#include "libraries/sobol.h"
#include "platform/singleton.h"

namespace emulator::libraries {

struct Distribution {
  enum Kind { kBits, kUniform, kNormal, kLogNormal, kPoisson } kind;
  cudaDataType type;
  double mean = 0, deviation = 1;

  bool comes_in_pairs() const { return kind == kNormal || kind == kLogNormal; }
};

// Writes one number, or a pair.
template <class State>
void draw(const Distribution& distribution, State* state, double* numbers) {
  const bool is_double = distribution.type == CUDA_R_64F;
  if (distribution.kind == Distribution::kBits) *numbers = curand(state);
  if (distribution.kind == Distribution::kPoisson)
    *numbers = curand_poisson(state, distribution.mean);
  if (distribution.kind == Distribution::kUniform)
    *numbers = is_double ? random::uniform_of_53_bits(state) : curand_uniform(state);
  for (int i = 0; distribution.comes_in_pairs() && i < 2; ++i) {
    const double normal = is_double ? curand_normal_double(state) : curand_normal(state);
    numbers[i] = distribution.mean + distribution.deviation * normal;
    if (distribution.kind == Distribution::kLogNormal) numbers[i] = std::exp(numbers[i]);
  }
}

// A pseudorandom generator from one seed and offset on. It deals its output round many states. Work
// that is queued keeps its own alive.
class Sequence {
 public:
  Sequence(bool is_xorwow, std::uint64_t seed, std::uint64_t offset)
      : seed_(seed), position_(offset) {
    states_.resize(is_xorwow ? kXorwowStates : 0);
    for (std::size_t i = 0; i < states_.size(); ++i)
      curand_init(seed, i, offset / kXorwowStates + (i < offset % kXorwowStates ? 1 : 0),
                  &states_[i]);
  }

  void fill(const Distribution& distribution, Address output, std::size_t n) {
    const std::size_t at_once = distribution.comes_in_pairs() ? 2 : 1,
                      bytes = bytes_of(distribution.type);
    for (std::size_t first = 0; first < n; first += at_once) {
      double numbers[2] = {};
      if (states_.empty()) {
        curandStatePhilox4_32_10 state =
            philox_at(distribution.kind == Distribution::kPoisson ? 1024 : bytes / 4);
        draw(distribution, &state, numbers);
        position_ += at_once;
      } else {
        draw(distribution, &states_[position_++ % kXorwowStates], numbers);
      }
      for (std::size_t i = 0; i < at_once; ++i)
        put_number(output + (first + i) * bytes, distribution.type, numbers[i]);
    }
  }

 private:
  static constexpr std::uint64_t kXorwowStates = 4096, kPhiloxStates = 65536;

  // Each state gives four results in a row.
  curandStatePhilox4_32_10 philox_at(std::uint64_t words_each) const {
    curandStatePhilox4_32_10 state;
    const std::uint64_t before = position_ / (4 * kPhiloxStates) * 4 + position_ % 4;
    curand_init(seed_, position_ / 4 % kPhiloxStates, before * words_each, &state);
    return state;
  }

  std::uint64_t seed_, position_;
  std::vector<curandStateXORWOW> states_;
};

template <class Word>
void copy_directions(unsigned dimension, Word* to) {
  constexpr unsigned kBits = 8 * sizeof(Word);
  const auto vectors = sobol_directions(dimension);
  for (unsigned bit = 0; bit < kBits; ++bit)
    to[bit] = static_cast<Word>(vectors[bit] >> (64 - kBits));
}

// Points of Sobol's sequence, from `offset` on. All of one dimension come before the next.
struct Points {
  curandRngType_t type;
  unsigned dimensions;
  std::uint64_t offset;

  bool has_64_bits() const { return type >= CURAND_RNG_QUASI_SOBOL64; }

  template <class Word>
  void fill(const Distribution& distribution, Address output, std::size_t n) const {
    const bool is_scrambled =
        type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
    for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
      Word vectors[8 * sizeof(Word)];
      copy_directions(dimension, vectors);
      random::Sobol<Word, true> state;
      curand_init(vectors, is_scrambled ? sobol_scramble(dimension) : 0, offset, &state);
      for (std::size_t i = 0; i < n / dimensions; ++i, output += bytes_of(distribution.type))
        put_next(distribution, &state, output);
    }
  }

  template <class State>
  static void put_next(const Distribution& distribution, State* state, Address output) {
    if (distribution.kind == Distribution::kBits) {
      const auto bits = curand(state);
      return static_cast<void>(std::memcpy(bytes_at(output), &bits, sizeof bits));
    }
    double number = 0;
    if (distribution.kind == Distribution::kPoisson) {
      number = curand_poisson(state, distribution.mean);
    } else if (distribution.kind == Distribution::kUniform) {
      number =
          distribution.type == CUDA_R_64F ? curand_uniform_double(state) : curand_uniform(state);
    } else {
      number = distribution.mean + distribution.deviation * curand_normal_double(state);
    }
    put_number(output, distribution.type,
               distribution.kind == Distribution::kLogNormal ? std::exp(number) : number);
  }
};

// The tables that a program copies to the device for its own states. They are made once.
template <class Word>
struct SobolTables {
  SobolTables() {
    for (unsigned dimension = 0; dimension < kSobolDimensions; ++dimension) {
      copy_directions(dimension, vectors[dimension]);
      scrambles[dimension] = static_cast<Word>(sobol_scramble(dimension));
    }
  }
  Word vectors[kSobolDimensions][8 * sizeof(Word)];
  Word scrambles[kSobolDimensions];
};

template <class Word>
SobolTables<Word>& sobol_tables() {
  const RuntimeLock lock;
  return the<SobolTables<Word>>();
}

}  // namespace emulator::libraries
