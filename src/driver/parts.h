// What the driver keeps beside the state, and the calls between its files.
#pragma once
#include "core/ledger.h"
#include "core/passes.h"
#include "driver/storm.h"
#include "hydro/integrator.h"

struct oco_fluid {
  oco_state state;
  const oco_integrator *integrator;
  void *integrator_self;
  oco_module *sweep_module, *pass_module; ///< NULL on the CPU

  double allowed, usual; ///< the longest that the next step may be; see oco_usual_step
  int64_t calm_steps;    ///< since the last repair by the host
  oco_storm storm;
  bool proven;       ///< the state comes from steps in this precision
  bool coarse_field; ///< whether B may once have been rounded to single precision
  double computing;  ///< seconds

  oco_ledger ledger;
  oco_entry totals[OCO_MOST_TOTALS], measures[OCO_MOST_MEASURES];
};

/// The longest that the step after that of `record` may be.
static inline double oco_next_step(const oco_state *state, const oco_record *record) {
  return fmin(oco_allowed_step(record, state->options.cfl), state->longest_step);
}

// checks.c

/// The two checks of oco_fluid_prepare, which must read no ghosts. The first assesses each cell, and leaves its record
/// in slot 0. The second judges the maxima of the pass `diagnostics`. Collective.
oco_status oco_check_cells(oco_state *state, oco_error *err);
oco_status oco_check_diagnostics(struct oco_fluid *fluid, const double *maxima, oco_error *err);

/// At step 0, calls their hooks `check_start`. Collective.
oco_status oco_check_start_of_packages(oco_state *state, oco_error *err);

/// Finds the cells that are not valid and the limits on the next step, and leaves them in slot 0. Collective.
oco_status oco_assess(oco_state *state, oco_error *err);

/// Derives what follows from the gas, checks each cell, and finds the next step. Collective.
oco_status oco_reassess(struct oco_fluid *fluid, oco_error *err);
