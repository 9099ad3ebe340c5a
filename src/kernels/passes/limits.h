// Floors and ceilings on a conserved state, and the notes of what they change.
#pragma once
#include "kernels/passes/notes.h"

/// The share of its energy that gas is given as heat, where first order has left it none. Less would be rounded away.
#define LEAST_THERMAL_SHARE (SINGLE ? 2e-6 : 1e-12)

FN real ordered_energy(State u) { return twice_ordered_energy(&u.v[VX], per_mass(u)) / 2; }

FN State with_thermal_energy(State u, real thermal) {
  u.v[E] = ordered_energy(u) + thermal;
  if (DUAL) u.v[GE] = thermal;
  return u;
}

/// More or less of the same gas, in the field that `field` has.
FN State with_density(State u, real rho, State field) {
  const real factor = quotient(rho, u.v[RHO]);
  if (MHD) u.v[E] -= dot3(&u.v[BX], &u.v[BX]) / 2;
  EACH(q) u.v[q] = is_magnetic(q) ? field.v[q] : factor * u.v[q];
  if (MHD) u.v[E] += dot3(&u.v[BX], &u.v[BX]) / 2;
  u.v[RHO] = rho;
  return u;
}

FN bool differs(State a, State b) {
  bool different = false;
  EACH(q) different |= a.v[q] != b.v[q];
  return different;
}

FN double cell_volume(const oco_step *step) {
  return step->mesh.spacing[X] * step->mesh.spacing[Y] * step->mesh.spacing[Z];
}

/// Notes how much more of variable `q` a cell holds as `a` than as `b`.
FN void note_excess(Notes *notes, int sum, const oco_step *step, State a, State b, int q) {
  note_sum(notes, sum, cell_volume(step) * ((double)a.v[q] - b.v[q]));
}

FN State above_floors(const oco_pass *pass, Site site, State u) {
  const oco_step *step = &pass->step;
  const Gas gas = gas_of(step);
  const scalar least_density = (scalar)pass->least_density, least_heat = (scalar)pass->least_heat;
  if (features_of(pass).density_floor && u.v[RHO] < least_density) // an emptied cell has no velocity of its own
    u = with_density(u.v[RHO] > 0 ? u : load_cell(step, step->old, site.at), least_density, u);
  if (!(u.v[RHO] > 0)) return u;
  if (features_of(pass).temperature_floor && primitive(gas, u).v[P] < least_heat * u.v[RHO])
    u = with_thermal_energy(u, least_heat * u.v[RHO] * gas.inv_less_one);
  if (primitive(gas, u).v[P] <= 0) u = with_thermal_energy(u, (scalar)LEAST_THERMAL_SHARE * ordered_energy(u));
  return u;
}

/// Needs a sound state, and leaves one.
FN State below_ceilings(const oco_pass *pass, State u) {
  const Gas gas = gas_of(&pass->step);
  const State w = primitive(gas, u);
  const real speed_squared = dot3(&w.v[VX], &w.v[VX]), most_speed = (scalar)pass->most_speed;
  const real most_pressure = (scalar)pass->most_heat * w.v[RHO];
  const bool fast = features_of(pass).speed_ceiling && speed_squared > most_speed * most_speed;
  const bool hot = features_of(pass).temperature_ceiling && w.v[P] > most_pressure;
  if (!fast && !hot) return u;
  if (fast)
    EACH_AXIS(axis) u.v[VX + axis] *= most_speed * invroot(speed_squared);
  const real thermal = (hot ? most_pressure : w.v[P]) * gas.inv_less_one;
  return with_thermal_energy(u, DUAL ? thermal : greater(thermal, (scalar)LEAST_THERMAL_SHARE * ordered_energy(u)));
}

FN State within_limits(const oco_pass *pass, Site site, State u, Notes *notes) {
  const oco_step *step = &pass->step;
  const State raised = above_floors(pass, site, u);
  if (!is_sound(gas_of(step), raised)) return u;
  if (differs(raised, u)) {
    note_sum(notes, OCO_SUM_FLOORS, 1);
    if (features_of(pass).density_floor) note_excess(notes, OCO_SUM_FLOOR_MASS, step, raised, u, RHO);
    note_excess(notes, OCO_SUM_FLOOR_ENERGY, step, raised, u, E);
  }
  if (!features_of(pass).speed_ceiling && !features_of(pass).temperature_ceiling) return raised;
  const State lowered = below_ceilings(pass, raised);
  note_sum(notes, OCO_SUM_CEILINGS, differs(lowered, raised));
  note_excess(notes, OCO_SUM_CEILING_ENERGY, step, raised, lowered, E);
  return lowered;
}
