#include "../halves.h"

void dense_layer(const __half* inputs, const __half* weights, float* outputs, int rows);

void exercise::check() {
  needs_tensor_cores();
  constexpr std::size_t width = 64;
  for (const std::size_t rows : {std::size_t{64}, 64 * random_size(2, 4), std::size_t{1024}}) {
    describe("rows = %zu", rows);
    const std::vector<__half> inputs = random_halves(rows * width);
    const std::vector<__half> weights = random_halves(width * width);
    const Input<__half> device_inputs("inputs", inputs);
    const Input<__half> device_weights("weights", weights);
    const Output<float> outputs("outputs", rows * width);
    const Work work = run([&] {
      dense_layer(device_inputs.data(), device_weights.data(), outputs.data(), int(rows));
    });
    expect_near("outputs", outputs.download(), product(inputs, weights, {rows, width, width}), 1e-4,
                width);
    expect_at_most("wavefronts per shared load", work.wavefronts_per_shared_load(), 4,
                   "Pad the tile so that eight rows in a row start in different banks.");
    expect_at_most("global bytes loaded per output",
                   double(work.counts.global_load_bytes) / double(rows * width), 5,
                   "Load each fragment of the inputs once and use it for all four sums.");
    expect_tensor_cores(work, double(rows * width * width));
    if (rows > 1000) expect_many_threads(work);
  }
}
