// Gravity between every two of N bodies, with G = 1:
//
//   acceleration[i] = sum over j of  mass[j] * d / (|d|^2 + softening^2)^1.5
//   where d = position[j] - position[i]
//
// Two bodies at the very same point do not pull on each other, since there is no direction to pull
// in. That covers j == i, and holds with a softening of 0 too. `Real` is float or double.
#pragma once

#include <vector>

namespace nbody {

// Keeps every index within an int and every grid within CUDA's limits.
constexpr int max_bodies = 16'000'000;

// The largest number that an input may hold. Beyond it, 1 / distance^3 leaves the type's range.
template <class Real>
constexpr double largest_input = sizeof(Real) == sizeof(float) ? 1e12 : 1e100;

// All that a force needs to know of a body. The alignment lets a thread load 16 bytes at once.
template <class Real>
struct alignas(16) Body {
  Real x, y, z, mass;
};

template <class Real>
struct Vector {
  Real x, y, z;
};

// The state of a simulation, on the host.
template <class Real>
struct System {
  std::vector<Body<Real>> bodies;        // [count]
  std::vector<Vector<Real>> velocities;  // [count]

  int count() const { return static_cast<int>(bodies.size()); }
};

// The same system in the precision of a run.
template <class Real>
System<Real> rounded_to(const System<double>& exact) {
  System<Real> system;
  for (const auto& [x, y, z, mass] : exact.bodies) {
    system.bodies.push_back({Real(x), Real(y), Real(z), Real(mass)});
  }
  for (const auto& [x, y, z] : exact.velocities) {
    system.velocities.push_back({Real(x), Real(y), Real(z)});
  }
  return system;
}

// ---- The ladder. Pointers are to device memory. ----

// `accelerations` is [3][count]: every x, then every y, then every z, so that a warp's writes
// coalesce. `block_size` is from 1 to 1024.
template <class Real>
using Forces = void(const Body<Real>* bodies, Real* accelerations, int count, Real softening,
                    int block_size);

template <class Real>
void naive(const Body<Real>* bodies, Real* accelerations, int count, Real softening,
           int block_size);
template <class Real>
void tiled(const Body<Real>* bodies, Real* accelerations, int count, Real softening,
           int block_size);
template <class Real>
void several_bodies(const Body<Real>* bodies, Real* accelerations, int count, Real softening,
                    int block_size);
// Its blocks are always one warp, whatever `block_size` says.
template <class Real>
void pairs_once(const Body<Real>* bodies, Real* accelerations, int count, Real softening,
                int block_size);

// ---- The rest of a simulation. Pointers are to device memory. ----

// How long each part of a move lasts. A kick changes the velocity by acceleration * time, and a
// drift changes the position by velocity * time.
template <class Real>
struct Move {
  Real closing_kick, opening_kick, drift;
};

template <class Real>
void move_bodies(Body<Real>* bodies, Vector<Real>* velocities, const Real* accelerations, int count,
                 Move<Real> move);

// results[i] = - sum over j != i of mass[j] / sqrt(|d|^2 + softening^2)
template <class Real>
void potentials(const Body<Real>* bodies, double* results, int count, Real softening);

// ---- The CPU versions, which are the specification. They add up in double precision. ----

struct Pull {
  Vector<double> acceleration;
  // The sum of the sizes of the terms. They may cancel, but their rounding errors do not, so this
  // is what an error is measured against.
  double scale;
};

template <class Real>
Pull reference_pull(const std::vector<Body<Real>>& bodies, int target, Real softening);

template <class Real>
double reference_potential(const std::vector<Body<Real>>& bodies, int target, Real softening);

template <class Real>
void reference_move(System<Real>& system, const std::vector<Real>& accelerations, Move<Real> move);

}  // namespace nbody
