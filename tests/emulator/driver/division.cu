// The machine divides 32-bit integers as doubles. Seeded pairs of every size, and the numbers next
// to each multiple of the divisor, must give what the host's own division gives.
#include <random>

#include "expect.cuh"

struct Division {
  unsigned a, b, quotient, remainder;
  int signed_quotient, signed_remainder;
};

__host__ __device__ Division divided(unsigned a, unsigned b) {
  const auto x = static_cast<int>(a), y = static_cast<int>(b);
  return {a, b, a / b, a % b, x / y, x % y};
}

__global__ void divide(Division* all) {
  Division& own = all[blockIdx.x * blockDim.x + threadIdx.x];
  own = divided(own.a, own.b);
}

int main() {
  constexpr int kCount = 1 << 17;
  Division* all = nullptr;
  cudaMallocManaged(&all, kCount * sizeof(Division));
  std::mt19937 dice(1);
  const auto any_size = [&] {
    const auto size = static_cast<unsigned>(dice() >> dice() % 32);
    return dice() % 2 == 0 ? size : 0 - size;
  };
  for (int i = 0; i < kCount; ++i) {
    unsigned a = any_size(), b = any_size();
    if (b == 0) b = 1;
    if (i % 2 == 0) a = a / b * b + static_cast<unsigned>(dice() % 3) - 1;
    all[i] = {a == 0x80000000 && b == ~0U ? 0 : a, b, 0, 0, 0, 0};  // that one overflows an int
  }
  divide<<<kCount / 256, 256>>>(all);
  cudaDeviceSynchronize();
  for (int i = 0; i < kCount && failures == 0; ++i) {
    const Division expected = divided(all[i].a, all[i].b);
    EXPECT(all[i].quotient == expected.quotient && all[i].remainder == expected.remainder);
    EXPECT(all[i].signed_quotient == expected.signed_quotient);
    EXPECT(all[i].signed_remainder == expected.signed_remainder);
  }
  cudaFree(all);
  return verdict();
}
