// Chapter 02: c[i] = a[i] + b[i].
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

namespace vector_add {

// The specification. These are host pointers.
void add_on_cpu(const float* a, const float* b, float* c, std::size_t count);

// The rungs. These are device pointers, and each function returns before its kernel has finished.
using Add = void(const float* a, const float* b, float* c, std::size_t count);
Add add_one_block;  // for at most max_block_size elements
Add add_many_blocks;
Add add_grid_stride;
Add add_float4;

// The most threads that a block may have, on every CUDA card.
constexpr std::size_t max_block_size = 1024;

// {1, 2, 3} + {10, 20, 30} on the device, with no helper in the way.
std::vector<float> first_program();

// Which thread an element belongs to.
struct Owner {
  unsigned block;   // counted through the grid
  unsigned thread;  // counted through the block
};

// The smallest grid of such blocks that has a thread for each element of an array of this size.
dim3 grid_to_cover(dim3 size, dim3 block);

// Has each thread write its own numbers into its element. `owners` is a device pointer.
void sign_elements(Owner* owners, dim3 size, dim3 block);

// What sign_elements must write.
std::vector<Owner> owners_on_cpu(dim3 size, dim3 block);

}  // namespace vector_add
