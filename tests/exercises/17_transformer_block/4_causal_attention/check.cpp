#include "../project.h"

namespace exercise {

static Work check_heads(reference::Shape shape, float largest_query) {
  describe("tokens = %d, heads = %d, width = %d, queries up to %g", shape.tokens, shape.heads,
           shape.head_width, largest_query);
  const reference::Heads heads{random_floats(shape.size(), -largest_query, largest_query),
                               random_floats(shape.size()), random_floats(shape.size())};
  const Input<float> q("q", heads.q);
  const Input<float> k("k", heads.k);
  const Input<float> v("v", heads.v);
  const Output<float> out("out", shape.size());
  Work work = run([&] {
    causal_attention(q.data(), k.data(), v.data(), out.data(), shape.tokens, shape.heads,
                     shape.head_width);
  });
  expect_near("out", out.download(), reference::attend(heads, shape), 5e-4, shape.width());
  return work;
}

void check() {
  check_heads({2, 1, 2}, 4);
  check_heads({0, 2, 4}, 4);
  check_heads({random_int(5, 7), 3, random_int(33, 47)}, 300);
  check_heads({random_int(65, 69), 1, 6}, 4);
  const reference::Shape shape{32, 2, 64};
  const Work work = check_heads(shape, 4);
  expect_stored_once(work, shape.size(),
                     "Keep the scores and the running sums in local variables.");
  expect_coalesced(work, 2, "Let neighbouring threads take neighbouring columns.");
  expect_many_threads(work);
}

}  // namespace exercise
