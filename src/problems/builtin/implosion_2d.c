// A shock converges on a corner, and drives a jet along the diagonal (Liska and Wendroff 2003).
#include <ocotillo/problem.h>

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const bool corner = at.x + at.y < 0.1500001;
  gas->rho = corner ? 0.125 : 1;
  gas->p = corner ? 0.14 : 1;
}

OCO_PROBLEM = {.dimensions = 2, .initial = initial};
