// Seeded noise in every variable. It takes only arithmetic, so every machine starts from the same bits.
#pragma once
#include <ocotillo/problem.h>

typedef struct {
  double speed, pressure, field;
  int shift;
} settings;

static const oco_key keys[] = {
    {"speed", OCO_KEY_REAL, OCO_MEMBER(settings, speed), "0.5", NULL, "The largest of each velocity"},
    {"pressure", OCO_KEY_REAL, OCO_MEMBER(settings, pressure), "1", NULL, "The mean pressure"},
    {"field", OCO_KEY_REAL, OCO_MEMBER(settings, field), "0", NULL, "The size of the noise in B"},
    {"shift", OCO_KEY_INTEGER, OCO_MEMBER(settings, shift), "0", NULL, "Moves the start down y by so many cells"},
};

static inline double noise(const oco_setup *setup, oco_point at, int seed) {
  const settings *key = oco_keys(setup);
  return oco_noise(seed, at.i % setup->cells[0], (at.j + key->shift) % setup->cells[1], at.k % setup->cells[2]);
}

static inline const char *prepare(oco_setup *setup) {
  const settings *key = oco_keys(setup);
  if (key->field != 0) setup->mhd = true;
  return NULL;
}

static inline void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
  gas->rho = 1 + 0.5 * noise(setup, at, 0);
  gas->vx = key->speed * noise(setup, at, 1);
  gas->vy = key->speed * noise(setup, at, 2);
  gas->vz = key->speed * noise(setup, at, 3);
  gas->p = key->pressure * (1 + 0.5 * noise(setup, at, 4));

  // Chemistry's HI and HeI keep below the fractions that they come with, and HeII below what HeI leaves.
  double left = 0;
  for (int n = 0; n < setup->scalars; n++) {
    const double given = gas->scalar[n], most = given > 0 ? given : left > 0 ? left : 1;
    gas->scalar[n] = most * (0.5 + 0.5 * noise(setup, at, 5 + n));
    left = given - gas->scalar[n];
  }

  // No component varies along its own axis, so there is no divergence. None crosses a wall of x.
  const oco_point in_xz = {.i = at.i, .k = at.k}, in_xy = {.i = at.i, .j = at.j};
  gas->by = key->field * noise(setup, in_xz, -1);
  gas->bz = key->field * noise(setup, in_xy, -2);
}
