// cuRAND's host API.
#include <algorithm>
#include <deque>
#include <memory>

#include "libraries/sequences.h"
#include "platform/singleton.h"
#include "platform/text.h"

struct curandGenerator_st {
  bool is_live, is_on_host;
  curandRngType_t type;
  unsigned dimensions = 1;
  std::uint64_t points = 0;  // that a quasirandom generator has given
  std::uint64_t seed = 0, offset = 0;
  cudaStream_t stream = nullptr;
  std::shared_ptr<void> sequence{};  // null until it is needed

  bool is_quasirandom() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
};

namespace emulator::libraries {
namespace {

using Generators = std::deque<curandGenerator_st>;

curandStatus_t with(curandGenerator_t generator, const std::function<void()>& body) {
  const RuntimeLock lock;
  const Generators& all = the<Generators>();
  if (std::none_of(all.begin(), all.end(),
                   [&](const auto& each) { return &each == generator && each.is_live; })) {
    report_bad_handle("cuRAND generator");
    return CURAND_STATUS_NOT_INITIALIZED;
  }
  try {
    body();
  } catch (const Refused& refused) {
    if (refused.cause == Refused::kBadType) return CURAND_STATUS_TYPE_ERROR;
    return refused.cause == Refused::kUnsupported ? CURAND_STATUS_LENGTH_NOT_MULTIPLE
                                                  : CURAND_STATUS_LAUNCH_FAILURE;
  }
  return sticky_error == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_PREEXISTING_FAILURE;
}

curandStatus_t create(curandGenerator_t* generator, curandRngType_t type, bool is_on_host) {
  const RuntimeLock lock;
  if (generator == nullptr) return CURAND_STATUS_INITIALIZATION_FAILED;
  if (type < CURAND_RNG_PSEUDO_DEFAULT || type > CURAND_RNG_QUASI_SCRAMBLED_SOBOL64) {
    report({"library-argument", "cuRAND has no generator of this type", current_origin(),
            "CURAND_RNG_PSEUDO_DEFAULT suits most programs."});
    return CURAND_STATUS_TYPE_ERROR;
  }
  *generator = &the<Generators>().emplace_back(curandGenerator_st{true, is_on_host, type});
  return CURAND_STATUS_SUCCESS;
}

// Takes the next numbers from the generator now, and gives what will write them.
std::function<void(Address)> take_numbers(const Call& caller, curandGenerator_st& generator,
                                          std::size_t n, const Distribution& distribution) {
  if (generator.is_quasirandom()) {
    if (n % generator.dimensions != 0) {
      caller.refuse(Refused::kUnsupported, "library-argument",
                    text(" is asked for ", n, " numbers in ", generator.dimensions, " dimensions"),
                    "The count is that of the points times that of the dimensions.");
    }
    const Points points{generator.type, generator.dimensions, generator.offset + generator.points};
    generator.points += n / generator.dimensions;
    return [=](Address output) {
      if (points.has_64_bits()) return points.fill<unsigned long long>(distribution, output, n);
      points.fill<unsigned>(distribution, output, n);
    };
  }
  if (distribution.comes_in_pairs() && n % 2 != 0) {
    caller.refuse(Refused::kUnsupported, "library-argument",
                  text(" is asked for an odd count, ", n),
                  "Normal numbers are made in pairs. Allocate and ask for one more.");
  }
  if (!generator.sequence)
    generator.sequence = std::make_shared<Sequence>(generator.type <= CURAND_RNG_PSEUDO_XORWOW,
                                                    generator.seed, generator.offset);
  return [=, sequence = std::static_pointer_cast<Sequence>(generator.sequence)](Address output) {
    sequence->fill(distribution, output, n);
  };
}

// For a call that suits only some generators. The others give CURAND_STATUS_TYPE_ERROR.
void require_type(bool suits, const char* function, const char* advice) {
  if (!suits)
    Call(function).refuse(Refused::kBadType, "library-argument",
                          " is given a generator of the wrong type", advice);
}

curandStatus_t generate(const char* function, curandGenerator_t generator, const void* output,
                        std::size_t n, const Distribution& distribution) {
  return with(generator, [&] {
    const Call caller(function);
    require_type(
        distribution.kind != Distribution::kBits ||
            (generator->type >= CURAND_RNG_QUASI_SOBOL64) == (bytes_of(distribution.type) == 8),
        function,
        "curandGenerateLongLong is for the 64-bit Sobol generators, and curandGenerate for all "
        "others.");
    const auto fill = take_numbers(caller, *generator, n, distribution);
    const auto count = static_cast<std::int64_t>(std::min<std::size_t>(n, INT64_MAX));
    const Array array{"the output", address_of(output), distribution.type, count, 1, count};
    if (generator->is_on_host) {
      caller.check_on_host(array.name, output,
                           "A generator for device memory comes from curandCreateGenerator.");
      if (Region* region = region_containing(array.address))
        mark_written(*region, {array.address, n * bytes_of(array.type)});
      return fill(array.address);
    }
    caller.check(array);
    caller.queue(generator->stream, [=](const Call& call) {
      call.open(array, true);
      fill(array.address);
    });
  });
}

}  // namespace
}  // namespace emulator::libraries

