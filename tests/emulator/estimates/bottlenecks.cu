// Each kernel has one plain bottleneck, which its marked line causes.
constexpr int kCount = 1 << 20;

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void flawless(const float* a, const float* b, float* sum) {
  sum[thread_index()] = a[thread_index()] + b[thread_index()];
}

__global__ void serial(const float* in, float* out) {
  for (int i = 0; i < 4096; ++i) out[i] = in[i];  // too few threads
}

__global__ void strided(const float* in, float* out) {
  const float value = in[thread_index()];
  out[thread_index() % 1024 * 1024 + thread_index() / 1024] = value;  // uncoalesced access
}

__global__ void one_address(const float* in, float* total) {
  const float value = in[thread_index()];
  atomicAdd(total, value);  // atomics
}

__global__ void conflicts(float* out) {
  __shared__ float tile[32][32];
  tile[threadIdx.x % 32][threadIdx.x / 32] = 1;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 16; ++i) sum += tile[threadIdx.x % 32][2 * i];  // bank conflicts
  out[thread_index()] = sum;
}

__global__ void indexed_array(const float* in, float* out, int step) {
  float array[32];
  for (int i = 0; i < 32; ++i) array[i] = in[thread_index()] + i;  // local memory
  out[thread_index()] = array[step];
}

__global__ void one_lane(float* values, int rounds) {
  if (threadIdx.x % 32 != 0) return;
  float x = values[thread_index()];
  for (int i = 0; i < rounds; ++i) x = x * x + 1;  // idle lanes
  values[thread_index()] = x;
}

__global__ void doubles(float* values, int rounds) {
  double x = values[thread_index()];
  for (int i = 0; i < rounds; ++i) x = x * x + 1;  // FP64 arithmetic
  values[thread_index()] = x;
}

template <int Count>
__device__ void mix(float* values, int rounds) {
  float x[Count], sum = 0;
#pragma unroll
  for (int k = 0; k < Count; ++k) x[k] = values[thread_index()] + k;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int k = 0; k < Count; ++k) x[k] = x[k] * x[k] + x[(k + 7) % Count];  // register spills
  }
#pragma unroll
  for (int k = 0; k < Count; ++k) sum += x[k];
  values[thread_index()] = sum;
}
// Eight such blocks leave each thread 32 registers.
__global__ void __launch_bounds__(256, 8) spills(float* values, int rounds) {
  mix<64>(values, rounds);
}
__global__ void __launch_bounds__(256, 8) fits(float* values, int rounds) {
  mix<16>(values, rounds);
}

// No sampled block is the long one.
__global__ void straggler(const float* in, float* out) {
  float sum = 0;
  const int length = thread_index() == 0 ? 20000 : 1;
  for (int i = 0; i < length; ++i) sum += in[thread_index() + i];  // uneven work
  out[thread_index()] = sum;
}

__device__ int tickets, is_done[1024];
__global__ void in_a_chain() {
  const int ticket = atomicAdd(&tickets, 1);
  volatile int* flags = is_done;
  while (ticket > 0 && flags[ticket - 1] == 0) continue;  // waiting blocks
  flags[ticket] = 1;
}

// nvcc divides here, though the stride is always a power of two.
__global__ void by_remainder(int* out, int end) {
  int turns = 0;
  for (int stride = 1; stride < end; stride *= 2) turns += threadIdx.x % (2 * stride) == 0;
  out[thread_index()] = turns;
}
__global__ void by_mask(int* out, int end) {
  int turns = 0;
  for (int stride = 1; stride < end; stride *= 2) turns += (threadIdx.x & (2 * stride - 1)) == 0;
  out[thread_index()] = turns;
}

__global__ void tiny(float* out) { out[threadIdx.x] = 1; }

int main() {
  float* arrays[3];
  for (float*& array : arrays) {
    cudaMalloc(&array, 4 * kCount * sizeof(float));
    cudaMemset(array, 0, 4 * kCount * sizeof(float));
  }
  const auto [a, b, c] = arrays;
  flawless<<<4 * kCount / 256, 256>>>(a, b, c);
  serial<<<1, 1>>>(a, c);
  strided<<<kCount / 256, 256>>>(a, c);
  one_address<<<256, 256>>>(a, c);
  conflicts<<<512, 1024>>>(c);
  indexed_array<<<1024, 256>>>(a, c, 3);
  one_lane<<<1024, 256>>>(c, 400);
  doubles<<<1024, 256>>>(c, 200);
  spills<<<132, 256>>>(c, 10);
  fits<<<1, 256>>>(c, 10);
  straggler<<<4096, 32>>>(a, c);
  in_a_chain<<<1024, 1>>>();
  by_remainder<<<1, 32>>>(reinterpret_cast<int*>(c), 8);
  by_mask<<<1, 32>>>(reinterpret_cast<int*>(c), 8);
  tiny<<<1, 32>>>(c);

  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  printf("%d multiprocessors\n", card.multiProcessorCount);
  for (float* array : arrays) cudaFree(array);
}
