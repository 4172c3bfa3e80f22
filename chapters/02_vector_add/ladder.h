// The rungs, for main.cpp and the tests.
#pragma once

#include "vector_add.h"
#include "workbook/ladder.h"

namespace vector_add {

inline workbook::Ladder<Add> ladder() {
  return {{"one_block", "one block, with a thread for each element", add_one_block},
          {"many_blocks", "as many blocks as needed, and a bounds check", add_many_blocks},
          {"grid_stride", "a fixed grid that loops over the data", add_grid_stride},
          {"float4", "16-byte loads and stores", add_float4}};
}

}  // namespace vector_add
