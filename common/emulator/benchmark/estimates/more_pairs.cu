// Pairs of kernels that do one job in two ways, as students write them. The better one is first.
#include "inputs.cuh"

__global__ void product_in_register(const float* a, const float* b, float* c, int n) {
  const int column = thread_index(), row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
__global__ void product_in_memory(const float* a, const float* b, float* c, int n) {
  const int column = thread_index(), row = blockIdx.y * blockDim.y + threadIdx.y;
  c[row * n + column] = 0;
  for (int k = 0; k < n; ++k) c[row * n + column] += a[row * n + k] * b[k * n + column];
}

__global__ void length_by_products(const float* x, const float* y, float* out) {
  const int i = thread_index();
  out[i] = sqrtf(x[i] * x[i] + y[i] * y[i]);
}
__global__ void length_by_pow(const float* x, const float* y, float* out) {
  const int i = thread_index();
  out[i] = pow(pow(x[i], 2.0) + pow(y[i], 2.0), 0.5);
}

__global__ void waves_fast(float* values) {
  float sum = 0;
  for (int k = 1; k <= 32; ++k) sum += __fdividef(__sinf(k * values[thread_index()]), k);
  values[thread_index()] = sum;
}
__global__ void waves_exact(float* values) {
  float sum = 0;
  for (int k = 1; k <= 32; ++k) sum += sinf(k * values[thread_index()]) / k;
  values[thread_index()] = sum;
}

__global__ void brighten_words(uchar4* pixels) {
  const uchar4 p = pixels[thread_index()];
  pixels[thread_index()] = make_uchar4(p.x | 8, p.y | 8, p.z | 8, p.w | 8);
}
__global__ void brighten_bytes(unsigned char* pixels) { pixels[thread_index()] |= 8; }

__constant__ float weights[256];
__global__ void constant_in_step(const float* in, float* out) {
  float sum = in[thread_index()];
  for (int k = 0; k < 64; ++k) sum = sum * 0.5F + weights[k];
  out[thread_index()] = sum;
}
__global__ void constant_by_lane(const float* in, float* out) {
  float sum = in[thread_index()];
  for (int k = 0; k < 64; ++k) sum = sum * 0.5F + weights[(k + threadIdx.x) % 256];
  out[thread_index()] = sum;
}

__global__ void largest_by_warps(const int* in, int* largest, int n) {
  int most = 0;
  for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) most = max(most, in[i]);
  for (int half = 16; half > 0; half /= 2) most = max(most, __shfl_down_sync(~0U, most, half));
  if (threadIdx.x % 32 == 0) atomicMax(largest, most);
}
__global__ void largest_by_threads(const int* in, int* largest) {
  atomicMax(largest, in[thread_index()]);
}

__global__ void sum_halving(const float* in, float* out) {
  __shared__ float part[512];
  part[threadIdx.x] = in[thread_index()];
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}
__global__ void sum_in_global_memory(float* data, float* out) {
  float* part = data + blockIdx.x * blockDim.x;
  for (int step = 1; step < blockDim.x; step *= 2) {
    if (threadIdx.x % (2 * step) == 0) part[threadIdx.x] += part[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

__device__ float either_way(float x, bool goes_left) {
  if (goes_left) {
    for (int i = 0; i < 200; ++i) x = x * 0.99F + 0.5F;
  } else {
    for (int i = 0; i < 200; ++i) x = x * x * 0.1F + 0.25F;
  }
  return x;
}
__global__ void branch_by_warp(float* values) {
  values[thread_index()] = either_way(values[thread_index()], threadIdx.x / 32 % 2 == 0);
}
__global__ void branch_by_lane(float* values) {
  values[thread_index()] = either_way(values[thread_index()], threadIdx.x % 2 == 0);
}

__device__ void smooth(const float* in, float* out, float* tile) {
  tile[threadIdx.x] = in[thread_index()];
  __syncthreads();
  out[thread_index()] = tile[threadIdx.x] + tile[threadIdx.x ^ 1];
}
__global__ void small_tile(const float* in, float* out) {
  extern __shared__ float tile[];
  smooth(in, out, tile);
}
__global__ void oversized_tile(const float* in, float* out) {
  extern __shared__ float tile[];
  smooth(in, out, tile);
}

__device__ void mix_many(float* values, int rounds) {
  float x[64];
#pragma unroll
  for (int k = 0; k < 64; ++k) x[k] = values[thread_index()] + k;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int k = 0; k < 64; ++k) x[k] = x[k] * 0.5F + x[(k + 7) % 64];
  }
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 64; ++k) sum += x[k];
  values[thread_index()] = sum;
}
__global__ void enough_registers(float* values, int rounds) { mix_many(values, rounds); }
__global__ void __launch_bounds__(256, 8) too_few_registers(float* values, int rounds) {
  mix_many(values, rounds);
}

