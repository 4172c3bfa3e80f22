// The latency and the throughput of shared memory, L1, L2 and DRAM.
#include "measure.cuh"

// Lanes go in groups that share an address, and groups are `stride` elements apart.
struct Pattern {
  int group, stride;
  __device__ int of_this_lane() const { return threadIdx.x % 32 / group * stride; }
  std::string name(int bytes) const {
    return std::to_string(bytes) + " bytes, " + std::to_string(32 / group) + " addresses, stride " +
           std::to_string(stride);
  }
};

__device__ float total(float x) { return x; }
__device__ float total(float2 x) { return x.x + x.y; }
__device__ float total(float4 x) { return x.x + x.y + x.z + x.w; }

// `zero` keeps the compiler from moving the loads out of the loop.
template <class T, bool IsShared>
__global__ void load_nearby(T* global, Pattern pattern, int zero, int iterations) {
  __shared__ T shared[2048];
  shared[threadIdx.x] = shared[threadIdx.x + 1024] = global[0];
  __syncthreads();
  const T* data = (IsShared ? shared : global) + pattern.of_this_lane();
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < iterations; i += 8, data += zero) {
#pragma unroll
    for (int step = 0; step < 8; ++step) sum += total(data[32 * step]);
  }
  if (sum != 0) global[0] = T{};
}

template <class T>
void measure_nearby(float* memory, Pattern pattern) {
  T* data = reinterpret_cast<T*>(memory);
  show("shared load, " + pattern.name(sizeof(T)),
       cycles_each(2048, [&](int n) { load_nearby<T, true><<<1, 1024>>>(data, pattern, 0, n); }) /
           32,
       "cycles");
  show("L1 hit, " + pattern.name(sizeof(T)),
       cycles_each(2048, [&](int n) { load_nearby<T, false><<<1, 1024>>>(data, pattern, 0, n); }) /
           32,
       "cycles");
}

__constant__ float table[512];
__global__ void load_constants(float* out, Pattern pattern, int zero, int iterations) {
  int at = pattern.of_this_lane();
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < iterations; i += 8, at += zero) {
#pragma unroll
    for (int step = 0; step < 8; ++step) sum += table[at + 32 * step];
  }
  if (sum != 0) out[0] = 0;
}

__global__ void chase_shared(int* out, int iterations) {
  __shared__ int next[32];
  int at = next[threadIdx.x] = out[0];
  __syncwarp();
  for (int i = 0; i < iterations; ++i) at = next[at];
  out[0] = at;
}

// Each load's address depends on the last one's value, which is 0. It goes on where it stopped.
__global__ void chase(unsigned* data, unsigned mask, unsigned first, int iterations) {
  unsigned at = first & mask;
  for (int i = 0; i < iterations; ++i) at = (at + data[at] + 1056) & mask;
  if (at == 1) data[0] = 0;
}

enum Kind { kRead, kWrite, kCopy };

// Lanes are `stride` elements apart, and the accesses wrap round in `mask + 1` elements.
template <class T, Kind What>
__global__ void stream(T* data, unsigned mask, unsigned stride, int iterations) {
  const unsigned step = gridDim.x * blockDim.x * stride;
  unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < iterations; i += 4, at += 4 * step) {
    T values[4] = {};
    for (int k = 0; k < 4 && What != kWrite; ++k) values[k] = __ldcg(data + (at + k * step & mask));
    for (int k = 0; k < 4 && What == kRead; ++k) sum += total(values[k]);
    for (int k = 0; k < 4 && What != kRead; ++k)
      data[(at + k * step & mask) + (What == kCopy ? mask + 1 : 0)] = values[k];
  }
  if (sum != 0) data[0] = T{};
}

template <class T, Kind What>
void measure_stream(float* memory, int blocks, unsigned mebibytes, unsigned stride) {
  const unsigned mask = (mebibytes << 20) / sizeof(T) - 1;
  const double cycles = cycles_each(256, [&](int n) {
    stream<T, What><<<blocks, 1024>>>(reinterpret_cast<T*>(memory), mask, stride, n);
  });
  const double sectors = blocks * 1024.0 * std::min<std::size_t>(32, stride * sizeof(T)) / 32 *
                         (What == kCopy ? 2 : 1);
  const char* names[] = {"read ", "write ", "copy "};
  show(names[What] + std::to_string(mebibytes) + " MiB, " + std::to_string(blocks) + " blocks, " +
           std::to_string(sizeof(T)) + " bytes of each " + std::to_string(stride * sizeof(T)),
       sectors / cycles, "sectors a cycle");
}

