// Two kernels that double a matrix. They differ only in which thread takes which element.
#include "coalescing.h"
#include "workbook/launch.h"

namespace coalescing {

// Neighbouring threads go along a row, so their elements are neighbours in memory.
__global__ void row_order_kernel(const float* input, float* output, Shape shape) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (thread >= shape.rows * shape.columns) return;
  const std::size_t row = thread / shape.columns;
  const std::size_t column = thread % shape.columns;
  output[row * shape.columns + column] = 2 * input[row * shape.columns + column];
}

// Neighbouring threads go down a column, so their elements are a whole row apart.
__global__ void column_order_kernel(const float* input, float* output, Shape shape) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (thread >= shape.rows * shape.columns) return;
  const std::size_t row = thread % shape.rows;
  const std::size_t column = thread / shape.rows;
  output[row * shape.columns + column] = 2 * input[row * shape.columns + column];
}

constexpr unsigned block_size = 256;

void double_in_row_order(const float* input, float* output, Shape shape) {
  if (shape.elements() == 0) return;
  const unsigned blocks = workbook::blocks_for(shape.elements(), block_size);
  row_order_kernel<<<blocks, block_size>>>(input, output, shape);
  CUDA_CHECK(cudaGetLastError());
}

void double_in_column_order(const float* input, float* output, Shape shape) {
  if (shape.elements() == 0) return;
  const unsigned blocks = workbook::blocks_for(shape.elements(), block_size);
  column_order_kernel<<<blocks, block_size>>>(input, output, shape);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace coalescing
