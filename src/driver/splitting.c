#include "driver/splitting.h"
#include "core/records.h"
#include "driver/blame.h"

static oco_status judge(const oco_state *state, const oco_field *outcome, oco_error *err) {
  const oco_record *side = oco_record_in(state, OCO_SIDE_SLOT);
  return oco_step_failed(side) ? oco_blame_step(state, side, outcome, err) : OCO_OK;
}

void oco_clear_side_slot(oco_state *state) {
  memset(oco_kept_sums(state), 0, state->options.registry.total_count * sizeof(oco_exact_sum));
  oco_forget_record(state, OCO_SIDE_SLOT);
}

oco_status oco_work_before_integrator(oco_state *state, oco_tick tick, oco_error *err) {
  state->start = state->now;
  if (!state->options.registry.splits_step) return OCO_OK;
  oco_clear_side_slot(state);
  oco_status status = OCO_OK;
  for (const oco_instance *it = state->packages + OCO_MOST_PACKAGES; it-- > state->packages;) {
    if (status == OCO_OK && it->hooks && it->hooks->before_integrator)
      status = it->hooks->before_integrator(state, it->self, tick, err);
    if (status == OCO_OK) status = judge(state, state->start, err);
  }
  return status;
}

oco_status oco_work_after_integrator(oco_state *state, bool *changed, oco_error *err) {
  const oco_record *record = oco_record_in(state, 0);
  if (!state->options.registry.splits_step || oco_first_fault(record) >= 0) return OCO_OK;
  oco_status status = OCO_OK;
  OCO_EACH_PACKAGE(state, it) {
    if (status == OCO_OK && it->hooks->after_integrator)
      status = it->hooks->after_integrator(state, it->self, record->tick, changed, err);
    if (status == OCO_OK) status = judge(state, state->next, err);
  }
  oco_take_slot(state, 0, state->now, state->next);
  return status;
}

/// The message names the step that the clock has just passed.
static oco_status judge_accepted(oco_state *state, oco_error *err) {
  const oco_clock after = state->clock;
  state->clock = (oco_clock){after.t - after.dt, after.dt, after.step - 1};
  const oco_status status = judge(state, state->next, err);
  state->clock = after;
  return status;
}

oco_status oco_work_after_acceptance(oco_state *state, bool *changed, oco_error *err) {
  state->ending_is_due = false;
  if (!state->options.registry.splits_step) return OCO_OK;
  oco_clear_side_slot(state);
  oco_status status = OCO_OK;
  OCO_EACH_PACKAGE(state, it) {
    if (status == OCO_OK && it->hooks->end_step) status = it->hooks->end_step(state, it->self, changed, err);
    if (status == OCO_OK) status = judge_accepted(state, err);
  }
  state->ending_is_due = status != OCO_OK;
  return status;
}
