// Built-in starting points. Each is at rest as a whole, with its centre of mass at the origin.
#pragma once

#include <vector>

#include "nbody.h"
#include "workbook/random.h"

namespace nbody {

struct Scene {
  const char* name;
  const char* title;
  int fixed_count;  // 0 if it takes any number of bodies
  bool two_groups;  // an animation colours the first and second half of the bodies differently
  System<double> (*make)(int count, double softening, workbook::Random& random);
};

const std::vector<Scene>& scenes();

// A round star cluster of mass 1 in equilibrium, with an energy of about -1/4.
System<double> plummer_sphere(int count, double softening, workbook::Random& random);

// Two discs of stars, each round a heavy core, that pass close by and tear tails out of each other.
System<double> colliding_galaxies(int count, double softening, workbook::Random& random);

// Bodies of many masses that start at rest in a cube, and fall together.
System<double> collapsing_cube(int count, double softening, workbook::Random& random);

// Two bodies of mass 1/2, a distance of 1 apart, in a circular orbit. Unsoftened, it takes 2 pi.
System<double> binary_star(int count, double softening, workbook::Random& random);

}  // namespace nbody
