#include "checking.h"
#include "workbook/device_buffer.h"
#include "workbook/launch.h"

namespace tensor_cores {
namespace {

constexpr int threads = 256;

template <typename Number>
__global__ void plain_kernel(const Number* a, const Number* b, float* c, Shape shape) {
  const std::size_t index = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (index >= elements(shape.m, shape.n)) return;
  const Number* row = a + index / shape.n * shape.k;
  const Number* column = b + index % shape.n;
  float sum = 0;
  for (int depth = 0; depth < shape.k; ++depth) {
    sum += static_cast<float>(row[depth]) * static_cast<float>(column[elements(depth, shape.n)]);
  }
  c[index] = sum;
}

template <typename Number>
__global__ void mismatch_kernel(const Number* actual, const float* expected, std::size_t count,
                                float absolute, float relative, Mismatches* found) {
  const std::size_t index = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (index >= count) return;
  const float wanted = expected[index];
  const float error = fabsf(static_cast<float>(actual[index]) - wanted);
  if (error <= absolute + relative * fabsf(wanted)) return;  // never true of NaN
  atomicAdd(&found->count, 1ULL);
  atomicMin(&found->first, static_cast<unsigned long long>(index));
}

}  // namespace

template <typename Number>
void multiply_plain(const Number* a, const Number* b, float* c, Shape shape) {
  const std::size_t count = elements(shape.m, shape.n);
  if (count == 0) return;
  plain_kernel<<<workbook::blocks_for(count, threads), threads>>>(a, b, c, shape);
  CUDA_CHECK(cudaGetLastError());
}

template <typename Number>
Mismatches find_mismatches(const Number* actual, const float* expected, std::size_t count,
                           float absolute, float relative) {
  workbook::DeviceBuffer<Mismatches> found(std::vector<Mismatches>{{0, count}});
  if (count > 0) {
    mismatch_kernel<<<workbook::blocks_for(count, threads), threads>>>(
        actual, expected, count, absolute, relative, found.data());
    CUDA_CHECK(cudaGetLastError());
  }
  return found.download().front();
}

template void multiply_plain(const float*, const float*, float*, Shape);
template void multiply_plain(const float16*, const float16*, float*, Shape);
template void multiply_plain(const bfloat16*, const bfloat16*, float*, Shape);
template Mismatches find_mismatches(const float16*, const float*, std::size_t, float, float);
template Mismatches find_mismatches(const bfloat16*, const float*, std::size_t, float, float);

}  // namespace tensor_cores
