// nvcc -O2 -arch=native embedding.cu -o embedding
//
// The step before the first block of a language model: each token's number picks a row of a table.

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// Nearly every CUDA call returns an error code. This stops at the first that is not cudaSuccess.
#define CUDA_CHECK(call)                                                                  \
  do {                                                                                    \
    const cudaError_t error = (call);                                                     \
    if (error != cudaSuccess) {                                                           \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(error)); \
      std::exit(EXIT_FAILURE);                                                            \
    }                                                                                     \
  } while (false)

constexpr int vocabulary = 256;  // here a token is one byte of text
constexpr int width = 384;

// table is vocabulary x width, and x is tokens x width. A block copies one token's row, so its
// loads are coalesced however the tokens jump about in the table.
__global__ void embed(const unsigned char* tokens, const float* table, float* x) {
  const int position = blockIdx.x;
  const int token = tokens[position];
  for (int column = threadIdx.x; column < width; column += blockDim.x) {
    x[position * width + column] = table[token * width + column];
  }
}

int main() {
  const std::string text = "the cat sat on the mat";
  const int count = static_cast<int>(text.size());
  // A real model learns its table. In this one no two elements are equal.
  std::vector<float> table(vocabulary * width), x(count * width);
  for (int i = 0; i < vocabulary * width; ++i) table[i] = static_cast<float>(i);
  const size_t table_bytes = table.size() * sizeof(float);
  const size_t x_bytes = x.size() * sizeof(float);

  unsigned char* device_tokens = nullptr;
  float* device_table = nullptr;
  float* device_x = nullptr;
  CUDA_CHECK(cudaMalloc(&device_tokens, count));
  CUDA_CHECK(cudaMalloc(&device_table, table_bytes));
  CUDA_CHECK(cudaMalloc(&device_x, x_bytes));
  CUDA_CHECK(cudaMemcpy(device_tokens, text.data(), count, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(device_table, table.data(), table_bytes, cudaMemcpyHostToDevice));

  embed<<<count, 128>>>(device_tokens, device_table, device_x);
  CUDA_CHECK(cudaGetLastError());

  CUDA_CHECK(cudaMemcpy(x.data(), device_x, x_bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device_tokens));
  CUDA_CHECK(cudaFree(device_table));
  CUDA_CHECK(cudaFree(device_x));

  bool right = true;
  for (int position = 0; position < count; ++position) {
    const int token = static_cast<unsigned char>(text[position]);
    for (int column = 0; column < width; ++column) {
      right = right && x[position * width + column] == table[token * width + column];
    }
  }
  std::printf("%d tokens became a matrix of %d x %d floats\n", count, count, width);
  std::puts(right ? "PASS" : "FAIL");
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
