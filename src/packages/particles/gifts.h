// A problem's hooks on particles: those that make one of a cell's gas, and those by which one gives and takes.
#pragma once
#include "packages/floors/kernels.h"
#include "packages/hooks/gas.h"
#include "packages/particles/motion.h"

FN oco_particle load_particle(const oco_pass *pass, oco_particle_table p, int64_t i) {
  const oco_point at = point_of_position(&pass->step, p, oco_particle_position(p, i), 0);
  const oco_triple v = velocity_of(p, i);
  oco_particle one = {at.x, at.y,     at.z, v.v[X], v.v[Y], v.v[Z], OCO_ATTRIBUTE(p, i, OCO_PARTICLE_MASS),
                      {0},  p.ids[i], false};
  for (int n = 0; n < settings_of(pass).particles.attributes; n++)
    one.attribute[n] = OCO_ATTRIBUTE(p, i, OCO_PARTICLE_OWN + n);
  return one;
}

FN void store_particle(const oco_pass *pass, oco_particle_table p, int64_t i, const oco_particle *one) {
  const oco_triple x = {{one->x, one->y, one->z}}, v = {{one->vx, one->vy, one->vz}};
  store_velocity(p, i, v);
  OCO_ATTRIBUTE(p, i, OCO_PARTICLE_MASS) = fabs(one->mass); // no -0, which would pass for leaving
  for (int n = 0; n < settings_of(pass).particles.attributes; n++)
    OCO_ATTRIBUTE(p, i, OCO_PARTICLE_OWN + n) = one->attribute[n];
  oco_particle_move(p, i, x);
}

FN bool is_valid_particle(const oco_particle *one) {
  return one->mass >= 0 && is_finite(one->x + one->y + one->z + one->vx + one->vy + one->vz + one->mass);
}

/// The hook gets its first member.
typedef struct {
  oco_nearby nearby;
  const oco_pass *pass;
  Site site;
  double given[4];             ///< mass and momentum
  double sizes[OCO_GIFT_SUMS]; ///< of all that it has given
  int fault;                   ///< or -1
} Neighbourhood;

/// False if there is no such cell.
FN bool find_nearby(Neighbourhood *own, int i, int j, int k, Site *cell) {
  const oco_step *step = &own->pass->step;
  const int distance[3] = {i, j, k}, reach = settings_of(own->pass).particles.reach;
  *cell = own->site;
  EACH_AXIS(axis) {
    if (distance[axis] == 0) continue;
    if (axis >= scheme_of(step).dimensions) return false;
    if (distance[axis] > reach || distance[axis] < -reach) {
      own->fault = OCO_OUT_OF_REACH;
      return false;
    }
    *cell = site_along(step, *cell, axis, distance[axis]);
    const int64_t global = step->mesh.offset[axis] + cell->index[axis];
    if (!step->mesh.periodic[axis] && (global < 0 || global >= step->mesh.cells[axis])) return false;
  }
  return settings_of(own->pass).particles.has_gas;
}

OUT_OF_LINE bool look_nearby(oco_nearby *nearby, int i, int j, int k, oco_point *at, oco_gas *gas) {
  Neighbourhood *own = (Neighbourhood *)nearby;
  const oco_step *step = &own->pass->step;
  Site cell;
  if (!find_nearby(own, i, j, k, &cell)) return false;
  int64_t global[3];
  EACH_AXIS(axis) global[axis] = step->mesh.offset[axis] + cell.index[axis];
  *at = global_point(&step->mesh, global, step->tick->t, step->tick->dt);
  *gas = gas_in_cell(step, step->old, cell, load_cell(step, step->old, cell.at));
  return true;
}

/// Of a cell's gas: component `n` of a gift.
FN double amount_in_cell(const oco_step *step, Site cell, State u, int n) {
  if (n >= OCO_GIFT_SCALARS)
    return cell_volume(step) * load_centred(step, step->old, cell.at, NVAR + n - OCO_GIFT_SCALARS);
  if (n == E) return cell_volume(step) * (ENERGY ? u.v[E] - (MHD ? dot3(&u.v[BX], &u.v[BX]) / 2 : 0) : 0);
  return cell_volume(step) * u.v[n];
}

/// Particles that ask for the shares s of one cell get o / (1 + the sum of all o), with the odds o = s / (1 - s). This
/// is a backward Euler step for rates that compete: one alone gets its s, and no crowd can empty the cell.
FN double granted_share(Neighbourhood *own, Site cell, double share) {
  const oco_particle_arguments *given = particle_arguments(own->pass);
  if (!(share > 0 && share < 1)) {
    if (share != 0) own->fault = OCO_BAD_SHARE;
    return 0;
  }
  const double odds = share / (1 - share);
  const oco_index index = {cell.index[X], cell.index[Y], cell.index[Z]};
  own->sizes[OCO_GIFT_CLAIMS] += odds;
  if (given->phase == OCO_DEPOSIT_CLAIMS) oco_deposit_in_cell(given->gifts, 0, index, odds);
  if (given->phase < OCO_TRY) return share;
  const double rounded_up = SINGLE ? 1 + 0x1p-23 : 1;
  return odds / (1 + rounded_up * load_auxiliary(own->pass, cell, settings_of(own->pass).particles.claims));
}

