// Hopper's copy engine and its wgmma. Build it with -arch=sm_90a -I../../../include.
#include <cuda_bf16.h>

#include <chrono>
#include <thread>

#include "measure.cuh"
#include "workbook/hopper/wgmma.cuh"

using namespace workbook::hopper;

constexpr unsigned kPiece = 8192, kPieces = 4;  // bytes of one copy, and copies on their way
constexpr unsigned kSource = 16 << 20;          // bytes, which L2 holds

// Groups of `sharers` blocks read the same pieces at about the same time.
__device__ unsigned place_of(unsigned iteration, unsigned sharers, unsigned bytes) {
  const unsigned groups = (gridDim.x + sharers - 1) / sharers;
  return (iteration * groups + blockIdx.x / sharers) * bytes % kSource;
}

__global__ void copy_in_bulk(const char* source, unsigned sharers, unsigned bytes, unsigned at_once,
                             int iterations) {
  __shared__ __align__(128) char pieces[kPieces][kPiece];
  __shared__ Barrier full[kPieces];
  for (Barrier& barrier : full) barrier.initialize(1);
  for (unsigned i = 0; i < iterations + at_once; ++i) {
    const unsigned slot = i % at_once;
    if (i >= at_once) full[slot].wait(i / at_once - 1);
    if (i >= iterations) continue;
    full[slot].arrive_and_expect(bytes);
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(shared_address(pieces[slot])),
        "l"(source + place_of(i, sharers, bytes)), "r"(bytes), "r"(shared_address(&full[slot]))
        : "memory");
  }
}

__global__ void load_plainly(char* source, unsigned sharers, int iterations) {
  float sum = 0;
#pragma unroll 4
  for (int i = 0; i < iterations; ++i) {
    const char* piece = source + place_of(i, sharers, blockDim.x * sizeof(float4));
    const float4 value = __ldcg(reinterpret_cast<const float4*>(piece) + threadIdx.x);
    sum += value.x + value.y + value.z + value.w;
  }
  if (sum != 0) source[0] = 0;
}

// Each warpgroup multiplies 64 x 64 by 64 x 256 and waits for it, again and again.
__global__ void __launch_bounds__(256) multiply(float* out, float largest, int iterations) {
  __shared__ __align__(1024) __nv_bfloat16 tiles[(64 + 256) * 64];
  for (unsigned i = threadIdx.x; i < (64 + 256) * 64; i += blockDim.x)
    tiles[i] = largest * (scramble(i) % 2001 / 1000.0F - 1);
  __syncthreads();
  const std::uint64_t a = describe(tiles, 8192), b = describe(tiles + 64 * 64, 8192);
  float sums[128] = {};
  for (int i = 0; i < iterations; ++i) {
    begin_batch();
#pragma unroll
    for (int depth = 0; depth < 4; ++depth)
      wgmma(sums, advance(a, 32 * depth), advance(b, 2048 * depth), true);
    end_batch();
    wait_for_products(sums);
  }
  float total = 0;
  for (const float sum : sums) total += sum;
  out[threadIdx.x] = total;
}

int main() {
  char* source = zeros<char>(kSource + 16384);
  const int all = multiprocessors();
  show("a bulk copy of 16 bytes from L2",
       cycles_each(256, [&](int n) { copy_in_bulk<<<1, 1>>>(source, 1, 16, 1, n); }), "cycles");
  show("bulk copies, 1 blocks",
       kPiece / 32.0 /
           cycles_each(256, [&](int n) { copy_in_bulk<<<1, 1>>>(source, 1, kPiece, kPieces, n); }),
       "sectors a cycle");
  for (const unsigned sharers : {1, 2, 4, 8, 32, 128}) {
    const std::string who = ", " + std::to_string(sharers) + " blocks reading the same";
    const double in_bulk = cycles_each(
        256, [&](int n) { copy_in_bulk<<<4 * all, 1>>>(source, sharers, kPiece, kPieces, n); });
    show("bulk copies" + who, 4 * all * kPiece / 32.0 / in_bulk, "sectors a cycle");
    const double plainly =
        cycles_each(256, [&](int n) { load_plainly<<<2 * all, 1024>>>(source, sharers, n); });
    show("loads" + who, 2 * all * 512 / plainly, "sectors a cycle");
  }

  float* out = zeros<float>(256);
  constexpr double kFlops = 2.0 * 64 * 64 * 256;
  show("four wgmma of 128 cycles each, and their wait",
       cycles_each(256, [&](int n) { multiply<<<1, 128>>>(out, 0, n); }), "cycles");
  // Real numbers draw more power than zeros, and the card answers by lowering its clock.
  for (const float largest : {0.0F, 1.0F}) {
    for (const int iterations : {64, 1024}) {
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
      show(std::string("wgmma everywhere, on ") + (largest == 0 ? "zeros, " : "random numbers, ") +
               std::to_string(iterations) + " times",
           2 * kFlops /
               cycles_each(iterations, [&](int n) { multiply<<<all, 256>>>(out, largest, n); }),
           "FLOP a cycle");
    }
  }
}
