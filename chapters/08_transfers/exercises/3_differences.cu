// Differences in chunks (write it)
//
// Compute differences[i] = values[i + 1] - values[i] for i from 0 to count - 2. Both arrays are
// pinned and on the host, and `count` is at least 2. Let copies and kernels overlap: for a thousand
// values or more, upload in at least four asynchronous chunks, in at least two streams of your own,
// and move no more than 1.1 times the two arrays' size. Launch in your own streams too. The results
// must be there when you return.
//
// Check: python3 scripts/workbook.py check 8/differences
// Stuck: python3 scripts/workbook.py hint 8/differences
#include <cuda_runtime.h>

#include <cstddef>

#include "workbook/check.h"

__global__ void difference_kernel(const int* values, int* differences, std::size_t outputs) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < outputs) differences[index] = values[index + 1] - values[index];
}

void chunked_differences([[maybe_unused]] const int* values, [[maybe_unused]] int* differences,
                         [[maybe_unused]] std::size_t count) {
  // TODO: allocate, make streams, send the chunks through them, wait and clean up.
}
