// A kernel that reaches language.cu through a header, with a qualifier from a macro.
#pragma once

#define SHARED __shared__

namespace library {

template <class T>
__global__ void through_shared(T* out, T value) {
  SHARED T stage[2];
#pragma unroll 2
  for (int i = 0; i < 2; ++i) stage[i] = value;
  *out = stage[1];
}

}  // namespace library
