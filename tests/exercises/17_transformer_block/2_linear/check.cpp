#include "../project.h"

namespace exercise {

static Work check_layer(int rows, int inputs, int outputs) {
  const LinearCase given(rows, inputs, outputs);
  const Output<float> y("y", count(rows, outputs));
  Work work = run([&] {
    linear(given.x.data(), given.weight.data(), given.bias.data(), y.data(), rows, inputs, outputs);
  });
  expect_near("y", y.download(), given.product(), 1e-4, outputs);
  return work;
}

void check() {
  check_layer(1, 3, 2);
  check_layer(0, 3, 2);
  check_layer(random_int(17, 23), random_int(33, 39), random_int(65, 71));
  const Work work = check_layer(64, 64, 64);
  expect_tiled(work, 64 * 64 * 64);
  expect_coalesced(work, 1.5, "Load both tiles along their rows.");
  const emulator::Counts& counts = work.counts;
  expect_at_most("wavefronts per wavefront needed",
                 ratio(counts.shared_load_wavefronts + counts.shared_store_wavefronts,
                       counts.fewest_wavefronts),
                 1.5, "Pad the tile that is read or written down its columns.");
  expect_many_threads(work);
}

}  // namespace exercise
