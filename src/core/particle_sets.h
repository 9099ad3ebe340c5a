// What the packages of particles share.
#pragma once
#include "core/passes.h"

/// For a set whose first three `attributes` are its velocity: walls reflect it, and open faces remove it.
oco_particles_options oco_particle_options_of(const oco_fluid_options *fluid, const char *const *attributes, int count);

/// What the run's particles of that kind take on the rank with this geometry, if they are spread evenly.
double oco_particle_bytes(const oco_geometry *geometry, const oco_fluid_options *fluid, oco_particle_kind kind,
                          oco_particles_options options);

/// What more they take while one kind is sorted.
double oco_particle_sort_bytes(const oco_geometry *geometry, const oco_fluid_options *fluid);

/// Gives the empty sets the room that oco_particle_bytes counts. Collective.
oco_status oco_make_room_for_particles(oco_state *state, oco_error *err);

/// Runs a pass in the side slot, whose cells along x stand for this rank's particles, and awaits it. Collective.
oco_status oco_run_on_particles(oco_state *state, oco_particle_kind kind, const char *name, oco_error *err);

/// Sends particles to their ranks, and now and then sorts them. Collective.
oco_status oco_settle_particles(oco_state *state, oco_particle_kind kind, oco_particle_losses *losses, oco_error *err);

/// Exactly, and over all ranks. Collective.
oco_status oco_sum_attribute(const oco_particles *particles, int attribute, double *sum, oco_error *err);

/// Adds the density of all matter but the gas to the real cells of a view. Collective.
oco_status oco_add_mass_of_packages(oco_state *state, oco_view density, oco_error *err);

/// Leaves the massive particles' density in the first variable of `next`. Collective.
oco_status oco_find_particle_density(oco_state *state, oco_error *err);

/// Refuses a run whose particles, spread evenly, are too many for the rank with this geometry.
oco_status oco_check_particle_counts(const oco_geometry *geometry, const oco_fluid_options *fluid, oco_error *err);
