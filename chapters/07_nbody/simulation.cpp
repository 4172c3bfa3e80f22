#include "simulation.h"

#include <algorithm>
#include <cmath>

#include "workbook/device_buffer.h"

namespace nbody {
namespace {

// The bodies stay on the device from step to step. They cross to the host only when asked for.
template <class Real>
class GpuEngine final : public Engine<Real> {
 public:
  GpuEngine(const System<Real>& start, Real softening, Forces<Real>* forces, int block_size)
      : count_(start.count()),
        softening_(softening),
        forces_(forces),
        block_size_(block_size),
        bodies_(start.bodies),
        velocities_(start.velocities),
        accelerations_(3 * start.bodies.size()) {
    accelerations_.poison();
  }

  void compute_forces() override {
    forces_(bodies_.data(), accelerations_.data(), count_, softening_, block_size_);
  }
  void move(Move<Real> move) override {
    move_bodies(bodies_.data(), velocities_.data(), accelerations_.data(), count_, move);
  }
  void wait() override { CUDA_CHECK(cudaDeviceSynchronize()); }

  System<Real> system() const override { return {bodies_.download(), velocities_.download()}; }
  std::vector<Real> accelerations() const override { return accelerations_.download(); }
  std::vector<double> potentials() const override {
    workbook::DeviceBuffer<double> results(bodies_.size());
    nbody::potentials(bodies_.data(), results.data(), count_, softening_);
    return results.download();
  }

 private:
  int count_;
  Real softening_;
  Forces<Real>* forces_;
  int block_size_;
  workbook::DeviceBuffer<Body<Real>> bodies_;
  workbook::DeviceBuffer<Vector<Real>> velocities_;
  workbook::DeviceBuffer<Real> accelerations_;
};

// Shares the bodies among the CPU's cores, if the build has OpenMP and there are enough to pay.
void for_each_body(int count, const std::function<void(int)>& work) {
#pragma omp parallel for if (count >= 512)
  for (int index = 0; index < count; ++index) work(index);
}

template <class Real>
class CpuEngine final : public Engine<Real> {
 public:
  CpuEngine(const System<Real>& start, Real softening)
      : system_(start), softening_(softening), accelerations_(3 * start.bodies.size()) {}

  void compute_forces() override {
    const int count = system_.count();
    for_each_body(count, [&](int index) {
      const Vector<double> sum = reference_pull(system_.bodies, index, softening_).acceleration;
      accelerations_[index] = static_cast<Real>(sum.x);
      accelerations_[count + index] = static_cast<Real>(sum.y);
      accelerations_[2 * count + index] = static_cast<Real>(sum.z);
    });
  }
  void move(Move<Real> move) override { reference_move(system_, accelerations_, move); }
  void wait() override {}  // the CPU has finished by the time that a call returns

  System<Real> system() const override { return system_; }
  std::vector<Real> accelerations() const override { return accelerations_; }
  std::vector<double> potentials() const override {
    std::vector<double> results(system_.bodies.size());
    for_each_body(system_.count(), [&](int index) {
      results[index] = reference_potential(system_.bodies, index, softening_);
    });
    return results;
  }

 private:
  System<Real> system_;
  Real softening_;
  std::vector<Real> accelerations_;
};

double length(double x, double y, double z) { return std::sqrt(x * x + y * y + z * z); }

double share(double change, double whole) { return change == 0 ? 0 : change / whole; }

}  // namespace

template <class Real>
std::unique_ptr<Engine<Real>> gpu_engine(const System<Real>& start, Real softening,
                                         Forces<Real>* forces, int block_size) {
  auto engine = std::make_unique<GpuEngine<Real>>(start, softening, forces, block_size);
  engine->compute_forces();
  return engine;
}

template <class Real>
std::unique_ptr<Engine<Real>> cpu_engine(const System<Real>& start, Real softening) {
  auto engine = std::make_unique<CpuEngine<Real>>(start, softening);
  engine->compute_forces();
  return engine;
}

template <class Real>
Totals totals_of(const Engine<Real>& engine) {
  const System<Real> system = engine.system();
  const std::vector<double> potential = engine.potentials();
  Totals totals;
  for (int i = 0; i < system.count(); ++i) {
    const double mass = system.bodies[i].mass;
    const Vector<Real>& velocity = system.velocities[i];
    const double speed = length(velocity.x, velocity.y, velocity.z);
    totals.kinetic_energy += mass * speed * speed / 2;
    totals.potential_energy += mass * potential[i] / 2;  // each pair is in two bodies' potentials
    totals.momentum.x += mass * velocity.x;
    totals.momentum.y += mass * velocity.y;
    totals.momentum.z += mass * velocity.z;
    totals.momentum_scale += mass * speed;
  }
  return totals;
}

double energy_drift(const Totals& before, const Totals& after) {
  // Where the two energies all but cancel, as in a fly-by, their sum is no measure of size.
  const double parts = before.kinetic_energy - before.potential_energy;
  const double whole = std::fabs(before.energy());
  return share(std::fabs(after.energy() - before.energy()), whole > parts / 1000 ? whole : parts);
}

double momentum_drift(const Totals& before, const Totals& after) {
  const Vector<double>& from = before.momentum;
  const Vector<double>& to = after.momentum;
  return share(length(to.x - from.x, to.y - from.y, to.z - from.z),
               std::max(before.momentum_scale, after.momentum_scale));
}

template std::unique_ptr<Engine<float>> gpu_engine(const System<float>&, float, Forces<float>*,
                                                   int);
template std::unique_ptr<Engine<double>> gpu_engine(const System<double>&, double, Forces<double>*,
                                                    int);
template std::unique_ptr<Engine<float>> cpu_engine(const System<float>&, float);
template std::unique_ptr<Engine<double>> cpu_engine(const System<double>&, double);
template Totals totals_of(const Engine<float>&);
template Totals totals_of(const Engine<double>&);

}  // namespace nbody
