// Noh's implosion (1987): cold gas falls towards the origin at unit speed.
#pragma once
#include "geometry.h"

/// The exact solution ahead of the shock, for a flow that converges along the first `dimensions` axes.
static inline void infall(int dimensions, oco_point at, oco_gas *gas) {
  const double y = dimensions > 1 ? at.y : 0, z = dimensions > 2 ? at.z : 0, r = length_of(at.x, y, z);
  gas->rho = 1;
  for (int axis = 1; axis < dimensions && r > 0; axis++) gas->rho *= 1 + at.t / r;
  set_velocity(gas, outward(-1, at.x, y, z));
  gas->p = 1e-6;
}
