// The yardstick: CUB, NVIDIA's library of cooperative algorithms. In real work, use it.
#include <cub/device/device_reduce.cuh>

#include "reduction.h"
#include "workbook/device_buffer.h"

void reduction::sum_cub(const float* values, std::size_t count, float* total) {
  // Called with no scratch memory, CUB only says how much it wants. The memory is kept for the
  // next call, so that allocating it is not part of CUB's time.
  static workbook::DeviceBuffer<char> scratch;
  std::size_t bytes = 0;
  CUDA_CHECK(cub::DeviceReduce::Sum(nullptr, bytes, values, total, count));
  if (bytes > scratch.size()) scratch = workbook::DeviceBuffer<char>(bytes);
  CUDA_CHECK(cub::DeviceReduce::Sum(scratch.data(), bytes, values, total, count));
}
