// Kernels, qualifiers and launches that reach language.cu through a header and through macros.
#pragma once

#define SHARED __shared__
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

namespace library {

template <class T>
__global__ void through_shared(T* out, T value) {
  SHARED T stage[2];
#pragma unroll 2
  for (int i = 0; i < 2; ++i) stage[i] = value;
  *out = stage[1];
}

}  // namespace library
