#include "fill.h"
#include "workbook/launch.h"

namespace {

__global__ void fill_kernel(float* out, int first, int count, float value) {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (index < count) out[first + index] = value;
}

}  // namespace

void fill(float* out, int first, int count, float value) {
  fill_kernel<<<workbook::blocks_for(count, 32), 32>>>(out, first, count, value);
}
