// A cool cloud, 2.5 kpc in radius, at rest and at the pressure of the hot gas around it.
#include "geometry.h"

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const double *size = setup->length, hot = 1.68e-4 * OCO_PER_CM3;
  const double r = length_of(at.x - 0.5 * size[0], at.y - 0.5 * size[1], at.z - 0.5 * size[2]);
  gas->rho = r < 2.5 ? 0.054 * OCO_PER_CM3 : hot;
  gas->p = hot * 3e6 * OCO_KELVIN;
}

OCO_PROBLEM = {.initial = initial};