// One row is 5,000 times as long as the others.
__global__ void ragged_by_warps(const int* starts, const float* in, float* out) {
  const int row = thread_index() / 32;
  float sum = 0;
  for (int i = starts[row] + threadIdx.x % 32; i < starts[row + 1]; i += 32) sum += in[i];
  for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
  if (threadIdx.x % 32 == 0) out[row] = sum;
}
__global__ void ragged_by_threads(const int* starts, const float* in, float* out) {
  const int row = thread_index();
  float sum = 0;
  for (int i = starts[row]; i < starts[row + 1]; ++i) sum += in[i];
  out[row] = sum;
}

__global__ void rows_of_threads(const float* in, float* out, int n) {
  const int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < n - 1) out[y * n + x] = in[y * n + x + 1] - in[y * n + x - 1];
}
__global__ void columns_of_threads(const float* in, float* out, int n) {
  const int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < n - 1) out[y * n + x] = in[y * n + x + 1] - in[y * n + x - 1];
}

__global__ void block_of_threads(const float* a, const float* b, float* c) {
  c[thread_index()] = a[thread_index()] + b[thread_index()];
}
__global__ void block_of_one(const float* a, const float* b, float* c) {
  c[blockIdx.x] = a[blockIdx.x] + b[blockIdx.x];
}

int main() {
  float *a = random_numbers(kCount), *b = random_numbers(kCount), *c = random_numbers(kCount);
  int *indices = random_indices(kCount, kCount), *ints = random_indices(kCount, 1);
  constexpr int kRows = 1 << 18;
  int* starts = on_device<int>(kRows + 1, [](int row) { return 8 * row + (row > 777) * 40000; });
  product_in_register<<<dim3(24, 24), dim3(16, 16)>>>(a, b, c, 384);
  product_in_memory<<<dim3(24, 24), dim3(16, 16)>>>(a, b, c, 384);
  length_by_products<<<kCount / 1024, 256>>>(a, b, c);
  length_by_pow<<<kCount / 1024, 256>>>(a, b, c);
  waves_fast<<<kCount / 2048, 256>>>(c);
  waves_exact<<<kCount / 2048, 256>>>(c);
  brighten_words<<<kCount / 512, 256>>>(reinterpret_cast<uchar4*>(ints));
  brighten_bytes<<<kCount / 128, 256>>>(reinterpret_cast<unsigned char*>(ints));
  constant_in_step<<<kCount / 2048, 256>>>(a, c);
  constant_by_lane<<<kCount / 2048, 256>>>(a, c);
  largest_by_warps<<<528, 256>>>(indices, ints, kCount);
  largest_by_threads<<<kCount / 256, 256>>>(indices, ints);
  sum_halving<<<kCount / 512, 512>>>(a, c);
  sum_in_global_memory<<<kCount / 512, 512>>>(b, c);
  branch_by_warp<<<kCount / 1024, 256>>>(a);
  branch_by_lane<<<kCount / 1024, 256>>>(a);
  small_tile<<<kCount / 128, 128, 512>>>(a, c);
  oversized_tile<<<kCount / 128, 128, 48 << 10>>>(a, c);
  enough_registers<<<1056, 256>>>(c, 20);
  too_few_registers<<<1056, 256>>>(c, 20);
  ragged_by_warps<<<kRows / 8, 256>>>(starts, a, c);
  ragged_by_threads<<<kRows / 256, 256>>>(starts, a, c);
  rows_of_threads<<<dim3(kEdge / 256, kEdge), dim3(256, 1)>>>(a, c, kEdge);
  columns_of_threads<<<dim3(kEdge, kEdge / 256), dim3(1, 256)>>>(a, c, kEdge);
  block_of_threads<<<kCount / 16 / 256, 256>>>(a, b, c);
  block_of_one<<<kCount / 16, 1>>>(a, b, c);
  return finish();
}