using namespace emulator::libraries;

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, false);
}
curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return with(generator, [&] { *generator = {}; });
}

curandStatus_t curandGetVersion(int* version) {
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return with(generator, [&] { generator->stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return with(generator, [&] {
    require_type(!generator->is_quasirandom(), "curandSetPseudoRandomGeneratorSeed",
                 "A quasirandom sequence has no seed. An offset starts it further on.");
    generator->seed = seed;
    generator->sequence.reset();
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return with(generator, [&] {
    generator->offset = offset;
    generator->points = 0;
    generator->sequence.reset();
  });
}

// Every ordering gives the default one's numbers.
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  bool suits = true;
  const curandStatus_t status = with(generator, [&] {
    suits = (order == CURAND_ORDERING_QUASI_DEFAULT) == generator->is_quasirandom();
    if (suits) generator->sequence.reset();
  });
  return suits ? status : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned dimensions) {
  if (dimensions < 1 || dimensions > kSobolDimensions) return CURAND_STATUS_OUT_OF_RANGE;
  return with(generator, [&] {
    require_type(generator->is_quasirandom(), "curandSetQuasiRandomGeneratorDimensions",
                 "Only the Sobol generators have dimensions.");
    generator->dimensions = dimensions;
    generator->points = 0;
  });
}

// A scrambled sequence has the same direction vectors here, and only its constants differ.
curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                           curandDirectionVectorSet_t set) {
  if (set != CURAND_DIRECTION_VECTORS_32_JOEKUO6 &&
      set != CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6)
    return CURAND_STATUS_OUT_OF_RANGE;
  *vectors = sobol_tables<unsigned>().vectors;
  return CURAND_STATUS_SUCCESS;
}
curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                           curandDirectionVectorSet_t set) {
  if (set != CURAND_DIRECTION_VECTORS_64_JOEKUO6 &&
      set != CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6)
    return CURAND_STATUS_OUT_OF_RANGE;
  *vectors = sobol_tables<unsigned long long>().vectors;
  return CURAND_STATUS_SUCCESS;
}
curandStatus_t curandGetScrambleConstants32(unsigned** constants) {
  *constants = sobol_tables<unsigned>().scrambles;
  return CURAND_STATUS_SUCCESS;
}
curandStatus_t curandGetScrambleConstants64(unsigned long long** constants) {
  *constants = sobol_tables<unsigned long long>().scrambles;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return with(generator, [] {});
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t n) {
  return generate(__func__, generator, output, n, {Distribution::kBits, CUDA_R_32I});
}
// The type only gives the size.
curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* output,
                                      size_t n) {
  return generate(__func__, generator, output, n, {Distribution::kBits, CUDA_R_64F});
}
curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t n) {
  return generate(__func__, generator, output, n, {Distribution::kUniform, CUDA_R_32F});
}
curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output, size_t n) {
  return generate(__func__, generator, output, n, {Distribution::kUniform, CUDA_R_64F});
}
curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t n,
                                    float mean, float deviation) {
  return generate(__func__, generator, output, n,
                  {Distribution::kNormal, CUDA_R_32F, mean, deviation});
}
curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t n,
                                          double mean, double deviation) {
  return generate(__func__, generator, output, n,
                  {Distribution::kNormal, CUDA_R_64F, mean, deviation});
}
curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t n,
                                       float mean, float deviation) {
  return generate(__func__, generator, output, n,
                  {Distribution::kLogNormal, CUDA_R_32F, mean, deviation});
}
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output, size_t n,
                                             double mean, double deviation) {
  return generate(__func__, generator, output, n,
                  {Distribution::kLogNormal, CUDA_R_64F, mean, deviation});
}
curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* output, size_t n,
                                     double lambda) {
  if (!(lambda > 0 && lambda <= 400000)) return CURAND_STATUS_OUT_OF_RANGE;
  return generate(__func__, generator, output, n, {Distribution::kPoisson, CUDA_R_32I, lambda});
}
