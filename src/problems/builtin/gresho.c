// A steady vortex about the origin, held by its pressure (Gresho and Chan 1990).
#include "geometry.h"

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const double r = length_of(at.x, at.y, 0);
  gas->rho = 1;
  if (r < 0.2) {
    set_rotation(gas, at, 5 * r);
    gas->p = 5 + 12.5 * r * r;
  } else if (r < 0.4) {
    set_rotation(gas, at, 2 - 5 * r);
    gas->p = 9 + 12.5 * r * r - 20 * r + 4 * log(r / 0.2);
  } else {
    gas->p = 3 + 4 * M_LN2;
  }
}

OCO_PROBLEM = {.dimensions = 2, .initial = initial};
