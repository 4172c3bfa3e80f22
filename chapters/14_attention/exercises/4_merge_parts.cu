// Merging split keys (write it)
//
// A model that is writing has one new query and thousands of keys: far too few blocks for a GPU. So
// the keys are split into parts, as k is in a GEMM. Each part has run the online softmax over its
// own keys, and left for each query:
//
//   largest  its largest score
//   total    the sum of its weights, exp(score - largest)
//   partial  the sum of weight * value, not yet divided by anything
//
// Merge them into the attention over all the keys. Scores may be in the hundreds, of either sign. A
// part whose keys were all masked has minus infinity, 0 and zeros; every query has a part that is
// not so. `queries` may be 0. Share the work among many threads.
//
// Check: python3 scripts/workbook.py check 14/merge_parts
// Stuck: python3 scripts/workbook.py hint 14/merge_parts
#include <cmath>

#include "workbook/check.h"

// TODO: write the kernel.

void merge_parts(const float* largest,  // queries x parts
                 const float* total,    // queries x parts
                 const float* partial,  // queries x parts x width
                 float* out,            // queries x width
                 int queries, int parts, int width) {
  // TODO: launch it.
}
