#include "vector_add.h"

namespace vector_add {

void add_on_cpu(const float* a, const float* b, float* c, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    c[index] = a[index] + b[index];
  }
}

// The kernel goes from a thread to its element. This goes the other way, by dividing.
std::vector<Owner> owners_on_cpu(dim3 size, dim3 block) {
  const dim3 grid = grid_to_cover(size, block);
  std::vector<Owner> owners;
  for (unsigned z = 0; z < size.z; ++z) {
    for (unsigned y = 0; y < size.y; ++y) {
      for (unsigned x = 0; x < size.x; ++x) {
        owners.push_back({(z / block.z * grid.y + y / block.y) * grid.x + x / block.x,
                          (z % block.z * block.y + y % block.y) * block.x + x % block.x});
      }
    }
  }
  return owners;
}

}  // namespace vector_add
