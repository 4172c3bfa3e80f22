// Each block counts into private bins in shared memory, where an atomic is cheap and only the
// block's own threads compete. It adds them to the global bins once, at the end.
#include "reduction.h"
#include "workbook/launch.h"

namespace reduction {
namespace {

constexpr unsigned block_size = bin_count;  // so that each thread looks after one bin
// Merging costs 256 global atomics, so a block must count many more bytes than that to gain.
constexpr unsigned bytes_per_block = 64 * block_size;

__global__ void count_privately(const unsigned char* bytes, std::size_t count, Bin* bins) {
  __shared__ unsigned block_bins[bin_count];
  block_bins[threadIdx.x] = 0;
  __syncthreads();  // all bins are clear before anyone counts

  const std::size_t first = std::size_t{blockIdx.x} * bytes_per_block;
  const std::size_t end = first + bytes_per_block < count ? first + bytes_per_block : count;
  for (std::size_t index = first + threadIdx.x; index < end; index += block_size) {
    const unsigned bin = bytes[index];
    atomicAdd(&block_bins[bin], 1u);
  }
  __syncthreads();  // all have counted before anyone merges

  atomicAdd(&bins[threadIdx.x], Bin{block_bins[threadIdx.x]});
}

}  // namespace

void histogram_private(const unsigned char* bytes, std::size_t count, Bin* bins) {
  CUDA_CHECK(cudaMemsetAsync(bins, 0, bin_count * sizeof(Bin)));
  if (count == 0) return;
  count_privately<<<workbook::blocks_for(count, bytes_per_block), block_size>>>(bytes, count, bins);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace reduction
