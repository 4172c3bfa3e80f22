// Threads that do not wait for each other, or wait in vain.
#include <cuda_pipeline.h>

#include "cases.h"

namespace {

constexpr unsigned kAll = 0xffffffff;

__global__ void tree_without_barrier(int* data) {
  __shared__ int sums[64];
  sums[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  for (unsigned half = 32; half > 0; half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];  // <- here
  }
}
MISTAKE(reduction_without_barrier, "shared-race", kHooks) {
  tree_without_barrier<<<1, 64>>>(ramp<int>(64));
}

// All values are equal, so the result is right by luck.
__global__ void reuse_tile(const int* in, int* out) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = in[round * 64 + threadIdx.x];  // <- here
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // <- here
  }
  out[threadIdx.x] = sum;
}
MISTAKE(second_barrier_missing, "shared-race", kHooks) {
  reuse_tile<<<1, 64>>>(zeros<int>(128), fresh<int>(64));
}

// The race check puts off reads that follow a barrier, however many they are and however they lie.
__global__ void read_long_then_write(int* out, int reads, bool changes_shape) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  __syncthreads();
  int sum = threadIdx.x < 32 ? tile[63] : 0;
  for (int i = 0; i < reads; ++i) sum += tile[changes_shape ? threadIdx.x * i % 32 : 0];
  if (threadIdx.x == 32) tile[63] = sum;  // <- here
  out[threadIdx.x] = sum;
}
MISTAKE(write_after_many_reads, "shared-race", kHooks) {
  read_long_then_write<<<1, 64>>>(fresh<int>(64), 40000, false);
}
MISTAKE(write_after_reads_of_many_shapes, "shared-race", kHooks) {
  read_long_then_write<<<1, 64>>>(fresh<int>(64), 600, true);
}

__global__ void rotate_in_warp(int* out, bool waits_between) {
  __shared__ int tile[32];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (!waits_between) __syncwarp();
  const int next = tile[(threadIdx.x + 1) % 32];
  if (waits_between) __syncwarp();
  tile[threadIdx.x] = next;  // <- here
  out[threadIdx.x] = tile[threadIdx.x];
}
MISTAKE(warp_meets_before_its_read, "shared-race", kHooks) {
  rotate_in_warp<<<1, 32>>>(fresh<int>(32), false);
}
CORRECT(warp_meets_between_read_and_write) {
  int* out = fresh<int>(32);
  rotate_in_warp<<<1, 32>>>(out, true);
  CHECK(fetch(out + 4) == 5);
}

__global__ void clear_then_count(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  atomicAdd(&count, 1);  // <- here
  __syncthreads();
  if (threadIdx.x == 0) *out = count;
}
MISTAKE(clearing_races_with_atomics, "shared-race", kHooks) {
  clear_then_count<<<1, 64>>>(fresh<int>(1));
}

__global__ void read_count_early(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  if (threadIdx.x == 63) *out = count;  // <- here
}
MISTAKE(reading_races_with_atomics, "shared-race", kHooks) {
  read_count_early<<<1, 64>>>(fresh<int>(1));
}

__global__ void lockstep_warp(int* data) {
  __shared__ volatile int sums[32];
  sums[threadIdx.x] = data[threadIdx.x];
  __syncwarp();
  const unsigned lane = threadIdx.x;
  if (lane < 16) sums[lane] = sums[lane] + sums[lane + 1];  // <- here, saying Since Volta
}
MISTAKE(volatile_is_not_a_barrier, "shared-race", kHooks) {
  lockstep_warp<<<1, 32>>>(ramp<int>(32));
}

__global__ void syncwarp_across_warps(int* out) {
  __shared__ int mail[64];
  mail[threadIdx.x] = 1;  // <- here
  __syncwarp();
  out[threadIdx.x] = mail[threadIdx.x ^ 32];
}
MISTAKE(syncwarp_stays_in_its_warp, "shared-race", kHooks) {
  syncwarp_across_warps<<<1, 64>>>(fresh<int>(64));
}

__global__ void plain_sum(const float* in, float* total) {
  *total += in[blockIdx.x * blockDim.x + threadIdx.x];  // <- here
}
MISTAKE(sum_without_atomic, "global-race", kHooks) {
  plain_sum<<<4, 256>>>(ramp<float>(1024), zeros<float>(1));
}

__global__ void forget_block_index(char* out) {
  out[threadIdx.x] = static_cast<char>(blockIdx.x);  // <- here
}
MISTAKE(blocks_store_different_values, "global-race", kHooks) {
  forget_block_index<<<2, 32>>>(fresh<char>(32));
}

__global__ void clear_in_first_block(int* total) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;
  __syncthreads();
  atomicAdd(total, 1);  // <- here
}
MISTAKE(one_block_clears_for_all, "global-race", kHooks) {
  clear_in_first_block<<<2, 32>>>(fresh<int>(1));
}

__global__ void barrier_for_the_grid(int* partial, int* out) {
  partial[blockIdx.x] = 1;  // <- here
  __syncthreads();
  if (blockIdx.x == 0) *out = partial[0] + partial[1];
}
MISTAKE(barrier_does_not_span_blocks, "global-race", kHooks) {
  barrier_for_the_grid<<<2, 1>>>(fresh<int>(2), fresh<int>(1));
}

