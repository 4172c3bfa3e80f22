// The rungs, in order. The program and the tests both take them from here.
#pragma once

#include "nbody.h"
#include "workbook/ladder.h"

namespace nbody {

template <class Real>
workbook::Ladder<Forces<Real>> ladder() {
  return {
      {"naive", "one thread for each body, reading global memory", naive<Real>},
      {"tiled", "a block shares tiles of bodies in shared memory", tiled<Real>},
      {"several_bodies", "a thread keeps several bodies in registers", several_bodies<Real>},
      {"pairs_once", "one distance serves both bodies of a pair", pairs_once<Real>},
  };
}

}  // namespace nbody
