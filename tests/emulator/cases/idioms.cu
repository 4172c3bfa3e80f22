// Correct kernels that come close to a mistake. None may give a finding.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>

#include "cases.h"

namespace {

namespace cg = cooperative_groups;
constexpr unsigned kAll = 0xffffffff;

__device__ void mirror(int* data, unsigned n) {
  __shared__ int stage[64];
  if (threadIdx.x >= n) return;
  stage[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = stage[n - 1 - threadIdx.x];
}
__global__ void mirror_in_helper(int* data, unsigned n) { mirror(data, n); }
CORRECT(early_return_before_a_barrier) {
  int* data = ramp<int>(50);
  mirror_in_helper<<<1, 64>>>(data, 50);
  CHECK(fetch(data) == 49);
}

__global__ void tree_with_syncwarp(int* data) {
  __shared__ volatile int sums[32];
  int sum = sums[threadIdx.x] = data[threadIdx.x];
  for (unsigned half = 16; half > 0; half /= 2) {
    __syncwarp((2ULL << (2 * half - 1)) - 1);
    if (threadIdx.x >= half) return;
    sums[threadIdx.x] = sum += sums[threadIdx.x + half];
  }
  data[0] = sum;
}
CORRECT(syncwarp_with_shrinking_masks) {
  int* data = ramp<int>(32);
  tree_with_syncwarp<<<1, 32>>>(data);
  CHECK(fetch(data) == 496);
}

__global__ void largest(double* sum, int* best) {
  auto* bits = reinterpret_cast<unsigned long long*>(sum);
  unsigned long long seen = *bits;
  for (unsigned long long guess = ~seen; guess != seen;) {
    guess = seen;
    seen = atomicCAS(bits, guess, __double_as_longlong(__longlong_as_double(guess) + 0.5));
  }
  const int mine = static_cast<int>(threadIdx.x * 37 % 101);
  if (mine > *best) atomicMax(best, mine);
}
CORRECT(read_before_cas_or_max) {
  double* sum = zeros<double>(1);
  int* best = zeros<int>(1);
  largest<<<3, 128>>>(sum, best);
  CHECK(fetch(sum) == 192 && fetch(best) == 100);
}

__global__ void last_block_sums(int* partial, unsigned* tickets, int* total) {
  __shared__ bool is_last;
  partial[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  for (unsigned i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x)
    atomicAdd(total, partial[i]);
  if (threadIdx.x == 0) *tickets = 0;
}
CORRECT(fence_and_counter) {
  int* total = zeros<int>(1);
  last_block_sums<<<5, 64>>>(fresh<int>(320), zeros<unsigned>(1), total);
  CHECK(fetch(total) == 320);
}

__global__ void add_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += __popc(__activemask()) > 0 ? 1 : 0;
  __threadfence();
  atomicExch(lock, 0);
}
CORRECT(spin_lock) {
  int* total = zeros<int>(1);
  add_under_lock<<<3, 64>>>(zeros<int>(1), total);
  CHECK(fetch(total) == 192);
}

__global__ void hand_over(volatile int* flag, int* data) {
  if (threadIdx.x == 32) {
    data[0] = 7;
    __threadfence();
    *flag = 1;
  } else if (threadIdx.x == 0) {
    while (*flag == 0) {
    }
    data[1] = data[0];
  }
}
COUNTED(first_warp_waits_for_the_second) {
  int* data = fresh<int>(2);
  hand_over<<<1, 64>>>(zeros<int>(1), data);
  CHECK(fetch(data + 1) == 7);
}

__global__ void raise_flags(bool* found, float2* same, char* bytes) {
  __shared__ int any;
  any = 1;
  *found = true;
  *same = make_float2(1, 2);
  __syncthreads();
  bytes[blockIdx.x * blockDim.x + threadIdx.x] += static_cast<char>(any);
}
CORRECT(same_flags_and_neighbouring_bytes) {
  bool* found = fresh<bool>(1);
  char* bytes = ramp<char>(99);
  raise_flags<<<3, 33>>>(found, fresh<float2>(1), bytes);
  CHECK(fetch(found) && fetch(bytes + 98) == 99);
}

struct Padded {
  char tag;
  double value;
  short count;
};
struct Pair {
  double first, second;
};
struct Offset {
  double before;
  Pair pair;  // 16 bytes, aligned only to 8
};
__device__ double value_of(Padded item) { return item.value; }
__global__ void copy_padded(Padded* items, Offset* offsets) {
  __shared__ Padded stage[8];
  stage[threadIdx.x].tag = 'a';
  stage[threadIdx.x].value = threadIdx.x;
  stage[threadIdx.x].count = 2;
  __syncthreads();
  items[threadIdx.x] = stage[7 - threadIdx.x];
  offsets[threadIdx.x].pair = Pair{value_of(items[threadIdx.x]), 1};
  const Pair pair = offsets[threadIdx.x].pair;
  offsets[threadIdx.x].before = pair.first + pair.second;
}
CORRECT(padded_structs) {
  Padded* items = fresh<Padded>(16);
  Offset* offsets = fresh<Offset>(8);
  copy_padded<<<1, 8>>>(items, offsets);
  Padded host[16];  // the second half is never written, and never read
  cudaMemcpy(host, items, sizeof host, cudaMemcpyDeviceToHost);
  CHECK(host[0].tag == 'a' && host[0].value == 7 && host[7].count == 2 &&
        fetch(offsets).before == 8);
}

__global__ void guarded_shuffles(int* out, unsigned n) {
  const unsigned mask = __ballot_sync(kAll, threadIdx.x < n);
  if (threadIdx.x >= n) return;
  int sum = 1;
  for (unsigned step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(mask, sum, step);
    if (threadIdx.x + step < n) sum += other;
  }
  out[threadIdx.x] = sum;
}
CORRECT(undefined_shuffle_results_left_unused) {
  int* out = fresh<int>(32);
  guarded_shuffles<<<1, 24>>>(out, 21);
  CHECK(fetch(out) == 21);
}

__global__ void warp_tour(unsigned* out) {
  const unsigned lane = threadIdx.x;
  if (lane % 3 == 0) out[0] = __activemask();
  out[1] = __activemask();
  const unsigned same = __match_any_sync(kAll, lane / 8);
  const double far =
      lane < 16 ? __shfl_xor_sync(kAll, lane * 1.0, 16) : __shfl_xor_sync(kAll, lane * 2.0, 16);
  const unsigned up = __shfl_up_sync(kAll, lane, 2, 8);
  const unsigned sum = __reduce_add_sync(kAll, lane);
  const int votes = __syncthreads_count(lane < 5) + 10 * __syncthreads_or(lane == 3) +
                    100 * __syncthreads_and(lane > 0);
  if (lane != 9) return;
  out[2] = same;
  out[3] = static_cast<unsigned>(far) + 100 * up;
  out[4] = sum + 1000 * votes;
}
CORRECT(warp_functions) {
  unsigned* out = fresh<unsigned>(5);
  warp_tour<<<1, 32>>>(out);
  CHECK(fetch(out) == 0x49249249 && fetch(out + 1) == kAll && fetch(out + 2) == 0xff00);
  CHECK(fetch(out + 3) == 950 && fetch(out + 4) == 15496);
}

__device__ int sum_through_shared(cg::thread_group group, int* scratch, int value) {
  for (unsigned half = group.size() / 2; half > 0; half /= 2) {
    scratch[group.thread_rank()] = value;
    group.sync();
    if (group.thread_rank() < half) value += scratch[group.thread_rank() + half];
    group.sync();
  }
  return value;
}
__global__ void groups(int* out) {
  __shared__ int scratch[64];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const int rank = static_cast<int>(cg::this_grid().thread_rank());
  const int of_block = sum_through_shared(block, scratch, 1);
  const int of_tile = sum_through_shared(tile, scratch + 8 * tile.meta_group_rank(), rank);
  const int reduced = cg::reduce(tile, rank, cg::plus<int>());
  const unsigned odd = tile.ballot(rank % 2);
  if (rank == 0) out[0] = of_block;
  if (rank == 8) out[1] = of_tile + reduced + static_cast<int>(1000 * odd);
  if (rank % 4 == 1) {
    const cg::coalesced_group active = cg::coalesced_threads();
    const int leader = active.shfl(rank, 0);
    if (rank == 37)
      out[2] = 100 * leader + static_cast<int>(10 * active.size() + active.thread_rank());
  }
}
CORRECT(cooperative_groups_of_every_kind) {
  int* out = fresh<int>(3);
  groups<<<1, 64>>>(out);
  CHECK(fetch(out) == 64 && fetch(out + 1) == 2 * 92 + 1000 * 0xaa && fetch(out + 2) == 3381);
}

__global__ void double_buffered(const float* in, float* out, int rounds) {
  __shared__ __align__(16) float stages[2][128];
  const auto prefetch = [&](int round) {
    if (round < rounds) {
      __pipeline_memcpy_async(&stages[round % 2][4 * threadIdx.x],
                              in + 128 * round + 4 * threadIdx.x, 16, 4);
    }
    __pipeline_commit();
  };
  float sum = 0;
  prefetch(0);
  for (int round = 0; round < rounds; ++round) {
    prefetch(round + 1);
    __pipeline_wait_prior(1);
    __syncthreads();
    sum += stages[round % 2][127 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
CORRECT(asynchronous_copies_with_zero_fill) {
  float* out = fresh<float>(32);
  double_buffered<<<1, 32>>>(ramp<float>(3 * 128 - 1), out, 3);
  CHECK(fetch(out) == 0 && fetch(out + 1) == 3 * 126 + 128 + 256);
}

__global__ void atomics(unsigned* words, float* real, long long* wide) {
  atomicInc(&words[0], 9);
  atomicDec(&words[1], 9);
  atomicXor(&words[2], threadIdx.x);
  atomicSub(&words[3], 1);
  atomicAdd(real, 0.25F);
  atomicMin(wide, -static_cast<long long>(threadIdx.x));
}
CORRECT(atomics_wrap_as_on_a_gpu) {
  unsigned* words = zeros<unsigned>(4);
  float* real = zeros<float>(1);
  long long* wide = zeros<long long>(1);
  atomics<<<1, 23>>>(words, real, wide);
  CHECK(fetch(words) == 3 && fetch(words + 1) == 7 && fetch(words + 2) == 23 &&
        fetch(words + 3) == 0U - 23);
  CHECK(fetch(real) == 5.75F && fetch(wide) == -22);
}

}  // namespace