/// The energy of a gift in the frame of the gas.
FN double energy_at_rest(State u, const oco_gift *gift) {
  const double v[3] = {(double)u.v[VX] / u.v[RHO], (double)u.v[VY] / u.v[RHO], (double)u.v[VZ] / u.v[RHO]};
  const double p[3] = {gift->px, gift->py, gift->pz};
  double energy = gift->energy;
  EACH_AXIS(axis) energy -= v[axis] * (p[axis] - gift->mass * v[axis] / 2);
  return energy;
}

FN void hand_to_cell(Neighbourhood *own, Site cell, int component, double amount) {
  const oco_particle_arguments *given = particle_arguments(own->pass);
  const oco_index index = {cell.index[X], cell.index[Y], cell.index[Z]};
  if (!is_finite(amount)) own->fault = OCO_BAD_GIFT;
  own->sizes[component < OCO_GIFT_SCALARS ? component : OCO_GIFT_SCALARS] += fabs(amount);
  if (given->phase == OCO_DEPOSIT_GIFTS && amount != 0) oco_deposit_in_cell(given->gifts, component, index, amount);
  if (component < 4) own->given[component] += amount;
}

OUT_OF_LINE void give_nearby(oco_nearby *nearby, int i, int j, int k, const oco_gift *gift, double share) {
  Neighbourhood *own = (Neighbourhood *)nearby;
  const oco_step *step = &own->pass->step;
  Site cell;
  if (!find_nearby(own, i, j, k, &cell)) return;
  const State u = load_cell(step, step->old, cell.at);
  const int components = OCO_GIFT_SCALARS + scheme_of(step).scalars;
  share = granted_share(own, cell, share);
  for (int n = 0; n < components; n++) {
    double amount = -share * amount_in_cell(step, cell, u, n);
    if (gift) memcpy(&amount, (const char *)gift + n * sizeof amount, sizeof amount);
    hand_to_cell(own, cell, n, amount);
  }
  if (DUAL) hand_to_cell(own, cell, components, gift ? energy_at_rest(u, gift) : -share * cell_volume(step) * u.v[GE]);
}

/// A particle that has given all of its mass, to rounding, is gone.
FN void take_gifts_from(oco_particle *one, const double *given) {
  const double mass = one->mass - given[RHO];
  if (given[RHO] != 0 && fabs(mass) <= 1e-12 * one->mass) {
    one->mass = 0;
    one->removed = true;
  } else if (given[RHO] != 0 || given[VX] != 0 || given[VY] != 0 || given[VZ] != 0) {
    one->vx = (one->mass * one->vx - given[VX]) / mass;
    one->vy = (one->mass * one->vy - given[VY]) / mass;
    one->vz = (one->mass * one->vz - given[VZ]) / mass;
    one->mass = mass;
  }
}

/// Its sums are the sizes of the gifts while it only tries, and then the registry's.
FN void visit_particle_hook(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_particles_settings own = settings_of(pass).particles;
  if (!own.acts) return;
  const oco_step *step = &pass->step;
  const oco_particle_arguments *given = particle_arguments(pass);
  const oco_particle_table p = with_dimensions(step, given->table);
  const int64_t i = site.index[X];
  const oco_particle before = load_particle(pass, p, i);
  oco_particle one = before;
  Neighbourhood cells = {
      {look_nearby, give_nearby}, pass, site_of_position(step, p, oco_particle_position(p, i)), {0}, {0}, -1};
  HOOK(pass, particle)(step->setup, point_at(step, cells.site, step->tick->t, step->tick->dt), &one, &cells.nearby);
  if (cells.fault < 0 && !is_valid_particle(&one)) cells.fault = OCO_BAD_PARTICLE;
  take_gifts_from(&one, cells.given);
  if (cells.fault < 0 && !is_valid_particle(&one)) cells.fault = OCO_OVERDRAWN_PARTICLE;

  if (given->phase == OCO_CLAIM || given->phase == OCO_TRY) {
    if (cells.fault >= 0) note_fault(notes, own.fault, step, cells.site, cells.fault);
    UNROLL for (int n = 0; n < OCO_GIFT_SUMS; n++) note_sum(notes, n, cells.sizes[n]);
  }
  if (given->phase != OCO_STORE_PARTICLES) return;
  store_particle(pass, p, i, &one);
  const bool moved = one.x != before.x || one.y != before.y || one.z != before.z;
  const bool sped = one.vx != before.vx || one.vy != before.vy || one.vz != before.vz;
  if (one.removed || one.mass != before.mass || moved || sped) note_maximum(notes, OCO_PARTICLES_CHANGE, 1);
  if (!one.removed) return;
  note_sum(notes, own.first_total + OCO_PARTICLE_MASS_REMOVED, one.mass);
  oco_particle_remove(p, i);
}