template <Kind What>
__global__ void at_random(float* data, unsigned count, int iterations) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = 0; i < iterations; ++i) {
    float* place = data + __umulhi(scramble(thread + i * gridDim.x * blockDim.x), count);
    if (What == kRead) sum += __ldcg(place);
    if (What == kWrite) *place = 0;
  }
  if (sum != 0) data[0] = 0;
}

// One load in flight for each thread, so the number of warps says how much latency is hidden.
__global__ void copy_in_step(float4* data, unsigned half, int iterations) {
  unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < iterations; ++i, at += gridDim.x * blockDim.x) data[half + at] = data[at];
}

int main() {
  float* memory = zeros<float>(std::size_t{1} << 29);
  for (const Pattern pattern :
       {Pattern{1, 1}, {32, 1}, {1, 2}, {1, 8}, {1, 32}, {1, 33}, {1, 40}, {16, 32}})
    measure_nearby<float>(memory, pattern);
  for (const Pattern pattern : {Pattern{1, 1}, {32, 1}, {2, 1}})
    measure_nearby<float2>(memory, pattern);
  for (const Pattern pattern : {Pattern{1, 1}, {32, 1}, {16, 4}, {4, 1}, {2, 1}})
    measure_nearby<float4>(memory, pattern);
  for (const Pattern pattern : {Pattern{32, 1}, {16, 1}, {4, 1}, {1, 1}}) {
    show("constant load, " + pattern.name(4),
         cycles_each(2048, [&](int n) { load_constants<<<1, 1024>>>(memory, pattern, 0, n); }) / 32,
         "cycles");
  }

  show(
      "latency of shared memory",
      cycles_each(8192, [&](int n) { chase_shared<<<1, 32>>>(reinterpret_cast<int*>(memory), n); }),
      "cycles");
  for (const unsigned kibibytes : {16U, 2048U, 1048576U}) {
    unsigned first = 0;
    show("latency within " + std::to_string(kibibytes) + " KiB, with 3 integer operations",
         cycles_each(16384,
                     [&](int n) {
                       chase<<<1, 1>>>(reinterpret_cast<unsigned*>(memory), kibibytes * 256 - 1,
                                       first, n);
                       first += 1056U * n;
                     }),
         "cycles");
  }

  const int all = 2 * multiprocessors();
  for (const auto [blocks, mebibytes] : {std::pair{1, 8U}, {all, 8U}, {all, 1024U}}) {
    measure_stream<float4, kRead>(memory, blocks, mebibytes, 1);
    measure_stream<float4, kWrite>(memory, blocks, mebibytes, 1);
    measure_stream<float4, kCopy>(memory, blocks, mebibytes, 1);
    for (const unsigned stride : {1U, 2U, 8U, 16U, 32U, 2056U}) {
      measure_stream<float, kRead>(memory, blocks, mebibytes, stride);
      measure_stream<float, kWrite>(memory, blocks, mebibytes, stride);
    }
  }
  for (const unsigned mebibytes : {4U, 16U, 24U, 32U, 48U, 64U, 128U, 1024U}) {
    const std::string where = " at random in " + std::to_string(mebibytes) + " MiB";
    const unsigned count = mebibytes << 18;
    show("read" + where,
         all * 1024 /
             cycles_each(64, [&](int n) { at_random<kRead><<<all, 1024>>>(memory, count, n); }),
         "sectors a cycle");
    show("write" + where,
         all * 1024 /
             cycles_each(64, [&](int n) { at_random<kWrite><<<all, 1024>>>(memory, count, n); }),
         "sectors a cycle");
  }
  for (const int warps : {1, 4, 8, 16, 32, 64}) {
    show("iteration of a copy, " + std::to_string(warps) + " warps on each multiprocessor",
         cycles_each(
             120,
             [&](int n) {
               static unsigned turn = 0;  // a short copy moves on, so that it is never in L2
               const unsigned start = warps > 8 ? 0 : turn++ % 6 << 23;
               copy_in_step<<<multiprocessors() * ((warps + 3) / 4), 32 * std::min(warps, 4)>>>(
                   reinterpret_cast<float4*>(memory) + start, 1U << 26, n);
             }),
         "cycles");
  }
}
