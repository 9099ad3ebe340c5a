// The reactions of a cell over a step, and the passes that keep its species.
#pragma once
#include "packages/chemistry/rosenbrock.h"
#include "packages/chemistry/start.h"
#include "packages/kernels.h"

FN Reactor reactor_of(const oco_pass *pass, double rho) {
  const oco_chemistry_settings own = settings_of(pass).chemistry;
  const oco_floors_settings limits = settings_of(pass).floors;
  Reactor r;
  r.table = (const oco_collision_rates *)((const char *)pass->step.setup + own.collisions);
  r.radiation = (const oco_radiation *)pass->arguments[own.arguments];
  r.nuclei = oco_nuclei_of(own.helium_share);
  r.density = rho * pass->units.density * (1 / OCO_PROTON_MASS);
  r.gm1 = pass->step.doubles.gm1;
  r.coldest = fmax(limits.temperature_floor, 1.0);
  r.hottest = limits.temperature_ceiling > 0 ? fmax(limits.temperature_ceiling, r.coldest) : INFINITY;
  r.least_heat = limits.pressure_floor > 0 ? limits.pressure_floor / (r.gm1 * rho * kelvin_of_protons(pass)) : 0;
  return r;
}

/// The gas keeps its density and its motion. The limits on temperature follow, since its particles have changed.
FN void react(const oco_pass *pass, Cell *cell, Notes *notes) {
  if (!ENERGY) return;
  const oco_step *step = &pass->step;
  const oco_chemistry_settings own = settings_of(pass).chemistry;
  const oco_floors_settings limits = settings_of(pass).floors;
  const double rho = cell->u.v[RHO], per_kelvin = rho * kelvin_of_protons(pass);
  const double thermal = primitive(gas_of(step), cell->u).v[P] * step->doubles.inv_gm1;
  const oco_abundances x = abundances_in(pass, own, cell->site, rho);
  const Parcel start = {{x.of[OCO_HI], x.of[OCO_HEI], x.of[OCO_HEII], thermal / per_kelvin, 0}};

  const Reacted out = reacted(reactor_of(pass, rho), start, step->tick->dt * pass->units.time);
  if (!out.is_complete) note_cell(notes, own.fault, step, cell->site);
  store_abundances(pass, own, cell->site, rho, oco_abundances_of(oco_nuclei_of(own.helium_share), out.end.v));

  State u = cell->u;
  u.v[E] += (real_t)((out.end.v[HEAT] - start.v[HEAT]) * per_kelvin);
  if (DUAL) u.v[GE] = (real_t)(out.end.v[HEAT] * per_kelvin);
  if (!is_valid(gas_of(step), u)) u = with_least_heat(u); // what is left was lost in rounding
  const double gained = out.end.v[GAINED] * per_kelvin;
  note_sum(notes, own.heated_energy, cell_volume(step) * gained);
  note_sum(notes, own.cooled_energy, cell_volume(step) * (gained - ((double)u.v[E] - cell->u.v[E])));
  cell->u = u;
  cell->needs_limits |= limits.temperature_floor > 0 || limits.temperature_ceiling > 0;
}

FN double density_in(const oco_pass *pass, Site site) {
  return load_centred(&pass->step, pass->step.next, site.at, RHO);
}

/// Writes the species that are not carried.
FN void visit_ions(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face, (void)notes;
  const oco_chemistry_settings own = settings_of(pass).chemistry;
  const double rho = density_in(pass, site);
  const oco_abundances x = abundances_in(pass, own, site, rho);
  UNROLL for (int s = OCO_CARRIED; s < OCO_SPECIES; s++) {
    store_auxiliary(pass, site, own.auxiliary + s - OCO_CARRIED, density_of_species(x, s, rho));
  }
}

FN void visit_start_species(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face, (void)notes;
  const oco_chemistry_settings own = settings_of(pass).chemistry;
  store_abundances(pass, own, site, density_in(pass, site), oco_start_abundances(own));
}

/// For a start whose own HII has been read.
FN void visit_hydrogen(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_chemistry_settings own = settings_of(pass).chemistry;
  note_sum(notes, OCO_MASS_OF_GAS, density_in(pass, site));
  note_sum(notes, OCO_MASS_OF_HYDROGEN, load_scalar(pass, site, own.scalar + OCO_HI));
  note_sum(notes, OCO_MASS_OF_HYDROGEN, load_auxiliary(pass, site, own.auxiliary + OCO_HII - OCO_CARRIED));
}

FN void visit_species_extremes(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_chemistry_settings own = settings_of(pass).chemistry;
  double fraction[OCO_CARRIED];
  UNROLL for (int s = 0; s < OCO_CARRIED; s++) {
    fraction[s] = load_scalar(pass, site, own.scalar + s) / density_in(pass, site);
    note_maximum(notes, OCO_MOST_NEGATIVE_SPECIES, -fraction[s]);
  }
  note_maximum(notes, OCO_MOST_HYDROGEN, fraction[OCO_HI]);
  note_maximum(notes, OCO_MOST_HELIUM, fraction[OCO_HEI] + fraction[OCO_HEII]);
}

#define OCO_chemistry_KERNELS(CELL, PASS, PATCH_PASS)                                                                  \
  CELL(SOURCE, react) PASS(ions) PASS(start_species) PASS(hydrogen) PASS(species_extremes)