/// Tallies what a cell has gained since it was `before`, applies the limits, and stores it in `next`.
FN void finish_exchange(const oco_pass *pass, Site site, State before, State u, Notes *notes) {
  const oco_step *step = &pass->step;
  note_mass_excess(notes, settings_of(pass).particles.first_total + OCO_GIVEN_MASS, step, u, before);
  note_energy_excess(notes, settings_of(pass).particles.first_total + OCO_GIVEN_ENERGY, step, u, before);
  Cell cell = cell_of(site, u, step->tick->t);
  apply_limits(pass, &cell, notes);
  store_gas(step, step->next, site, cell.u);
  if (!is_valid(gas_of(step), cell.u)) note_cell(notes, OCO_INVALID_CELL, step, site);
}

/// `next` is `old` with the gifts. Of their energy in the gas's frame, what has set the gas moving is no heat. Mass
/// that came with no species has the cell's own.
FN void visit_gifts(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_step *step = &pass->step;
  const State before = load_cell(step, step->old, site.at);
  State u = load_cell(step, step->next, site.at);
  if (!differs(u, before)) return;
  UNROLL for (int m = VX; m < VX + 3 * DUAL; m++) {
    const double change = (double)u.v[m] / u.v[RHO] - (double)before.v[m] / before.v[RHO];
    u.v[GE] -= (real_t)(u.v[RHO] * change * change / 2);
  }
  const Cell cell = cell_of(site, u, step->tick->t);
  fill_with_species(pass, &cell, u.v[RHO]);
  finish_exchange(pass, site, before, u, notes);
}

OUT_OF_LINE void refuse_gift(oco_nearby *nearby, int i, int j, int k, const oco_gift *gift, double share) {
  (void)i, (void)j, (void)k, (void)gift, (void)share;
  ((Neighbourhood *)nearby)->fault = OCO_GIFT_IN_FORMING;
}

/// `old` is the gas, and the density in `next` is that of the particles. While it only tries, its first sum counts the
/// new ones. Then it makes them, and replaces that density by the share of the gas that is kept.
FN void visit_form(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_particles_settings own = settings_of(pass).particles;
  if (!own.forms) return;
  const oco_step *step = &pass->step;
  const oco_particle_arguments *given = particle_arguments(pass);
  const State before = load_cell(step, step->old, site.at);
  const oco_gas gas = gas_in_cell(step, step->old, site, before);
  const oco_point at = point_at(step, site, step->tick->t, step->tick->dt);
  const int64_t id = given->first_id + at.i + step->mesh.cells[X] * (at.j + step->mesh.cells[Y] * at.k);
  oco_particle one = {at.x, at.y, at.z, gas.vx, gas.vy, gas.vz, 0, {0}, id, false};
  Neighbourhood cells = {{look_nearby, refuse_gift}, pass, site, {0}, {0}, -1};
  HOOK(pass, form)(step->setup, at, &gas, load_centred(step, step->next, site.at, RHO), &one, &cells.nearby);
  const real_t kept = one.mass != 0 && !one.removed ? (real_t)(1 - one.mass / (cell_volume(step) * gas.rho)) : 1;
  const bool forms = kept != 1; // a mass that is lost in the gas's rounding makes none
  if (given->phase == OCO_TRY) {
    if (forms && !(is_valid_particle(&one) && kept > 0)) cells.fault = OCO_BAD_FORMING;
    if (cells.fault >= 0) note_fault(notes, own.fault, step, site, cells.fault);
    note_sum(notes, 0, forms);
    return;
  }
  store_variable(step, step->next, site, RHO, kept);
  if (!forms) return;
  const real_t left = kept * before.v[RHO];
  one.mass = cell_volume(step) * ((double)before.v[RHO] - left);
  one.vx = gas.vx, one.vy = gas.vy, one.vz = gas.vz;
  const oco_particle_table p = with_dimensions(step, given->table);
  const oco_triple centre = {{at.x, at.y, at.z}};
  store_particle(pass, p, oco_particle_new(p, id, centre), &one);
}

/// In place on `next`: leaves the share of the gas that the density in `old` gives.
FN void visit_formed(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_step *step = &pass->step;
  const real kept = load_centred(step, step->old, site.at, RHO);
  if (kept == 1) return;
  const State before = load_cell(step, step->next, site.at);
  EACH_SCALAR(step, n) store_scalar(pass, site, n, kept * load_scalar(pass, site, n));
  finish_exchange(pass, site, before, with_density(before, kept * before.v[RHO], before), notes);
}
