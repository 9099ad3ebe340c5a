// An isothermal layer about a plane that pulls it back like a spring, as a galaxy's disk does. The height is the last
// axis of the grid. The density in the plane and the isothermal sound speed are 1.
#include <math.h>
#include <ocotillo/problem.h>

typedef struct {
  double scale_height, stir;
  int seed;
} settings;

static const oco_key keys[] = {
    {"scale_height", OCO_KEY_REAL, OCO_MEMBER(settings, scale_height), "1", "(0, inf)", "The layer's Gaussian width"},
    {"stir", OCO_KEY_REAL, OCO_MEMBER(settings, stir), "0", "[0, 1)", "The relative noise in density"},
    {"seed", OCO_KEY_INTEGER, OCO_MEMBER(settings, seed), "1", NULL, "Chooses the noise"},
};

enum { MACH_MAX, POTENTIAL_ENERGY };

/// In scale heights.
static double height(const oco_setup *setup, oco_point at) {
  const settings *key = oco_keys(setup);
  return (setup->dimensions == 1 ? at.x : setup->dimensions == 2 ? at.y : at.z) / key->scale_height;
}

static double potential_at(const oco_setup *setup, oco_point at) { return 0.5 * height(setup, at) * height(setup, at); }

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
  gas->p = exp(-potential_at(setup, at));
  gas->rho = gas->p * (1 + key->stir * oco_noise(key->seed, at.i, at.j, at.k));
}

static oco_vector gravity(const oco_setup *setup, oco_point at) {
  const settings *key = oco_keys(setup);
  const double g = -height(setup, at) / key->scale_height;
  if (setup->dimensions == 1) return (oco_vector){.x = g};
  return setup->dimensions == 2 ? (oco_vector){.y = g} : (oco_vector){.z = g};
}

static void measure(const oco_setup *setup, oco_point at, const oco_gas *gas, double *measures) {
  const double speed_squared = gas->vx * gas->vx + gas->vy * gas->vy + gas->vz * gas->vz;
  measures[MACH_MAX] = sqrt(gas->rho * speed_squared / (setup->gamma * gas->p));
  measures[POTENTIAL_ENERGY] = gas->rho * potential_at(setup, at) * setup->volume;
}

OCO_PROBLEM = {
    .keys = OCO_KEYS(settings, keys),
    .measures = {{"mach_max", OCO_MEASURE_MAX}, {"potential_energy", OCO_MEASURE_SUM}},
    .initial = initial,
    .gravity = gravity,
    .measure = measure,
};
