#include "scenes.h"

#include <cmath>

namespace nbody {
namespace {

using workbook::Random;
using Point = Vector<double>;

constexpr double pi = 3.14159265358979323846;

Point operator+(const Point& a, const Point& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Point operator*(double factor, const Point& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}

void add_body(System<double>& system, double mass, const Point& position, const Point& velocity) {
  system.bodies.push_back({position.x, position.y, position.z, mass});
  system.velocities.push_back(velocity);
}

System<double> centred(const System<double>& system) {
  double mass = 0;
  Point moment{};
  Point momentum{};
  for (int i = 0; i < system.count(); ++i) {
    const Body<double>& body = system.bodies[i];
    mass += body.mass;
    moment = moment + body.mass * Point{body.x, body.y, body.z};
    momentum = momentum + body.mass * system.velocities[i];
  }
  System<double> moved;
  for (int i = 0; i < system.count(); ++i) {
    const Body<double>& body = system.bodies[i];
    add_body(moved, body.mass, Point{body.x, body.y, body.z} + -1 / mass * moment,
             system.velocities[i] + -1 / mass * momentum);
  }
  return moved;
}

Point random_direction(Random& random) {
  const double z = random.uniform(-1, 1);
  const double angle = random.uniform(0, 2 * pi);
  const double across = std::sqrt(1 - z * z);
  return {across * std::cos(angle), across * std::sin(angle), z};
}

// The speed at which a softened pull towards `mass` bends a path into a circle.
double circular_speed(double mass, double radius, double softening) {
  return radius * std::sqrt(mass / std::pow(radius * radius + softening * softening, 1.5));
}

struct Galaxy {
  Point position, velocity;
  double tilt;  // of its disc, about the x axis
};

void add_galaxy(System<double>& system, int count, const Galaxy& galaxy, double softening,
                Random& random) {
  // A heavier disc would break up into clumps under its own gravity.
  constexpr double core_mass = 0.97;
  constexpr double disc_mass = 0.03;
  constexpr double inner_radius = 0.12;
  constexpr double outer_radius = 1.3;
  const auto tilted = [&](const Point& p) {
    const double cosine = std::cos(galaxy.tilt);
    const double sine = std::sin(galaxy.tilt);
    return Point{p.x, cosine * p.y - sine * p.z, sine * p.y + cosine * p.z};
  };

  if (count > 0) add_body(system, core_mass, galaxy.position, galaxy.velocity);
  for (int star = 1; star < count; ++star) {
    const double share_inside = random.uniform();
    const double radius = inner_radius + share_inside * (outer_radius - inner_radius);
    const double angle = random.uniform(0, 2 * pi);
    const double height = random.uniform(-0.02, 0.02);
    const double speed = circular_speed(core_mass + share_inside * disc_mass, radius, softening);
    const Point position{radius * std::cos(angle), radius * std::sin(angle), height};
    const Point velocity{-speed * std::sin(angle), speed * std::cos(angle), 0};
    add_body(system, disc_mass / (count - 1), galaxy.position + tilted(position),
             galaxy.velocity + tilted(velocity));
  }
}

}  // namespace

System<double> plummer_sphere(int count, double /*softening*/, Random& random) {
  constexpr double core_radius = 3 * pi / 16;  // the one that makes the energy -1/4
  System<double> system;
  for (int i = 0; i < count; ++i) {
    // The outermost thousandth of the mass is left out, since it reaches to infinity.
    const double mass_inside = random.uniform(1e-9, 0.999);
    const double radius = core_radius / std::sqrt(std::pow(mass_inside, -2.0 / 3) - 1);

    // A share q of the escape speed is as likely as q^2 (1 - q^2)^3.5, which stays below 0.1.
    double q = random.uniform();
    while (random.uniform(0, 0.1) > q * q * std::pow(1 - q * q, 3.5)) q = random.uniform();
    const double escape_speed = std::sqrt(2 / std::hypot(radius, core_radius));

    const Point position = radius * random_direction(random);
    const Point velocity = q * escape_speed * random_direction(random);
    add_body(system, 1.0 / count, position, velocity);
  }
  return centred(system);
}

System<double> colliding_galaxies(int count, double softening, Random& random) {
  System<double> system;
  add_galaxy(system, count / 2, {{-2, 0, 0}, {0.25, -0.29, 0}, 0.2}, softening, random);
  add_galaxy(system, count - count / 2, {{2, 0, 0}, {-0.25, 0.29, 0}, -0.7}, softening, random);
  return centred(system);
}

System<double> collapsing_cube(int count, double /*softening*/, Random& random) {
  System<double> system;
  for (int i = 0; i < count; ++i) {
    const Point position{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    add_body(system, random.uniform(0.2, 1.8) / count, position, {0, 0, 0});
  }
  return centred(system);
}

System<double> binary_star(int /*count*/, double softening, Random& /*random*/) {
  const double speed = circular_speed(1, 1, softening) / 2;
  System<double> system;
  add_body(system, 0.5, {0.5, 0, 0}, {0, speed, 0});
  add_body(system, 0.5, {-0.5, 0, 0}, {0, -speed, 0});
  return system;
}

const std::vector<Scene>& scenes() {
  static const std::vector<Scene> all = {
      {"plummer", "Plummer sphere", 0, false, plummer_sphere},
      {"galaxies", "Colliding galaxies", 0, true, colliding_galaxies},
      {"cube", "Collapsing cube", 0, false, collapsing_cube},
      {"binary", "Binary star", 2, true, binary_star},
  };
  return all;
}

}  // namespace nbody
