// The kicks and the drift of massive particles. In these passes a site's index along x is that of a particle.
#pragma once
#include "packages/hooks/calls.h"

FN const oco_particle_arguments *particle_arguments(const oco_pass *pass) {
  return (const oco_particle_arguments *)pass->arguments[settings_of(pass).particles.arguments];
}

FN oco_triple velocity_of(oco_particle_table p, int64_t i) {
  oco_triple v;
  EACH_AXIS(axis) v.v[axis] = OCO_ATTRIBUTE(p, i, OCO_PARTICLE_VELOCITY + axis);
  return v;
}

FN void store_velocity(oco_particle_table p, int64_t i, oco_triple v) {
  EACH_AXIS(axis) OCO_ATTRIBUTE(p, i, OCO_PARTICLE_VELOCITY + axis) = v.v[axis];
}

/// With its dimensions as a constant of the GPU's kernels.
FN oco_particle_table with_dimensions(const oco_step *step, oco_particle_table p) {
  p.grid.dimensions = scheme_of(step).dimensions;
  return p;
}

FN Site site_of_position(const oco_step *step, oco_particle_table p, oco_triple x) {
  const oco_index cell = oco_cell_at(p.grid, x);
  return site_at(step, cell.i, cell.j, cell.k);
}

/// A position for a hook, with the indices of its cell.
FN oco_point point_of_position(const oco_step *step, oco_particle_table p, oco_triple x, double t) {
  oco_point at = point_at(step, site_of_position(step, p, x), t, step->tick->dt);
  at.x = x.v[X];
  if (scheme_of(step).dimensions > 1) at.y = x.v[Y];
  if (scheme_of(step).dimensions > 2) at.z = x.v[Z];
  return at;
}

typedef struct {
  const real_t *data;
  oco_layout layout;
} Potential;

FN Potential potential_of(const oco_step *step) {
  const Potential phi = {(const real_t *)step->potential, {{1, stride_along(step, Y), stride_along(step, Z)}, NULL}};
  return phi;
}

/// Whether the box ends along `axis`. A GPU knows when it compiles that a periodic box never does.
FN bool has_ends(const oco_pass *pass, oco_particle_table p, int axis) {
  return settings_of(pass).particles.is_bounded && axis < p.grid.dimensions && !p.periodic[axis];
}

/// What lies past a face that is not periodic counts in the last cell, as it does in the deposit. Otherwise a particle
/// there would feel itself.
FN oco_cloud cloud_in_box(const oco_pass *pass, oco_particle_table p, oco_triple x) {
  const bool is_tsc = settings_of(pass).particles.window;
  oco_cloud cloud = oco_cloud_at(p.grid, x, is_tsc ? OCO_TSC : OCO_CIC);
  EACH_AXIS(axis) {
    if (!has_ends(pass, p, axis)) continue;
    double *weight = cloud.weight[axis];
    const double first = p.grid.first[axis] + (double)cloud.first[axis];
    if (first < 0) weight[1] += weight[0], weight[0] = 0;
    if (first + cloud.width <= p.grid.cells[axis]) continue;
    if (is_tsc)
      weight[1] += weight[2], weight[2] = 0;
    else
      weight[0] += weight[1], weight[1] = 0;
  }
  return cloud;
}

/// The static field is asked at the particle itself, so that an orbit in it owes nothing to the grid.
FN oco_triple acceleration_at(const oco_pass *pass, oco_particle_table p, oco_triple x, double t) {
  const oco_step *step = &pass->step;
  oco_triple g = {{step->gravity[X], step->gravity[Y], step->gravity[Z]}};
  if (settings_of(pass).gravity.hooked) {
    const oco_vector own = HOOK(pass, gravity)(step->setup, point_of_position(step, p, x, t));
    g.v[X] += own.x, g.v[Y] += own.y, g.v[Z] += own.z;
  }
  if (!settings_of(pass).is_on.self_gravity) return g;
  const Potential phi = potential_of(step);
  const oco_triple slope = oco_gradient_4(cloud_in_box(pass, p, x), phi);
  EACH_AXIS(axis) g.v[axis] -= slope.v[axis];
  return g;
}

FN bool is_past_an_open_face(const oco_pass *pass, oco_particle_table p, oco_triple x) {
  bool past = false;
  EACH_AXIS(axis) {
    if (!has_ends(pass, p, axis)) continue;
    past |= (x.v[axis] < p.grid.lower[axis] && !p.reflects[axis][0]) ||
            (x.v[axis] > p.grid.last[axis] && !p.reflects[axis][1]);
  }
  return past;
}

/// A particle that would leave the box stays as it is until the step is accepted, but for the sign of its mass.
FN bool is_leaving(oco_particle_table p, int64_t i) {
  return copysign(1.0, OCO_ATTRIBUTE(p, i, OCO_PARTICLE_MASS)) < 0;
}

