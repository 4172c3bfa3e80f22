// A small kernel for testing the machinery that judges kernels.
#pragma once

// Writes `value` to out[first] and the elements after it, `count` in all.
void fill(float* out, int first, int count, float value);
