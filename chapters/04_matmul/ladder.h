// The rungs, by the names that --kernel takes.
#pragma once

#include "matmul.h"
#include "workbook/ladder.h"
// Written by CMake. It needs the declarations above.
#include "gpu_only.h"

namespace matmul {

// The rungs that take any type of number.
template <typename T>
workbook::Ladder<Multiply<T>> first_rungs() {
  return {{"naive", "one thread computes one element of C", naive<T>},
          {"tiled", "a block shares tiles of A and B in shared memory", tiled<T>}};
}

inline workbook::Ladder<Multiply<float>> ladder() {
  auto rungs = first_rungs<float>();
  rungs.emplace_back("registers", "a thread computes 8 x 8 elements in registers", register_tiles);
  rungs.emplace_back("wide", "loads move 16 bytes at a time", wide_loads);
  rungs.emplace_back("pipelined", "warp tiles; loads overlap the arithmetic", pipelined);
  rungs.emplace_back("packed", "inputs are rearranged first, for a bare main loop", packed);
  return rungs;
}

inline workbook::Rung<Multiply<float>> library() {
  return {"cuBLAS", "NVIDIA's library", gpu_only::cublas};
}

}  // namespace matmul
