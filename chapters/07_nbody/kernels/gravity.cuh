// The physics that all the rungs share.
#pragma once

#include "../nbody.h"
#include "workbook/device_math.h"
#include "workbook/launch.h"

namespace nbody {

// Adds the pull of `source` on `target` to `sum`, as the formula has it. Rungs 1 and 2 use this.
template <class Real>
__device__ inline void add_pull(const Body<Real>& target, const Body<Real>& source,
                                Real softening_squared, Vector<Real>& sum) {
  const Real dx = source.x - target.x;
  const Real dy = source.y - target.y;
  const Real dz = source.z - target.z;
  const Real distance_squared = softening_squared + dx * dx + dy * dy + dz * dz;
  // With no softening a body is at distance 0 from itself, and 0 * infinity would be NaN.
  const Real inverse = distance_squared > 0 ? rsqrt(distance_squared) : 0;
  const Real strength = source.mass * inverse * inverse * inverse;
  sum.x += strength * dx;
  sum.y += strength * dy;
  sum.z += strength * dz;
}

// Past the last body comes padding, which fills a tile and spares the inner loop a bounds check.
// It has no mass and lies far away: too close, and it would add 0 * infinity.
template <class Real>
__device__ inline Body<Real> body_or_padding(const Body<Real>* bodies, int index, int count) {
  if (index < count) return bodies[index];
  return {Real(1e18), 0, 0, 0};
}

// ---- For rungs 3 and 4, where every instruction counts ----

// 1 / distance^3.
__device__ inline float inverse_cube(float distance_squared) {
  const float inverse = workbook::rough_rsqrt(distance_squared);
  return inverse * inverse * inverse;
}

// The hardware gives only a guess at a double's 1 / distance. If guess^2 * distance^2 = 1 - miss,
// the true cube is guess^3 * (1 - miss)^-1.5. The miss is about 1e-6, so three terms of that
// power's Taylor series reach the last bit, with fewer instructions than rsqrt() and no branch.
__device__ inline double inverse_cube(double distance_squared) {
  const double guess = workbook::rough_rsqrt(distance_squared);
  const double square = guess * guess;
  const double miss = fma(-distance_squared, square, 1.0);
  return square * guess * fma(miss, fma(miss, 1.875, 1.5), 1.0);
}

// Testing for distance 0 costs two instructions a pair, and any ordinary softening makes it
// needless. So these rungs are compiled twice, with the test and without, and the launch picks one.
template <class Real>
constexpr bool needs_zero_test(Real softening) {
  return softening < Real(1e-6);
}

template <bool zero_test, class Real>
__device__ inline Real inverse_cube_or_zero(Real distance_squared) {
  const Real result = inverse_cube(distance_squared);
  return zero_test && distance_squared == 0 ? 0 : result;
}

// Several threads hold parts of one body's sum, so each adds its part with an atomic: a read, add
// and write that no other thread can come between. The totals must start at 0.
template <class Real>
__device__ inline void add_to_total(Real* accelerations, int index, int count,
                                    const Vector<Real>& part) {
  if (index >= count) return;
  workbook::atomic_add(&accelerations[index], part.x);
  workbook::atomic_add(&accelerations[count + index], part.y);
  workbook::atomic_add(&accelerations[2 * count + index], part.z);
}

}  // namespace nbody
