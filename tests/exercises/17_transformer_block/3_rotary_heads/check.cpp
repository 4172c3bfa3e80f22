#include "../project.h"

namespace exercise {

static Work check_heads(reference::Shape shape) {
  describe("tokens = %d, heads = %d, width = %d", shape.tokens, shape.heads, shape.head_width);
  const Floats qkv = random_floats(3 * shape.size());
  const reference::Heads expected = reference::split(qkv, shape);
  const Input<float> device_qkv("qkv", qkv);
  const Output<float> q("q", shape.size());
  const Output<float> k("k", shape.size());
  const Output<float> v("v", shape.size());
  Work work = run([&] {
    split_heads(device_qkv.data(), q.data(), k.data(), v.data(), shape.tokens, shape.heads,
                shape.head_width);
  });
  expect_near("v", v.download(), expected.v, 0, shape.head_width);
  expect_near("q", q.download(), expected.q, 2e-4, shape.head_width);
  expect_near("k", k.download(), expected.k, 2e-4, shape.head_width);
  return work;
}

void check() {
  check_heads({2, 1, 2});
  check_heads({0, 2, 4});
  check_heads({random_int(33, 39), 3, 2 * random_int(5, 7)});
  const Work work = check_heads({32, 2, 64});
  expect_coalesced(work, 2.2, "Let neighbouring threads take neighbouring pairs of one head.");
  expect_many_threads(work);
}

}  // namespace exercise
