// Launches the chapters' kernels once each, at sizes that suit both a GPU and the emulator, and
// prints a name for each launch. compare.py sets the two sets of counters side by side.
// Kernels whose grid depends on the card are left out.
#include <cstdio>
#include <vector>

#include "coalescing.h"
#include "divergence.h"
#include "matmul.h"
#include "matrix_add.h"
#include "nbody.h"
#include "reduction.h"
#include "vector_add.h"
#include "workbook/check.h"
#include "workbook/device_buffer.h"

namespace {

constexpr std::size_t edge = 128;
constexpr std::size_t count = edge * edge;

template <class Launch, class... Arguments>
void run(const char* name, Launch launch, Arguments... arguments) {
  std::puts(name);
  launch(arguments...);
  CUDA_CHECK(cudaDeviceSynchronize());
}

template <class T, class Formula>
workbook::DeviceBuffer<T> buffer_of(std::size_t size, Formula formula) {
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i) values[i] = static_cast<T>(formula(i));
  return workbook::DeviceBuffer<T>(values);
}

}  // namespace

int main() {
  const auto inputs = buffer_of<float>(32 * count, [](std::size_t i) { return i % 7; });
  auto outputs = buffer_of<float>(count, [](std::size_t) { return 0; });
  const auto kinds = buffer_of<int>(2 * count, [](std::size_t i) { return i % 4; });
  const auto lengths = buffer_of<int>(count, [](std::size_t i) { return 1 + i % 11; });
  auto whole_outputs = buffer_of<int>(count, [](std::size_t) { return 0; });
  const float* a = inputs.data();
  const float* b = a + count;
  float* out = outputs.data();

  run("02 many_blocks", vector_add::add_many_blocks, a, b, out, count - 5);
  run("02 float4", vector_add::add_float4, a, b, out, count);
  run("03 flat", matrix_add::add_flat, kinds.data(), lengths.data(), whole_outputs.data(),
      matrix_add::Shape{100, 100});

  const matmul::Product<float> product{a, b, out, edge, edge, edge};
  run("04 naive", matmul::naive<float>, product);
  run("04 tiled", matmul::tiled<float>, product);
  run("04 registers", matmul::register_tiles, product);
  run("04 wide", matmul::wide_loads, product);
  run("04 pipelined", matmul::pipelined, product);

  const coalescing::Shape square{edge, edge};
  run("05 offset 1", coalescing::gather, a, out, count, 1U, 1U);
  run("05 stride 32", coalescing::gather, a, out, count, 0U, 32U);
  run("05 column order", coalescing::double_in_column_order, a, out, square);
  run("05 array of structs", coalescing::momentum_from_structs,
      reinterpret_cast<const coalescing::Particle*>(a), out, count);
  run("05 transpose naive", coalescing::transpose_naive, a, out, square);
  run("05 transpose tiled", coalescing::transpose_tiled, a, out, square);
  run("05 transpose padded", coalescing::transpose_padded, a, out, square);
  run("05 transpose wide", coalescing::transpose_wide, a, out, square);

  const divergence::Items items{a, kinds.data(), lengths.data(), b, nullptr, 1024};
  run("06 branches", divergence::branches, items, out);
  run("06 branch_free", divergence::branch_free, items, out);

  const auto* bodies = reinterpret_cast<const nbody::Body<float>*>(a);
  run("07 naive", nbody::naive<float>, bodies, out, 512, 0.1F, 128);
  run("07 tiled", nbody::tiled<float>, bodies, out, 512, 0.1F, 128);

  run("09 tree", reduction::sum_tree, a, count, out);
  run("09 shuffle", reduction::sum_shuffle, a, count, out);
  run("09 scan_shared", reduction::scan_shared, kinds.data(), count, whole_outputs.data());
}
