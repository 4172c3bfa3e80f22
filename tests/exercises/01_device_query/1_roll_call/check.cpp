#include <cuda_runtime.h>

#include "exercise.h"
#include "workbook/check.h"

void roll_call(unsigned* block_of, unsigned* thread_of, int blocks);

void exercise::check() {
  int threads = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerBlock, 0));

  for (const int blocks : {1, static_cast<int>(random_size(2, 5))}) {
    describe("blocks = %d", blocks);
    std::vector<unsigned> expected_block_of;
    std::vector<unsigned> expected_thread_of;
    for (int block = 0; block < blocks; ++block) {
      for (int thread = 0; thread < threads; ++thread) {
        expected_block_of.push_back(block);
        expected_thread_of.push_back(thread);
      }
    }
    const Output<unsigned> block_of("block_of", expected_block_of.size());
    const Output<unsigned> thread_of("thread_of", expected_thread_of.size());
    run([&] { roll_call(block_of.data(), thread_of.data(), blocks); });
    expect_equal("block_of", block_of.download(), expected_block_of);
    expect_equal("thread_of", thread_of.download(), expected_thread_of);
  }
}
