// cuRAND's Sobol generators, in the dimensions whose direction vectors are Joe and Kuo's.
#include <curand_kernel.h>

#include <cstdio>

template <class State, class Word>
__global__ void draw(Word* vectors) {
  State state;
  curand_init(vectors, 1000, &state);
  const unsigned long long first = curand(&state);
  skipahead(77, &state);
  printf("bits: %llu %llu\n", first, static_cast<unsigned long long>(curand(&state)));
  printf("uniform: %.9g\n", curand_uniform(&state));
  printf("uniform double: %.17g\n", curand_uniform_double(&state));
  printf("normal within 1e-5 1e-5: %.9g\n", curand_normal(&state));
  printf("log-normal within 1e-9 1e-9: %.17g\n", curand_log_normal_double(&state, 1, 0.5));
}

template <class State, class Word, size_t kBits>
void draw_on_device(Word (&vectors)[kBits]) {
  Word* device = nullptr;
  cudaMalloc(&device, sizeof vectors);
  cudaMemcpy(device, vectors, sizeof vectors, cudaMemcpyHostToDevice);
  draw<State><<<1, 1>>>(device);
  cudaDeviceSynchronize();
  cudaFree(device);
}

// Two calls, of which the second goes on where the first stopped.
template <class T, class Generate>
void generate(const char* name, curandRngType_t type, Generate call) {
  constexpr int dimensions = 53, count = 100 * dimensions;
  static T numbers[count];
  curandGenerator_t generator;
  curandCreateGeneratorHost(&generator, type);
  curandSetQuasiRandomGeneratorDimensions(generator, dimensions);
  curandSetGeneratorOffset(generator, 123456789);
  call(generator, numbers, 2 * dimensions);
  call(generator, numbers, count);
  std::printf("%s:", name);
  for (const int index : {0, 1, 100, 777, 2345, count - 1})
    std::printf(" %.*g", sizeof(T) == 8 ? 17 : 10, double(numbers[index]));
  std::printf("\n");
  curandDestroyGenerator(generator);
}

int main() {
  generate<unsigned>("bits", CURAND_RNG_QUASI_SOBOL32, curandGenerate);
  generate<unsigned long long>("bits", CURAND_RNG_QUASI_SOBOL64, curandGenerateLongLong);
  for (const auto type : {CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SOBOL64}) {
    generate<float>("uniform", type, curandGenerateUniform);
    generate<double>("uniform double", type, curandGenerateUniformDouble);
    generate<float>("normal within 1e-5 1e-5", type,
                    [](auto g, float* to, int n) { curandGenerateNormal(g, to, n, 3, 2); });
    generate<double>("normal double within 1e-9 1e-9", type,
                     [](auto g, double* to, int n) { curandGenerateNormalDouble(g, to, n, 3, 2); });
  }
  curandDirectionVectors32_t* narrow = nullptr;
  curandDirectionVectors64_t* wide = nullptr;
  curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  draw_on_device<curandStateSobol32_t>(narrow[7]);
  draw_on_device<curandStateSobol64_t>(wide[52]);
}
