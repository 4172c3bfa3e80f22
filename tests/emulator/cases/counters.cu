// Compiled kernels with known counts. They must be the same under every compiler.
#include "cases.h"
#include "emulator/inspect.h"

namespace {

emulator::Counts last_counts() {
  cudaDeviceSynchronize();
  return emulator::launches().back().counts;
}

bool loads_are(std::uint64_t requests, std::uint64_t sectors) {
  return last_counts().global_load_requests == requests &&
         last_counts().global_load_sectors == sectors;
}

template <class T>
__global__ void gather(const T* in, T* out, unsigned offset, unsigned stride, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[offset + stride * i];
}

COUNTED(sectors_follow_offset_stride_and_width) {
  const float* in = zeros<float>(32 * 1024);
  float* out = fresh<float>(4096);
  const unsigned sectors[][3] = {{0, 1, 128}, {1, 1, 160}, {0, 2, 256}, {0, 32, 1024}, {5, 0, 32}};
  for (const auto& [offset, stride, expected] : sectors) {
    gather<<<8, 128>>>(in, out, offset, stride, 1024);
    CHECK(loads_are(32, expected) && last_counts().global_store_sectors == 128);
  }
  gather<<<8, 128>>>(in, out, 0, 1, 901);
  CHECK(loads_are(29, 113) && last_counts().active_lanes == 2 * 901);
  gather<<<8, 128>>>(zeros<float4>(1024), fresh<float4>(1024), 0, 1, 1024);
  CHECK(loads_are(32, 512) && last_counts().global_store_requests == 32);
  gather<<<1, 64>>>(zeros<float3>(64), fresh<float3>(64), 0, 1, 64);
  CHECK(loads_are(6, 72));
}

template <int Padding>
__global__ void transpose(float* data) {
  __shared__ float tile[32][32 + Padding];
  tile[threadIdx.y][threadIdx.x] = data[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  data[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

COUNTED(bank_conflicts_by_launch_and_by_line) {
  transpose<1><<<1, dim3(32, 32)>>>(zeros<float>(1024));
  CHECK(last_counts().shared_load_wavefronts == 32);
  transpose<0><<<1, dim3(32, 32)>>>(zeros<float>(1024));
  CHECK(last_counts().shared_load_wavefronts == 1024 && last_counts().fewest_wavefronts == 64);
  CHECK(emulator::launches().back().kernel == "transpose<0>");
  const auto lines = emulator::counts_by_line(emulator::launches().size() - 1);
  CHECK(lines.size() == 3 && lines[2].place.line == lines[0].place.line + 2);
  CHECK(lines.at(0).counts.shared_store_wavefronts == 32 && lines.at(1).counts.barriers == 1);
  CHECK(lines.at(2).counts.shared_load_wavefronts == 1024);
}

__global__ void look_up(const int* indices, int* out) {
  __shared__ int table[32];
  table[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = table[indices[threadIdx.x]];
}

COUNTED(a_loaded_index_counts_once) {
  look_up<<<1, 32>>>(ramp<int>(32), fresh<int>(32));
  CHECK(loads_are(1, 4));
}

__device__ int load(const int* in) { return in[threadIdx.x]; }

__global__ void helper_in_two_branches(const int* in, int* out) {
  const int first = threadIdx.x % 2 == 0 ? load(in) : load(in + 32);
  out[threadIdx.x] = first + load(in + 64);
}

__global__ void skip_some_rounds(const int* in, int* out, unsigned rounds) {
  int sum = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    if ((threadIdx.x + round) % 4 != 0) continue;
    sum += load(in);
  }
  out[threadIdx.x] = sum;
}

__global__ void uneven_loops(const int* in, int* out) {
  int sum = 0;
  for (int outer = 0; outer < 3; ++outer) {
    for (unsigned inner = 0; inner < 9; ++inner) {
      if (inner == (threadIdx.x + outer) % 4) break;
      sum += in[threadIdx.x];
    }
  }
  out[threadIdx.x] = sum;
}

COUNTED(lanes_part_and_rejoin) {
  const int* in = zeros<int>(96);
  int* out = fresh<int>(32);
  helper_in_two_branches<<<1, 32>>>(in, out);
  CHECK(loads_are(3, 12) && last_counts().active_lanes_per_request() == 24);
  uneven_loops<<<1, 32>>>(in, out);
  CHECK(loads_are(9, 36) && last_counts().active_lanes == 3 * (24 + 16 + 8) + 32);
  // The longer loop fills each lane's trace several times over.
  for (const unsigned rounds : {8, 20000}) {
    skip_some_rounds<<<1, 32>>>(in, out, rounds);
    CHECK(loads_are(rounds, 4 * rounds) && last_counts().global_store_requests == 1);
  }
}

}  // namespace
