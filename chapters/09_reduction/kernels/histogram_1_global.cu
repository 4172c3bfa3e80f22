// A histogram is 256 sums at once, and the data says which sum each item joins.
#include "reduction.h"
#include "workbook/launch.h"

namespace reduction {
namespace {

constexpr unsigned block_size = 256;

__global__ void count_globally(const unsigned char* bytes, std::size_t count, Bin* bins) {
  const std::size_t index = std::size_t{blockIdx.x} * block_size + threadIdx.x;
  if (index < count) atomicAdd(&bins[bytes[index]], Bin{1});
}

}  // namespace

void histogram_global(const unsigned char* bytes, std::size_t count, Bin* bins) {
  CUDA_CHECK(cudaMemsetAsync(bins, 0, bin_count * sizeof(Bin)));
  if (count == 0) return;
  count_globally<<<workbook::blocks_for(count, block_size), block_size>>>(bytes, count, bins);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace reduction