__global__ void last_block_without_fence(int* partial, unsigned* tickets, int* out) {
  partial[blockIdx.x] = 1;
  if (atomicAdd(tickets, 1) == gridDim.x - 1) *out = partial[0];  // <- here
}
MISTAKE(ticket_without_fence, "global-race", kHooks) {
  last_block_without_fence<<<4, 1>>>(fresh<int>(4), zeros<unsigned>(1), fresh<int>(1));
}

__global__ void read_then_add(int* count, int* slots) {
  slots[threadIdx.x] = *count;
  atomicAdd(count, 1);  // <- here
}
MISTAKE(slot_read_apart_from_its_atomic, "global-race", kHooks) {
  read_then_add<<<1, 32>>>(zeros<int>(1), fresh<int>(32));
}

__global__ void read_before_wait(const int* in, int* out) {
  __shared__ int stage[32];
  __pipeline_memcpy_async(&stage[threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  out[threadIdx.x] = stage[threadIdx.x];  // <- here
  __pipeline_wait_prior(0);
}
MISTAKE(async_copy_read_too_early, "shared-race", kHooks) {
  read_before_wait<<<1, 32>>>(ramp<int>(32), fresh<int>(32));
}

__global__ void barrier_in_guard(int* data, unsigned n) {
  if (threadIdx.x < n) {
    __syncthreads();  // <- here
    data[threadIdx.x] = 0;
  }
}
MISTAKE(barrier_inside_bounds_check, "divergent-barrier", kHooks) {
  barrier_in_guard<<<1, 64>>>(fresh<int>(50), 50);
}

__global__ void uneven_loop(unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) __syncthreads();  // <- here
  return;
}
MISTAKE(barrier_in_uneven_loop, "divergent-barrier", kHooks) { uneven_loop<<<1, 64>>>(100); }

__device__ void wait_for_all() {
  __syncthreads();  // <- here
}
__global__ void barrier_in_both_branches(int* data) {
  if (threadIdx.x % 2 == 0) {
    wait_for_all();
  } else {
    data[threadIdx.x] = 1;
    wait_for_all();
  }
}
MISTAKE(one_helper_from_two_branches, "divergent-barrier", kHooks) {
  barrier_in_both_branches<<<1, 64>>>(fresh<int>(64));
}

__global__ void vote_in_branch(unsigned* out, bool then_wait) {
  if (threadIdx.x < 20) *out = __ballot_sync(kAll, 1);  // <- here
  if (then_wait) __syncthreads();
}
MISTAKE(full_mask_while_others_finish, "warp-mask", kHooks) {
  vote_in_branch<<<1, 32>>>(fresh<unsigned>(1), false);
}
MISTAKE(full_mask_while_others_wait, "warp-mask", kHooks) {
  vote_in_branch<<<1, 32>>>(fresh<unsigned>(1), true);
}

template <class T>
__global__ void warp_sum(T* out, unsigned mask, unsigned callers) {
  if (threadIdx.x >= callers) return;
  T sum = 1;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(mask, sum, step);  // <- here
  if (threadIdx.x == 0) *out = sum;
}
MISTAKE(mask_too_short, "warp-mask", kHooks) { warp_sum<<<1, 32>>>(fresh<int>(1), 0xffff, 32); }
MISTAKE(shuffle_from_returned_lane, "warp-mask", kHooks) {
  warp_sum<<<1, 32>>>(fresh<int>(1), kAll, 20);
}
MISTAKE(shuffle_from_outside_the_mask, "warp-mask", kHooks) {
  warp_sum<<<1, 32>>>(fresh<int>(1), 0xfffff, 20);
}
MISTAKE(shuffle_beyond_a_short_warp, "warp-mask", kHooks) {
  warp_sum<<<1, 20>>>(fresh<double>(1), kAll, 32);
}

__global__ void wait_for_later_block(int* flag) {
  if (blockIdx.x == gridDim.x - 1) atomicExch(flag, 1);
  while (atomicAdd(flag, 0) == 0) {  // <- here
  }
}
__global__ void count_down(int* out) {
  for (unsigned i = 3; i + 1 != 5; i -= 2) *out = 1;  // <- here
}
__global__ void stride_of_zero(unsigned stride) {
  for (unsigned i = 0; i < 8; i += stride) __syncthreads();  // <- here
}
CORRECT(block_waits_for_a_later_one_that_fits) { wait_for_later_block<<<8, 1>>>(zeros<int>(1)); }
MISTAKE(block_waits_for_one_that_cannot_start, "endless-loop", kHooks) {
  wait_for_later_block<<<10000, 1>>>(zeros<int>(1));
}
MISTAKE(counter_misses_its_end, "endless-loop", kHooks) { count_down<<<1, 1>>>(fresh<int>(1)); }
MISTAKE(endless_loop_around_a_barrier, "endless-loop", kAnyMode) {
  stride_of_zero<<<1, 256>>>(0);
  CHECK(cudaDeviceSynchronize() == cudaErrorLaunchTimeout);
}

__device__ int recurse(int n) { return n < 0 ? 0 : recurse(n + 1) + 1; }  // <- here
__global__ void overflow_the_stack(int* out) { *out = recurse(0); }
MISTAKE(endless_recursion, "kernel-crash", kHooks) { overflow_the_stack<<<1, 2>>>(fresh<int>(1)); }

__global__ void give_up() {
  __trap();  // <- here
}
MISTAKE(trap, "kernel-assert", kAnyMode) { give_up<<<1, 32>>>(); }

}  // namespace
