// The faces of the whole grid: their ghosts, and what flows through them.
#pragma once
#include "core/state.h"

/// Declares their passes, and the totals of what leaves through each open face. These must be the last totals.
void oco_declare_boundaries(oco_fluid_options *fluid);

/// Fills the ghosts of `field`, the step's `old`, that lie outside the whole grid and `within` that box of cells, which
/// may be cut only across the last axis. A package's faces are filled last.
void oco_fill_boundaries(oco_state *state, oco_field *field, oco_box within);

/// The same everywhere, for viscosity, which alone feels a no-slip wall. Gas that slid backwards in the ghosts would be
/// no mirror image to the integrator, and mass would cross the wall.
void oco_fill_viscous_boundaries(oco_state *state, oco_field *field);

/// Fills all ghosts of the present state. It changes no later result. Collective.
oco_status oco_fill_ghosts_between_steps(oco_state *state, bool viscous, oco_error *err);

/// Fills all ghosts of the auxiliary variables that leave that to others. Collective.
void oco_fill_auxiliary_ghosts(oco_state *state);

/// Those of the record in hand for the mass and the energy that leave through each face in turn, if any is open.
oco_exact_sum *oco_sums_of_faces(const oco_state *state);

/// The pass in hand, over the cells whose lower faces make up the open ones, and with their totals as its sums.
oco_pass oco_over_open_faces(const oco_state *state);

/// Decides the undecided faces by the maxima of the pass `diagnostics`.
void oco_choose_faces(oco_fluid_options *options, const double *maxima);
