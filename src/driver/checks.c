// Whether a state that was set from outside can be stepped from.
#include "driver/blame.h"
#include "driver/fluid.h"
#include "driver/parts.h"
#include "driver/splitting.h"
#include "hydro/boundaries.h"
#include "hydro/diagnostics.h"
#include <float.h>

/// The greatest density and pressure whose products single precision can hold, and the inverse of the least.
static const double single_range = 1e15;

static oco_status check_single_range(const double *maxima, oco_error *err) {
  const double rho = maxima[OCO_MOST_DENSITY], p = maxima[OCO_MOST_PRESSURE];
  if (fmax(rho, p) <= single_range && fmin(rho, p) >= 1 / single_range) return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT,
                  "the density reaches %g and the pressure %g, but single precision needs both between %g and %g: "
                  "change units, or use precision=double",
                  rho, p, 1 / single_range, single_range);
}

static oco_status check_field(oco_fluid *fluid, const double *maxima, oco_error *err) {
  oco_state *state = &fluid->state;
  // A snapshot that does not say how strong its field once was may hold only the round-off of it.
  if (isnan(state->extremes.field) && oco_relative_to_field(state, maxima, OCO_MOST_DIVERGENCE) > 1e-10)
    state->extremes.field = maxima[OCO_MOST_PRESSURE];
  const double divergence = oco_relative_to_field(state, maxima, OCO_MOST_DIVERGENCE);
  const double through_wall = oco_relative_to_field(state, maxima, OCO_MOST_WALL_FIELD);
  if (maxima[OCO_MOST_FINE_FIELD] == 0 && divergence > 0) fluid->coarse_field = true;
  const double each_step = 8 * (state->options.scheme.single ? FLT_EPSILON : DBL_EPSILON); // the most that it can add
  const double most = fmax(fluid->coarse_field ? 1e-3 : 1e-10, each_step * (double)state->clock.step);
  if (divergence > most)
    return oco_fail(err, OCO_ERR_STATE, "the magnetic field has divergence: |div B| dx / max |B| is %.3g, above %g",
                    divergence, most);
  if (through_wall > most)
    return oco_fail(err, OCO_ERR_STATE,
                    "the magnetic field must be parallel to a reflecting wall, but %.3g of max |B| goes through one; a "
                    "tied wall can be threaded",
                    through_wall);
  return OCO_OK;
}

oco_status oco_check_diagnostics(oco_fluid *fluid, const double *maxima, oco_error *err) {
  const oco_scheme scheme = fluid->state.options.scheme;
  oco_status status = OCO_OK;
  if (scheme.single && !fluid->proven) status = check_single_range(maxima, err);
  if (status == OCO_OK && scheme.mhd) status = check_field(fluid, maxima, err);
  return status;
}

oco_status oco_assess(oco_state *state, oco_error *err) {
  oco_take_idle_slot(state, false);
  OCO_EACH_PACKAGE(state, it)
    if (it->hooks->before_step) it->hooks->before_step(state, it->self);
  if (!state->options.no_gas) oco_run_on_cells(state, "assess", state->pass);
  OCO_EACH_PACKAGE(state, it)
    if (it->hooks->after_step) it->hooks->after_step(state, it->self);
  oco_fetch_records(state, 0, 1, false);
  return oco_agree_on_record(state, 0, NULL, err);
}

oco_status oco_check_cells(oco_state *state, oco_error *err) {
  const oco_status status = oco_assess(state, err);
  const double cell = oco_record_in(state, 0)->maxima[OCO_INVALID_CELL];
  if (status != OCO_OK || cell == -INFINITY) return status;
  return oco_blame_cell(state, state->now, "the state is not physical", cell, err);
}

oco_status oco_check_start_of_packages(oco_state *state, oco_error *err) {
  oco_status status = OCO_OK;
  OCO_EACH_PACKAGE(state, it)
    if (status == OCO_OK && state->clock.step == 0 && it->hooks->check_start)
      status = it->hooks->check_start(state, it->self, err);
  return status;
}

oco_status oco_fluid_choose_faces(oco_fluid *fluid, oco_error *err) {
  oco_state *state = &fluid->state;
  bool any = false;
  for (int face = 0; face < 6; face++) any |= state->options.undecided[face / 2][face % 2];
  if (!any || state->options.no_gas) return OCO_OK;
  const oco_status status = oco_inspect(state, "diagnostics", err);
  if (status == OCO_OK) oco_choose_faces(&state->options, oco_record_in(state, 0)->maxima);
  return status;
}

oco_status oco_fluid_derive(oco_fluid *fluid, oco_error *err) {
  oco_state *state = &fluid->state;
  const bool keeps_sums = state->options.registry.splits_step; // such as the particles that were put outside the box
  if (keeps_sums) oco_clear_side_slot(state);
  oco_status status = OCO_OK;
  OCO_EACH_PACKAGE(state, it)
    if (status == OCO_OK && it->hooks->derive) status = it->hooks->derive(state, it->self, err);
  if (keeps_sums) oco_ledger_add(&fluid->ledger, state, oco_kept_sums(state));
  return status;
}

oco_status oco_reassess(oco_fluid *fluid, oco_error *err) {
  oco_state *state = &fluid->state;
  oco_status status = oco_fluid_derive(fluid, err);
  if (status == OCO_OK) status = oco_check_cells(state, err);
  if (status != OCO_OK) return status;
  fluid->allowed = oco_next_step(state, oco_record_in(state, 0));
  oco_widen_extremes(state, oco_record_in(state, 0));
  return OCO_OK;
}

oco_status oco_fluid_prepare(oco_fluid *fluid, oco_error *err) {
  oco_state *state = &fluid->state;
  const oco_scheme scheme = state->options.scheme;
  const oco_record *record = oco_record_in(state, 0);
  oco_status status = OCO_OK;
  if (state->clock.step == 0) { // a start that was replaced does not count
    state->extremes = oco_no_extremes();
    status = oco_fluid_choose_faces(fluid, err);
  }
  if (status == OCO_OK) status = oco_reassess(fluid, err);
  if (status != OCO_OK) return status;
  if (state->options.no_gas) return OCO_OK;

  status = oco_check_start_of_packages(state, err);
  if (status == OCO_OK && (scheme.single || scheme.mhd)) status = oco_inspect(state, "diagnostics", err);
  if (status == OCO_OK) status = oco_check_diagnostics(fluid, record->maxima, err);
  if (status == OCO_OK && scheme.mhd)
    state->extremes.field = fmax(state->extremes.field, record->maxima[OCO_MOST_FIELD]);
  return status;
}
