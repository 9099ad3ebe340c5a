// What the files of this package share. Each call that takes `err` is collective.
#pragma once
#include "core/particle_sets.h"
#include "packages/particles/settings.h"

typedef struct {
  const oco_particles_settings *settings;
  oco_deposit *mass, *gifts; ///< the second only if a hook can give
  oco_amounts masses;
  double drifted;  ///< the length of a step that is not yet accepted, or 0
  int hooks_done;  ///< after the last step: 1 once `particle` has run, and 2 once `form` has
  int64_t next_id; ///< the particles that a step forms have this plus the number of their cell
} oco_massive;

/// Takes the side slot for a pass at the time `t`, between two copies of the gas, and hands it these arguments.
static inline void oco_ready_particle_pass(oco_state *state, const oco_massive *own, double t, oco_field *old,
                                           oco_field *next, oco_particle_arguments arguments) {
  oco_take_side_slot(state, (oco_tick){t, state->clock.dt, 0}, old, next);
  arguments.table = oco_particles_table(state->particles[OCO_MASSIVE]);
  memcpy(state->pass.arguments[own->settings->arguments], &arguments, sizeof arguments);
}

// placing.c

/// Calls the hook `place`.
oco_status oco_place_particles(oco_state *state, oco_error *err);

/// Tries it on a sample of the ids, and refuses what a run would. Not collective.
oco_status oco_try_placing(const oco_fluid_options *fluid, const oco_problem *problem, oco_error *err);

// exchanges.c

oco_deposit_options oco_gift_options(const oco_fluid_options *fluid, const oco_particles_settings *own);

/// Tallies the particles that have been put past an open face, and sends the others to their ranks.
oco_status oco_migrate_massive(oco_state *state, const oco_massive *own, oco_particle_search which, oco_error *err);

/// Calls the hooks `particle` and `form`, unless they are done. A fault is left in the side slot, before its hook has
/// changed anything.
oco_status oco_call_particle_hooks(oco_state *state, oco_massive *own, bool *changed, oco_error *err);
