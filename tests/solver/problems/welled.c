// A wave of density, in which a particle forms wherever the potential four cells to either side is higher alike.
#include <math.h>
#include <ocotillo/problem.h>

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  *gas = (oco_gas){.rho = 2 + cos(2 * M_PI * (at.x - setup->spacing[0] / 2)), .p = 1};
}

static void form(const oco_setup *setup, oco_point at, const oco_gas *gas, double particle_density, oco_particle *sink,
                 oco_nearby *nearby) {
  oco_point there;
  oco_gas left, right;
  if (!oco_look(nearby, -4, 0, 0, &there, &left) || !oco_look(nearby, 4, 0, 0, &there, &right)) return;
  if (fabs(left.potential - right.potential) < 1e-9 && left.potential > gas->potential)
    sink->mass = (left.potential - gas->potential) * setup->volume;
}

OCO_PROBLEM = {.initial = initial, .particle_reach = 4, .form = form};
