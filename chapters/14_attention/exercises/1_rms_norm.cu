// RMS norm (write it)
//
// Many language models use a cheaper relative of layer norm. For each row of x (rows x columns):
//
//   y[i] = x[i] / sqrt(mean of the row's squares + 1e-5) * gain[i]
//
// Any size may be 0, and a row may be longer than a thread block. The loads must be coalesced: at
// most 1.5 times the least possible number of sectors. Share the rows among many warps.
//
// Check: python3 scripts/workbook.py check 14/rms_norm
// Stuck: python3 scripts/workbook.py hint 14/rms_norm
#include "workbook/check.h"

// TODO: write the kernel.

void rms_norm(const float* x, const float* gain, float* y, int rows, int columns) {
  // TODO: launch it.
}
