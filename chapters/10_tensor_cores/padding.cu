#include "padding.h"

namespace tensor_cores {
namespace {

constexpr int threads = 256;

// One block for each row of the destination.
template <typename Number>
__global__ void resize_kernel(const Number* __restrict__ from, int from_rows, int from_columns,
                              Number* __restrict__ to, int to_columns) {
  const int row = static_cast<int>(blockIdx.x);
#pragma unroll 8  // two bytes a load are few, so keep several on their way
  for (int column = static_cast<int>(threadIdx.x); column < to_columns; column += threads) {
    Number value(0.0f);
    if (row < from_rows && column < from_columns)
      value = from[elements(row, from_columns) + column];
    to[elements(row, to_columns) + column] = value;
  }
}

}  // namespace

template <typename Number>
void resize(const Number* from, int from_rows, int from_columns, Number* to, int to_rows,
            int to_columns) {
  resize_kernel<<<to_rows, threads>>>(from, from_rows, from_columns, to, to_columns);
  CUDA_CHECK(cudaGetLastError());
}

template void resize(const float16*, int, int, float16*, int, int);
template void resize(const bfloat16*, int, int, bfloat16*, int, int);

// Any kernel will do for the question, as all but Hopper's are compiled alike.
int compiled_capability() {
  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, resize_kernel<float16>));
  return attributes.ptxVersion;
}

}  // namespace tensor_cores
