// Moving a system through time, on the GPU or on the CPU.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "nbody.h"

namespace nbody {

// Holds a system and its accelerations, and does the arithmetic on them.
template <class Real>
class Engine {
 public:
  virtual ~Engine() = default;

  // These two may return before the work is done; wait() does not.
  virtual void compute_forces() = 0;
  virtual void move(Move<Real> move) = 0;
  virtual void wait() = 0;

  virtual System<Real> system() const = 0;
  virtual std::vector<Real> accelerations() const = 0;  // [3][count]
  virtual std::vector<double> potentials() const = 0;   // [count]
};

// Each computes the first forces as it is made.
template <class Real>
std::unique_ptr<Engine<Real>> gpu_engine(const System<Real>& start, Real softening,
                                         Forces<Real>* forces, int block_size);
template <class Real>
std::unique_ptr<Engine<Real>> cpu_engine(const System<Real>& start, Real softening);

enum class Integrator {
  leapfrog,  // half a kick, a drift, half a kick: halving dt quarters the error
  euler      // semi-implicit: a whole kick, then a drift: halving dt halves the error
};

// Takes `steps` steps, with one force pass each, and calls `after_step` as each is queued.
template <class Real>
void advance(Engine<Real>& engine, Integrator integrator, Real dt, int steps,
             const std::function<void()>& after_step = {}) {
  const bool leapfrog = integrator == Integrator::leapfrog;
  const Real half = dt / 2;
  for (int step = 0; step < steps; ++step) {
    // The half kick that closes one step of leapfrog and the one that opens the next use the same
    // forces, so one launch does both.
    const Real closing_kick = leapfrog && step > 0 ? half : 0;
    engine.move({closing_kick, leapfrog ? half : dt, dt});
    engine.compute_forces();
    if (after_step) after_step();
  }
  if (leapfrog && steps > 0) engine.move({half, 0, 0});
  engine.wait();
}

// What physics says must stay the same.
struct Totals {
  double kinetic_energy = 0;
  double potential_energy = 0;
  Vector<double> momentum = {0, 0, 0};
  double momentum_scale = 0;  // the sum of mass * speed, since the momentum itself is often 0

  double energy() const { return kinetic_energy + potential_energy; }
};

template <class Real>
Totals totals_of(const Engine<Real>& engine);

// How much each total has changed, as a share of its size.
double energy_drift(const Totals& before, const Totals& after);
double momentum_drift(const Totals& before, const Totals& after);

}  // namespace nbody
