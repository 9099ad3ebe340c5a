// The vortex of Orszag and Tang (1979) in a unit box. Angles are taken from the box's centre, so that a half turn
// about it leaves even the rounding as it is.
#include <ocotillo/problem.h>

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  gas->rho = 25 / (36 * M_PI);
  gas->p = 5 / (12 * M_PI);
  gas->vx = -sin(2 * M_PI * (at.y - 0.5));
  gas->vy = sin(2 * M_PI * (at.x - 0.5));
}

static oco_vector potential(const oco_setup *setup, oco_point at) {
  const double shape = cos(4 * M_PI * (at.x - 0.5)) - 2 * cos(2 * M_PI * (at.y - 0.5));
  return (oco_vector){0, 0, shape / (4 * M_PI * sqrt(4 * M_PI))};
}

OCO_PROBLEM = {.dimensions = 2, .initial = initial, .potential = potential};
