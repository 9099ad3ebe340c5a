// Starts and custom faces that are awkward beside a wall, or for a scheme.
#include <math.h>
#include <ocotillo/problem.h>

enum { OBLIQUE_INFLOW, MIRRORED, LOW_BETA, SHEAR };

typedef struct {
  int cast;
} settings;

static const oco_key keys[] = {
    {"cast", OCO_KEY_CHOICE, OCO_MEMBER(settings, cast), "inflow", "inflow mirrored low_beta shear", "Which"}};

static int cast_of(const oco_setup *setup) { return ((const settings *)oco_keys(setup))->cast; }

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  *gas = (oco_gas){.rho = 1, .p = 1};
  if (cast_of(setup) == MIRRORED)
    *gas = (oco_gas){1, 3 * sin(2 * M_PI * (at.x + at.y)), 3 * cos(2 * M_PI * (2 * at.x - at.y)), .p = 1e-3};
  if (cast_of(setup) == LOW_BETA) *gas = (oco_gas){.rho = 1, .p = 0.01, .bx = 0.4, .by = 0.4, .bz = 0.4};
  if (cast_of(setup) == SHEAR) gas->vy = 1e-3 * sin(M_PI * at.x);
}

static oco_vector potential(const oco_setup *setup, oco_point at) {
  const double x = sin(2 * M_PI * at.x), y = sin(2 * M_PI * at.y), z = sin(2 * M_PI * at.z);
  const double size = cast_of(setup) == LOW_BETA;
  return (oco_vector){size * 0.1 * y * z, size * 0.15 * x * z, size * 0.2 * x * y};
}

static void boundary(const oco_setup *setup, oco_point at, int face, const oco_gas *edge, const oco_gas *mirror,
                     oco_gas *ghost) {
  if (cast_of(setup) == MIRRORED) {
    *ghost = *mirror;
    *(face < 2 ? &ghost->vx : &ghost->vy) *= -1;
  } else {
    ghost->rho = ghost->p = 1;
    ghost->vx = ghost->vy = 0.5;
  }
}

static void measure(const oco_setup *setup, oco_point at, const oco_gas *gas, double *measures) {
  if (at.i == 0) measures[0] = oco_gradients_of(gas).vy.x;
}

static void update(const oco_setup *setup, oco_point at, oco_gas *gas, double *tally) {
  if (at.i == 0) tally[0] = oco_gradients_of(gas).vy.x;
}

OCO_PROBLEM = {.keys = OCO_KEYS(settings, keys),
               .measures = {{"shear", OCO_MEASURE_SUM}},
               .tallies = {"shears"},
               .gradients = OCO_IN_MEASURE | OCO_IN_UPDATE,
               .initial = initial,
               .potential = potential,
               .boundary = boundary,
               .measure = measure,
               .update = update};
