// Particles that form in dense gas, take from their neighbours and age, beside some that fly out of the box.
#include <ocotillo/problem.h>

static const char *prepare(oco_setup *setup) {
  setup->particles = 50;
  return NULL;
}

static void place(const oco_setup *setup, oco_particle *p) {
  *p = (oco_particle){.x = 0.3 + 0.018 * (double)p->id,
                      .y = (double)(p->id % 7) / 7,
                      .z = 0.15 + (double)(p->id % 5) / 5.5,
                      .vx = 9,
                      .mass = 1e-4};
}

static void form(const oco_setup *setup, oco_point at, const oco_gas *gas, double particle_density, oco_particle *p,
                 oco_nearby *nearby) {
  if (gas->rho > 0.5 && particle_density == 0) p->mass = 0.1 * gas->rho * setup->volume;
}

static void particle(const oco_setup *setup, oco_point at, oco_particle *p, oco_nearby *nearby) {
  oco_take(nearby, 1, 0, 0, 0.01);
  p->attribute[0] += at.dt;
}

OCO_PROBLEM = {.prepare = prepare,
               .place = place,
               .form = form,
               .particle = particle,
               .particle_reach = 1,
               .particle_attributes = {"age"}};