/// The first kick, and the drift. A negative span takes the drift back.
FN void visit_drift(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face, (void)notes;
  const oco_particle_arguments *given = particle_arguments(pass);
  const oco_particle_table p = with_dimensions(&pass->step, given->table);
  const int64_t i = site.index[X];
  oco_triple x = oco_particle_position(p, i), v = velocity_of(p, i);
  if (given->span < 0 && is_leaving(p, i)) return;
  if (given->span > 0) {
    const oco_triple g = acceleration_at(pass, p, x, pass->step.tick->t);
    EACH_AXIS(axis) v.v[axis] = given->drag * (v.v[axis] + given->span * g.v[axis]);
  }
  EACH_AXIS(axis) x.v[axis] += 2 * given->span * v.v[axis];
  if (given->span > 0 && is_past_an_open_face(pass, p, x)) {
    OCO_ATTRIBUTE(p, i, OCO_PARTICLE_MASS) *= -1;
    return;
  }
  store_velocity(p, i, v);
  oco_particle_move(p, i, x);
}

/// The inverse r of the step in which a particle drifts by its share of a cell: r^2 = |v + g / (2 r)|^2 in those
/// lengths. That choice is the same backwards in time, so an orbit's energy does not drift (Hut, Makino & McMillan
/// 1995).
FN double particle_rate(const oco_pass *pass, oco_triple v, oco_triple g) {
  const double per_cfl = 1 / settings_of(pass).particles.cfl;
  double vv = 0, vg = 0, gg = 0;
  EACH_AXIS(axis) {
    if (axis >= scheme_of(&pass->step).dimensions) break;
    const double per_length = pass->step.doubles.inv_spacing[axis] * per_cfl;
    const double speed = v.v[axis] * per_length, gain = g.v[axis] * per_length;
    vv += speed * speed, vg += speed * gain, gg += gain * gain;
  }
  const double bound = sqrt(vv + sqrt(gg));
  double r = bound;
  UNROLL for (int turn = 0; turn < 3; turn++) { // Newton's method, from above
    const double excess = ((r * r - vv) * r - vg) * r - gg / 4, slope = (4 * r * r - 2 * vv) * r - vg;
    if (slope > 0) r = fmin(fmax(r - excess / slope, 0.6 * bound), bound);
  }
  return r;
}

/// The second kick, which removes those that have left. A negative span takes the first kick back, and one of 0 only
/// finds the next step.
FN void visit_particle_kick(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_particle_arguments *given = particle_arguments(pass);
  const oco_particles_settings own = settings_of(pass).particles;
  const oco_particle_table p = with_dimensions(&pass->step, given->table);
  const int64_t i = site.index[X];
  const oco_triple x = oco_particle_position(p, i);
  oco_triple v = velocity_of(p, i);
  if (is_leaving(p, i)) {
    const double mass = OCO_ATTRIBUTE(p, i, OCO_PARTICLE_MASS) *= -1;
    if (given->span < 0) return;
    note_sum(notes, own.first_total + OCO_PARTICLES_OUT, 1);
    note_sum(notes, own.first_total + OCO_PARTICLE_MASS_OUT, mass);
    oco_particle_remove(p, i);
    return;
  }
  const oco_triple g = acceleration_at(pass, p, x, pass->step.tick->t);
  EACH_AXIS(axis) v.v[axis] = given->drag * v.v[axis] + given->span * g.v[axis];
  if (given->span != 0) store_velocity(p, i, v);
  note_maximum(notes, OCO_PARTICLE_RATE, particle_rate(pass, v, g));
}

FN void visit_particle_totals(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_particle_table p = with_dimensions(&pass->step, particle_arguments(pass)->table);
  const int64_t i = site.index[X];
  const double mass = OCO_ATTRIBUTE(p, i, OCO_PARTICLE_MASS);
  const oco_triple v = velocity_of(p, i);
  note_sum(notes, OCO_PARTICLE_COUNT, 1);
  note_sum(notes, OCO_PARTICLE_MASSES, mass);
  EACH_AXIS(axis) note_sum(notes, OCO_PARTICLE_MOMENTA + axis, mass * v.v[axis]);
  note_sum(notes, OCO_PARTICLE_ENERGY, mass * (v.v[X] * v.v[X] + v.v[Y] * v.v[Y] + v.v[Z] * v.v[Z]) / 2);
  if (!settings_of(pass).is_on.self_gravity) return;
  const Potential phi = potential_of(&pass->step);
  note_sum(notes, OCO_PARTICLE_BINDING,
           mass * oco_value_at(cloud_in_box(pass, p, oco_particle_position(p, i)), phi) / 2);
}
