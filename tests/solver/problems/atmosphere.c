// Isothermal gas at rest in the potential x^2 / 2 + x.
#include <math.h>
#include <ocotillo/problem.h>

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  (void)setup;
  gas->rho = gas->p = exp(-at.x * at.x / 2 - at.x);
}

static oco_vector gravity(const oco_setup *setup, oco_point at) {
  (void)setup;
  return (oco_vector){-at.x - 1, 0, 0};
}

OCO_PROBLEM = {.initial = initial, .gravity = gravity};
