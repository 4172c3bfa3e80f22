// In fast mode, an instruction that goes where it went before skips most of its checks. Here one
// load and one store meet every layout of lanes in turn. With an argument, one lane goes astray.
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "expect.cuh"

constexpr int kElements = 1024, kLayouts = 7, kMasks = 3, kRounds = 2 * kLayouts * kMasks;

// Each layout comes twice running, at two places.
__host__ __device__ int index_of(int round, int lane) {
  const int indices[kLayouts] = {lane,     0,         lane / 16 * 100, lane / 8 * 40 + lane % 8,
                                 lane * 7, 31 - lane, lane * lane % 97};
  return indices[round / 2 % kLayouts] + (round % 2 == 0 ? 0 : kElements - 218);
}
__host__ __device__ bool takes_part(int round, int lane) {
  const unsigned masks[kMasks] = {0xffffffff, 0x0fff00f0, 0x80000000};
  return (masks[round / (2 * kLayouts)] >> lane & 1) != 0;
}

template <class T>
__global__ void shuffle_about(const T* in, T* gathered, T* scattered, int rounds) {
  __shared__ T tile[kElements];
  for (int i = threadIdx.x; i < kElements; i += blockDim.x) tile[i] = in[i];
  __syncthreads();
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    if (!takes_part(round, threadIdx.x)) continue;
    const int index = index_of(round, threadIdx.x);
    gathered[round * 32 + threadIdx.x] = in[index];
    scattered[round * kElements + index] = tile[index];
  }
}

template <class T>
void check_layouts() {
  constexpr size_t kBytes = kElements * sizeof(T);
  T *in = nullptr, *gathered = nullptr, *scattered = nullptr;
  cudaMallocManaged(&in, kBytes);
  cudaMallocManaged(&gathered, kRounds * 32 * sizeof(T));
  cudaMallocManaged(&scattered, kRounds * kBytes);
  for (size_t i = 0; i < kBytes; ++i) reinterpret_cast<unsigned char*>(in)[i] = i % 251 + 1;
  std::vector<T> all_gathered(kRounds * 32), all_scattered(kRounds * kElements);
  cudaMemset(gathered, 0, all_gathered.size() * sizeof(T));
  cudaMemset(scattered, 0, kRounds * kBytes);
  shuffle_about<<<1, 32>>>(in, gathered, scattered, kRounds);
  cudaDeviceSynchronize();
  for (int round = 0; round < kRounds; ++round) {
    for (int lane = 0; lane < 32; ++lane) {
      const int index = index_of(round, lane);
      if (takes_part(round, lane))
        all_gathered[round * 32 + lane] = all_scattered[round * kElements + index] = in[index];
    }
  }
  EXPECT(memcmp(gathered, all_gathered.data(), all_gathered.size() * sizeof(T)) == 0);
  EXPECT(memcmp(scattered, all_scattered.data(), kRounds * kBytes) == 0);
  for (T* memory : {in, gathered, scattered}) cudaFree(memory);
}

// In the last round, the lanes from `first_stray` on are moved by `jump` bytes.
__global__ void stray(int* global, bool is_shared, int rounds, int first_stray, long long jump) {
  __shared__ int tile[32], neighbour[32];
  neighbour[threadIdx.x] = tile[threadIdx.x] = 0;
  char* const start = reinterpret_cast<char*>(is_shared ? tile : global);
#pragma unroll 1
  for (int round = 1; round <= rounds; ++round) {
    const bool strays = round == rounds && threadIdx.x >= first_stray;
    *reinterpret_cast<int*>(start + 4 * threadIdx.x + (strays ? jump : 0)) = round;
    __syncthreads();
  }
  global[threadIdx.x] = tile[31 - threadIdx.x] + neighbour[31 - threadIdx.x];
}

int main(int argc, char** argv) {
  if (argc == 4) {
    int* global = nullptr;
    cudaMalloc(&global, 32 * sizeof(int));
    stray<<<1, 32>>>(global, argv[1] == std::string("shared"), 4, std::stoi(argv[2]),
                     std::stoll(argv[3]));
    cudaFree(global);
    return verdict();
  }
  check_layouts<std::uint8_t>();
  check_layouts<std::uint16_t>();
  check_layouts<std::uint32_t>();
  check_layouts<std::uint64_t>();
  check_layouts<uint4>();
  return verdict();
}
