// Particles that form from a rough flow, take from it and give to it. The first lie on the corners of cells.
#pragma once
#include "rough.h"

enum { AGE };

static inline const char *prepare_stars(oco_setup *setup) {
  setup->particles = 400;
  return prepare(setup);
}

static inline void place(const oco_setup *setup, oco_particle *star) {
  const settings *key = oco_keys(setup);
  double x[3], v[3];
  for (int axis = 0; axis < 3; axis++) {
    const double cells = oco_uniform(1, star->id, axis) * (double)setup->cells[axis];
    x[axis] = setup->lower[axis] + (star->id < 200 ? floor(cells) : cells) * setup->spacing[axis];
    v[axis] = key->speed * oco_noise(2, star->id, axis, 0);
  }
  *star = (oco_particle){x[0], x[1], x[2], v[0], v[1], v[2], .mass = 1e-3 * (1 + oco_uniform(3, star->id, 0))};
}

static inline void form(const oco_setup *setup, oco_point at, const oco_gas *gas, double particle_density,
                        oco_particle *star, oco_nearby *nearby) {
  oco_point there;
  oco_gas other;
  if (particle_density < 1 && oco_uniform(4, star->id, 0) < 0.003 && oco_look(nearby, 2, 0, 0, &there, &other) &&
      other.potential >= gas->potential)
    star->mass = 0.1 * fmin(gas->rho, other.rho) * setup->volume;
}

/// One in eight moves a little gas between two corners of its neighbourhood, and adds heat. Old ones vanish.
static inline void act(const oco_setup *setup, oco_point at, oco_particle *star, oco_nearby *nearby) {
  const int j = setup->dimensions > 1, k = setup->dimensions > 2;
  star->removed = ++star->attribute[AGE] == 9 && star->id % 50 == 0;
  if (star->id % 8 != 0) return;
  oco_take(nearby, -2, j, -k, 0.01);
  const double mass = 1e-3 * fmin(star->mass, setup->volume);
  oco_gift gift = {.mass = mass, .px = mass * star->vx, .py = mass * star->vy, .pz = mass * star->vz};
  gift.energy = mass * (1 + star->vx * star->vx + star->vy * star->vy + star->vz * star->vz);
  gift.scalar[0] = mass / 2;
  oco_give(nearby, 1, -2 * j, k, &gift);
}
