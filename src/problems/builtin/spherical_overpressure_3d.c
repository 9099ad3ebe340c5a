// A dense, hot sphere bursts at the centre of a unit box.
#include "geometry.h"

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const bool inside = length_of(at.x - 0.5, at.y - 0.5, at.z - 0.5) < 0.2;
  gas->rho = inside ? 1 : 0.1;
  gas->p = inside ? 11 : 1;
}

OCO_PROBLEM = {.initial = initial};
