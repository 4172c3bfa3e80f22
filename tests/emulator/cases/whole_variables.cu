// Copies of whole variables: the host's, whose sizes only the compiler knows, and structs.
#include "cases.h"

namespace {

__constant__ float weights[16];

MISTAKE(download_overruns_a_local_array, "copy-out-of-bounds", kHooks) {
  float result[64];
  cudaMemcpy(result, zeros<double>(64), 64 * sizeof(double), cudaMemcpyDeviceToHost);  // <- here
}
MISTAKE(upload_overruns_a_static_array, "copy-out-of-bounds", kHooks) {
  static int table[4][4];
  int* device = fresh<int>(17);
  cudaMemcpyAsync(device, (void*)&table[0][0], 68, cudaMemcpyHostToDevice);  // <- here
}
MISTAKE(download_into_the_pointer_itself, "copy-out-of-bounds", kHooks) {
  int storage[8];
  int* result = storage;
  cudaMemcpy(&result, zeros<int>(8), sizeof storage, cudaMemcpyDeviceToHost);  // <- here
}
MISTAKE(symbol_filled_from_a_short_array, "copy-out-of-bounds", kHooks) {
  const float few[9] = {};
  cudaMemcpyToSymbol(weights, few, sizeof weights);  // <- here
}

struct Point {
  float x, y, z;
};
__global__ void copy_points(const Point* from, Point* to) {
  struct Point point = from[threadIdx.x];  // <- here
  to[threadIdx.x] = point;
}
MISTAKE(struct_copy_names_the_kernels_line, "global-out-of-bounds", kHooks) {
  copy_points<<<1, 9>>>(zeros<Point>(8), zeros<Point>(9));
  cudaDeviceSynchronize();
}

CORRECT(whole_array_through_its_first_row) {
  int table[4][4];
  const int* device = ramp<int>(16);
  int& first = table[0][0];
  CHECK(cudaMemcpy(table[0], device, sizeof table, cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(cudaMemcpy(&table[0][0], device, sizeof table, cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(cudaMemcpy(&first, device, sizeof table, cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(table[3][3] == 15);
}

}  // namespace
