// The CPU versions: the formulas as they stand in nbody.h, added up in double precision.
#include <cmath>
#include <cstddef>

#include "nbody.h"

namespace nbody {
namespace {

struct Separation {
  double x, y, z;
  double softened_squared;
};

template <class Real>
Separation separation(const Body<Real>& from, const Body<Real>& to, double softening) {
  const double x = static_cast<double>(to.x) - from.x;
  const double y = static_cast<double>(to.y) - from.y;
  const double z = static_cast<double>(to.z) - from.z;
  return {x, y, z, x * x + y * y + z * z + softening * softening};
}

}  // namespace

template <class Real>
Pull reference_pull(const std::vector<Body<Real>>& bodies, int target, Real softening) {
  Pull pull{};
  for (const Body<Real>& source : bodies) {
    const Separation d = separation(bodies[target], source, softening);
    if (d.softened_squared == 0) continue;
    const double strength = source.mass / (d.softened_squared * std::sqrt(d.softened_squared));
    pull.acceleration.x += strength * d.x;
    pull.acceleration.y += strength * d.y;
    pull.acceleration.z += strength * d.z;
    pull.scale += strength * (std::fabs(d.x) + std::fabs(d.y) + std::fabs(d.z));
  }
  return pull;
}

template <class Real>
double reference_potential(const std::vector<Body<Real>>& bodies, int target, Real softening) {
  double potential = 0;
  for (const Body<Real>& source : bodies) {
    const Separation d = separation(bodies[target], source, softening);
    if (&source == &bodies[target] || d.softened_squared == 0) continue;
    potential -= source.mass / std::sqrt(d.softened_squared);
  }
  return potential;
}

template <class Real>
void reference_move(System<Real>& system, const std::vector<Real>& accelerations, Move<Real> move) {
  const auto along_axis = [move](Real& position, Real& velocity, Real acceleration) {
    velocity += acceleration * move.closing_kick;
    velocity += acceleration * move.opening_kick;
    position += velocity * move.drift;
  };
  const std::size_t count = system.bodies.size();
  for (std::size_t i = 0; i < count; ++i) {
    along_axis(system.bodies[i].x, system.velocities[i].x, accelerations[i]);
    along_axis(system.bodies[i].y, system.velocities[i].y, accelerations[count + i]);
    along_axis(system.bodies[i].z, system.velocities[i].z, accelerations[2 * count + i]);
  }
}

template Pull reference_pull(const std::vector<Body<float>>&, int, float);
template Pull reference_pull(const std::vector<Body<double>>&, int, double);
template double reference_potential(const std::vector<Body<float>>&, int, float);
template double reference_potential(const std::vector<Body<double>>&, int, double);
template void reference_move(System<float>&, const std::vector<float>&, Move<float>);
template void reference_move(System<double>&, const std::vector<double>&, Move<double>);

}  // namespace nbody
