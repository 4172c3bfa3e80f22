#include "../project.h"

namespace exercise {

static void expect_fused(const Work& work, int rows, int inputs, int outputs) {
  if (rows != 64) return;  // only whole tiles are judged by their cost
  const double multiply_adds = double(count(rows, outputs)) * inputs;
  expect_stored_once(work, count(rows, outputs), "Finish each result before you store it.");
  expect_tiled(work, multiply_adds);
  // A request is one load by each of a warp's 32 threads.
  expect_at_most("loads per multiply-add",
                 32 * double(work.counts.global_load_requests + work.counts.shared_load_requests) /
                     multiply_adds,
                 1.1,
                 "Let a thread compute 4 x 4 results from values that it holds in local arrays.");
}

static void check_layers(int rows, int inputs, int outputs) {
  const LinearCase given(rows, inputs, outputs);
  const Output<float> activated("y of linear_gelu", count(rows, outputs));
  const Work first = run([&] {
    linear_gelu(given.x.data(), given.weight.data(), given.bias.data(), activated.data(), rows,
                inputs, outputs);
  });
  expect_near("y of linear_gelu", activated.download(), reference::gelu(given.product()), 1e-4,
              outputs);
  expect_fused(first, rows, inputs, outputs);

  const Floats residual = random_floats(count(rows, outputs));
  const Input<float> device_residual("residual", residual);
  const Output<float> added("y of linear_residual", residual.size());
  const Work second = run([&] {
    linear_residual(given.x.data(), given.weight.data(), given.bias.data(), device_residual.data(),
                    added.data(), rows, inputs, outputs);
  });
  expect_near("y of linear_residual", added.download(), reference::add(given.product(), residual),
              1e-4, outputs);
  expect_fused(second, rows, inputs, outputs);
  if (rows < 64) return;
  expect_many_threads(first);
  expect_many_threads(second);
}

void check() {
  check_layers(1, 3, 2);
  check_layers(0, 3, 2);
  check_layers(random_int(65, 69), random_int(17, 23), random_int(70, 75));
  check_layers(64, 64, 64);
}

}  // namespace exercise
