// A point blast at the origin, in uniform gas (Sedov 1946; Taylor 1950).
#include <math.h>
#include <ocotillo/problem.h>

typedef struct {
  double energy, density, pressure;
  double blast_pressure; // worked out by prepare
} settings;

static const oco_key keys[] = {
    {"energy", OCO_KEY_REAL, OCO_MEMBER(settings, energy), "1", "(0, inf)", "The blast's energy"},
    {"density", OCO_KEY_REAL, OCO_MEMBER(settings, density), "1", "(0, inf)", "The density around it"},
    {"pressure", OCO_KEY_REAL, OCO_MEMBER(settings, pressure), "1e-5", "(0, inf)", "The pressure around it"},
};

enum { REACH = 3 }; // of the energy at the start, in cells

/// A cell's share of the energy, but for a common factor. It falls smoothly to 0, so that the blast starts round.
static double share(const oco_setup *setup, const int64_t *index) {
  double square = 0;
  for (int axis = 0; axis < 3; axis++) {
    const double cells = oco_centre(setup, axis, index[axis]) / setup->spacing[axis];
    if (axis < setup->dimensions) square += cells * cells;
  }
  return fmax(1 - square / (REACH * REACH), 0);
}

/// Adds up the shares, so that the grid gets exactly `energy`.
static const char *prepare(oco_setup *setup) {
  settings *key = oco_keys(setup);
  int64_t from[3] = {0}, to[3] = {0}, at[3];
  for (int axis = 0; axis < setup->dimensions; axis++) {
    const double origin = -setup->lower[axis] / setup->spacing[axis];
    from[axis] = (int64_t)fmax(origin - REACH, 0);
    to[axis] = (int64_t)fmin(origin + REACH, (double)setup->cells[axis] - 1);
  }
  double total = 0;
  for (at[2] = from[2]; at[2] <= to[2]; at[2]++)
    for (at[1] = from[1]; at[1] <= to[1]; at[1]++)
      for (at[0] = from[0]; at[0] <= to[0]; at[0]++) total += share(setup, at);
  if (total == 0) return "the box must hold the origin";
  key->blast_pressure = (setup->gamma - 1) * key->energy / (total * setup->volume);
  return NULL;
}

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
  const int64_t index[] = {at.i, at.j, at.k};
  gas->rho = key->density;
  gas->p = key->pressure + key->blast_pressure * share(setup, index);
}

OCO_PROBLEM = {.keys = OCO_KEYS(settings, keys), .prepare = prepare, .initial = initial};
