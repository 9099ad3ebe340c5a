// The Rayleigh-Taylor instability: heavy gas rests on light gas, under the gravity that its pressure balances.
#include <ocotillo/problem.h>

static const double pull = 0.1;

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const double height = at.y - 0.5 * setup->length[1];
  gas->rho = height <= 0 ? 1 : 2;
  gas->vy = -0.01 * cos(6 * M_PI * at.x) * exp(-height * height / 0.1);
  gas->p = 1 / setup->gamma - pull * gas->rho * (at.y - 0.5);
}

static oco_vector gravity(const oco_setup *setup, oco_point at) { return (oco_vector){0, -pull, 0}; }

OCO_PROBLEM = {.dimensions = 2, .initial = initial, .gravity = gravity};
