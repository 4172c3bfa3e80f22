#include <algorithm>

#include "matrix_add.h"
#include "workbook/launch.h"

namespace matrix_add {

Geometry cover(std::size_t rows, std::size_t columns, dim3 block) {
  // x goes with the columns, because x changes fastest within a warp and columns do in memory.
  const unsigned across = workbook::blocks_for(columns, block.x);
  // A grid is at most 65,535 blocks high. The kernels reach any further rows with a loop.
  const unsigned down = std::min(workbook::blocks_for(rows, block.y), workbook::max_grid_height);
  // An empty grid is an error, so an empty matrix gets one block, whose threads find nothing to do.
  return {dim3(std::max(across, 1U), std::max(down, 1U)), block};
}

}  // namespace matrix_add
