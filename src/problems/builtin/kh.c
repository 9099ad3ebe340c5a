// The Kelvin-Helmholtz instability of a dense stream with sharp edges, which the first scalar marks.
#include <ocotillo/problem.h>

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const bool inside = at.y > 0.25 * setup->length[1] && at.y < 0.75 * setup->length[1];
  gas->rho = inside ? 2 : 1;
  gas->vx = inside ? 0.5 : -0.5;
  gas->vy = 0.1 * sin(4 * M_PI * at.x);
  gas->p = 2.5;
  gas->scalar[0] = inside ? 1 : 0;
}

OCO_PROBLEM = {.dimensions = 2, .initial = initial};
