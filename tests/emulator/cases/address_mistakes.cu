// Kernels that touch memory which is not theirs, or that nothing has written.
#include <vector>

#include "cases.h"

namespace {

__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void fill(int* out) {
  out[global_index()] = 1;  // <- here
}
MISTAKE(no_bounds_check, "global-out-of-bounds", kHooks) {
  fill<<<4, 256>>>(fresh<int>(1000));
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  CHECK(cudaGetLastError() == cudaErrorIllegalAddress &&
        cudaFree(nullptr) == cudaErrorIllegalAddress);
}
MISTAKE(overflow_into_the_next_page, "global-out-of-bounds", kAnyMode) {
  fill<<<17, 256>>>(fresh<int>(4096));
}
MISTAKE(null_pointer, "host-pointer-in-kernel", kAnyMode) { fill<<<1, 32>>>(nullptr); }
MISTAKE(host_stack_array, "host-pointer-in-kernel", kHooks) {
  int host[32];
  fill<<<1, 32>>>(host);
  cudaDeviceSynchronize();
}
MISTAKE(host_vector, "host-pointer-in-kernel", kHooks) {
  std::vector<int> host(32);
  fill<<<1, 32>>>(host.data());
  cudaDeviceSynchronize();
}
MISTAKE(launch_after_free, "use-after-free", kAnyMode) {
  int* data = fresh<int>(32);
  cudaFree(data);
  fresh<int>(32);
  fill<<<1, 32>>>(data);
}
MISTAKE(launch_after_reset, "use-after-free", kAnyMode) {
  int* data = fresh<int>(32);
  cudaDeviceReset();
  fill<<<1, 32>>>(data);
}

__global__ void difference(const float* in, float* out) {
  out[threadIdx.x] = in[threadIdx.x] - in[threadIdx.x - 1];  // <- here
}
MISTAKE(unsigned_index_below_zero, "global-out-of-bounds", kHooks) {
  difference<<<1, 64>>>(ramp<float>(64), fresh<float>(64));
}

// The spare threads of each row race with the next row long before the last row overflows.
__global__ void brighten(int* image, int width) {
  image[threadIdx.y * width + threadIdx.x] += 1;  // <- here
}
MISTAKE(overflow_outranks_its_races, "global-out-of-bounds", kHooks) {
  brighten<<<1, dim3(16, 10)>>>(zeros<int>(10 * 10), 10);
}

__device__ int table[8];
__global__ void look_up(int* out) {
  out[threadIdx.x] = table[threadIdx.x];  // <- here
}
MISTAKE(past_a_device_array, "global-out-of-bounds", kHooks) { look_up<<<1, 32>>>(fresh<int>(32)); }

__global__ void stage_by_global_index(float* data) {
  __shared__ float stage[64];
  stage[global_index()] = data[global_index()];  // <- here
}
MISTAKE(shared_by_global_index, "shared-out-of-bounds", kHooks) {
  stage_by_global_index<<<1024, 64>>>(zeros<float>(65536));
}

__global__ void left_neighbour(float* data) {
  __shared__ float tile[8][8];
  tile[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  data[threadIdx.y * 8 + threadIdx.x] = tile[threadIdx.y - 1][threadIdx.x];  // <- here
}
MISTAKE(shared_row_below_zero, "shared-out-of-bounds", kHooks) {
  left_neighbour<<<1, dim3(8, 8)>>>(fresh<float>(64));
}

__global__ void past_the_row(float* data) {
  __shared__ float tile[4][8];
  if (threadIdx.x < 8) tile[1][threadIdx.x] = 0;
  __syncthreads();
  tile[0][threadIdx.x] = data[threadIdx.x];  // <- here
}
MISTAKE(shared_row_overflow, "shared-out-of-bounds", kHooks) {
  past_the_row<<<1, 9>>>(zeros<float>(9));
}

__global__ void local_overflow(int* out, int count) {
  int local[4] = {};
  for (int i = 0; i < count; ++i) local[i] = i;  // <- here
  *out = local[3];
}
MISTAKE(past_a_local_array, "array-index", kHooks) { local_overflow<<<1, 1>>>(fresh<int>(1), 5); }

template <class T>
__global__ void reverse(T* data) {
  extern __shared__ unsigned char bytes[];
  T* stage = reinterpret_cast<T*>(bytes);
  stage[threadIdx.x] = data[threadIdx.x];  // <- here
}
MISTAKE(dynamic_size_left_out, "dynamic-shared-size", kHooks) { reverse<<<1, 64>>>(ramp<int>(64)); }
MISTAKE(dynamic_size_of_wrong_type, "dynamic-shared-size", kHooks) {
  reverse<<<1, 64, 64 * sizeof(float)>>>(ramp<double>(64));
}

struct Matrix {
  int width;
  float* elements;
};
__global__ void by_value(Matrix matrix) {
  matrix.elements[threadIdx.x] = 0;  // <- here
}
__global__ void by_reference(const Matrix& matrix, int* out) {
  *out = matrix.width;  // <- here
}
__global__ void by_pointer(const Matrix* matrix) {
  matrix->elements[threadIdx.x] = 0;  // <- here
}
float host_elements[8];
MISTAKE(host_pointer_in_an_argument, "host-pointer-in-kernel", kHooks) {
  by_value<<<1, 8>>>({8, host_elements});
}
MISTAKE(argument_by_reference, "host-pointer-in-kernel", kHooks) {
  const Matrix matrix{8, nullptr};
  by_reference<<<1, 1>>>(matrix, fresh<int>(1));
  cudaDeviceSynchronize();
}
MISTAKE(shallow_copy_of_a_struct, "pointer-table", kHooks) {
  std::vector<float> elements(8);
  const Matrix matrix{8, elements.data()};
  Matrix* device = fresh<Matrix>(1);
  cudaMemcpy(device, &matrix, sizeof matrix, cudaMemcpyHostToDevice);
  by_pointer<<<1, 8>>>(device);
  cudaDeviceSynchronize();
}

__global__ void first_column(int** rows, int* out) {
  out[threadIdx.x] = rows[threadIdx.x][0];  // <- here
}
MISTAKE(table_left_on_the_host, "host-pointer-in-kernel", kHooks) {
  int* rows[] = {ramp<int>(4), ramp<int>(4)};
  first_column<<<1, 2>>>(rows, fresh<int>(2));
  cudaDeviceSynchronize();
}
MISTAKE(flat_data_taken_for_a_table, "pointer-table", kHooks) {
  first_column<<<1, 4>>>(reinterpret_cast<int**>(ramp<int>(16)), fresh<int>(4));
}
MISTAKE(managed_table_of_host_rows, "pointer-table", kHooks) {
  int** rows = nullptr;
  cudaMallocManaged(&rows, sizeof(int*));
  std::vector<int> row(4);
  rows[0] = row.data();
  first_column<<<1, 1>>>(rows, fresh<int>(1));
  cudaDeviceSynchronize();
}

const int kHostConstants[4] = {1, 2, 3, 4};
__global__ void copy(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // <- here
}
MISTAKE(host_constant_as_argument, "host-pointer-in-kernel", kHooks) {
  copy<<<1, 4>>>(kHostConstants, fresh<int>(4));
}
MISTAKE(upload_left_out, "uninitialized-global", kHooks) {
  copy<<<1, 32>>>(fresh<int>(32), fresh<int>(32));
}
MISTAKE(memset_counts_elements, "uninitialized-global", kHooks) {
  int* in = fresh<int>(32);
  cudaMemset(in, 0, 32);
  copy<<<1, 32>>>(in, fresh<int>(32));
}
MISTAKE(junk_copied_within_the_device, "uninitialized-global", kHooks) {
  int* in = zeros<int>(32);
  cudaMemcpy(in + 16, fresh<int>(16), 16 * sizeof(int), cudaMemcpyDeviceToDevice);
  copy<<<1, 32>>>(in, fresh<int>(32));
}
MISTAKE(managed_memory_half_filled, "uninitialized-global", kHooks) {
  int* in = nullptr;
  cudaMallocManaged(&in, 32 * sizeof(int));
  for (int i = 0; i < 16; ++i) in[i] = i;
  copy<<<1, 32>>>(in, fresh<int>(32));
}
MISTAKE(grid_rounded_down, "uninitialized-global", kHooks) {
  int* out = fresh<int>(100);
  fill<<<100 / 32, 32>>>(out);
  std::vector<int> host(100);
  cudaMemcpy(host.data(), out, 100 * sizeof(int), cudaMemcpyDeviceToHost);
  CHECK(host[95] == 1);
  CHECK(host[99] != 1);  // <- here
}

__global__ void count_threads(int* total) {
  atomicAdd(total, 1);  // <- here
}
MISTAKE(sum_never_cleared, "uninitialized-global", kHooks) {
  count_threads<<<2, 64>>>(fresh<int>(1));
}

// Only the last block is short, and what it finds there is the previous block's.
__global__ void short_block(const int* in, int* out, int n) {
  __shared__ int stage[32];
  if (global_index() < n) stage[threadIdx.x] = in[global_index()];
  __syncthreads();
  out[global_index()] = stage[31 - threadIdx.x];  // <- here
}
MISTAKE(last_block_reads_stale_shared, "uninitialized-shared", kHooks) {
  short_block<<<2, 32>>>(ramp<int>(50), fresh<int>(64), 50);
}

__global__ void load_wide(const float* in, float* out, int offset) {
  const float4 four = reinterpret_cast<const float4*>(in + offset)[threadIdx.x];  // <- here
  out[threadIdx.x] = four.x + four.w;
}
MISTAKE(float4_off_by_one, "misaligned-access", kHooks) {
  load_wide<<<1, 8>>>(ramp<float>(64), fresh<float>(8), 1);
  CHECK(cudaDeviceSynchronize() == cudaErrorMisalignedAddress);
}
MISTAKE(float4_off_by_two, "misaligned-access", kHooks) {
  load_wide<<<1, 8>>>(ramp<float>(64), fresh<float>(8), 2);
}

__global__ void store_pair(int* out) {
  *reinterpret_cast<int2*>(out + 1) = make_int2(1, 2);  // <- here
}
MISTAKE(int2_store_off_by_one, "misaligned-access", kHooks) { store_pair<<<1, 1>>>(fresh<int>(4)); }

__global__ void word_in_bytes(const char* packet, int* out) {
  *out = *reinterpret_cast<const int*>(packet + 3);  // <- here
}
MISTAKE(int_in_a_byte_stream, "misaligned-access", kHooks) {
  word_in_bytes<<<1, 1>>>(ramp<char>(16), fresh<int>(1));
}

__constant__ int fixed;
__global__ void change_constant(int* alias) {
  alias = &fixed;
  *alias = 1;  // <- here
}
MISTAKE(store_to_constant_memory, "constant-write", kHooks) { change_constant<<<1, 1>>>(nullptr); }

}  // namespace
