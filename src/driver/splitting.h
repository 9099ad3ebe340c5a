// The packages' work on the whole state, before and after the integrator's. Without any, these do nothing. Collective.
#pragma once
#include "core/state.h"

/// Leaves the integrator's `start`.
oco_status oco_work_before_integrator(oco_state *state, oco_tick tick, oco_error *err);

/// Leaves the step in slot 0 in hand. Sets `*changed` if `next` is no longer the state that its verdict describes.
oco_status oco_work_after_integrator(oco_state *state, bool *changed, oco_error *err);

/// Sets `*changed` if what follows from the state must be derived again.
oco_status oco_work_after_acceptance(oco_state *state, bool *changed, oco_error *err);

/// Empties its record, and the sums that are kept from it.
void oco_clear_side_slot(oco_state *state);
