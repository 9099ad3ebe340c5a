// Taking steps. The host plans the first of a batch, and a GPU plans the rest, so that it never waits for the host.
// Each step keeps a record, and the host then goes through these in order.
#include "solver/parts.h"

/// Whether every step must be settled, not just those that were repaired.
static bool always_settles(const oco_fluid *fluid) {
  const oco_features *with = &fluid->pass.features;
  return with->density_floor || with->temperature_floor || with->temperature_ceiling || with->speed_ceiling ||
         with->cooling || with->update || with->longest_step;
}

static bool always_has_sums(const oco_fluid *fluid) {
  return always_settles(fluid) || oco_has_open_face(&fluid->options);
}

/// A failed step wastes the launches queued behind it, so a batch grows only as the flow stays calm.
static int batch_size(const oco_fluid *fluid, double until, int64_t most) {
  if (!fluid->on_gpu || !fluid->alone || fluid->problem->each_step) return 1;
  const double brief = 4e8 / (double)oco_box_count(fluid->real), needed = (until - fluid->clock.t) / fluid->allowed + 1;
  const double size = fmin(fmin(fmin(OCO_QUEUE, (double)most), (double)fluid->calm_steps), fmin(brief, needed));
  return size > 1 ? (int)size : 1;
}

static void settle(oco_fluid *fluid) {
  oco_pass pass = fluid->pass;
  pass.unless_failed = true;
  oco_run_on_cells(fluid, OCO_PASS_settle, pass);
}

static void run_batch(oco_fluid *fluid, const oco_record *first, int size, double until) {
  oco_field *fields[2] = {fluid->state, fluid->next};
  memset(fluid->records, 0, size * sizeof *fluid->records);
  fluid->records[0] = *first;
  oco_clear_records(fluid, 0, size, always_has_sums(fluid));
  for (int slot = 0; slot < size; slot++) {
    oco_take_slot(fluid, slot, fields[slot % 2], fields[1 - slot % 2]);
    oco_sweep(fluid, fields[slot % 2]);
    oco_count_crossings(fluid);
    if (fluid->alone && always_settles(fluid)) settle(fluid); // otherwise another rank may yet call for repair
    if (slot + 1 < size) oco_queue_plan(fluid, until);
  }
  oco_fetch_records(fluid, 0, size, always_has_sums(fluid));
}

static oco_status repair(oco_fluid *fluid, int slot, int size, oco_error *err) {
  oco_clear_records(fluid, slot, 1, true);
  oco_take_slot(fluid, slot, fluid->state, fluid->next);
  if (slot + 1 < size) // the library's fills ran on in the halted steps, without the solver's own
    oco_fill_boundaries(fluid, fluid->state, oco_field_view(fluid->state, OCO_DENSITY).box);
  const oco_status status = oco_repair(fluid, slot, err);
  if (!status) oco_count_crossings(fluid);
  return status;
}

/// Completes the step in `slot`, and unless it fails makes its outcome the fluid's state.
static oco_status conclude(oco_fluid *fluid, int slot, int size, int *request, oco_error *err) {
  const oco_record *record = &fluid->records[slot];
  oco_status status = oco_agree_on_record(fluid, slot, request, err);
  const bool doomed = record->peak[OCO_PEAK_BAD_GHOST] > -INFINITY, repairs = record->verdict.failed && !doomed;
  if (!status && repairs) status = repair(fluid, slot, size, err);
  if (!status && (repairs || (!fluid->alone && always_settles(fluid)))) {
    settle(fluid);
    oco_fetch_records(fluid, slot, 1, true);
    status = oco_agree_on_record(fluid, slot, NULL, err);
  }
  if (status) return status;
  if (oco_step_failed(record)) return oco_blame_step(fluid, record, err);

  if (repairs || always_has_sums(fluid)) oco_add_to_ledger(fluid, &fluid->sums[slot * OCO_SUMS]);
  oco_field *old = fluid->state;
  fluid->state = fluid->next;
  fluid->next = old;
  fluid->clock = (oco_clock){record->end, record->tick.dt, fluid->clock.step + 1};
  fluid->allowed_before = record->allowed;
  fluid->allowed = oco_allowed_step(record, fluid->options.cfl);
  fluid->calm_steps = repairs ? 0 : fluid->calm_steps + 1;
  return OCO_OK;
}

static oco_status take_steps(oco_fluid *fluid, double until, int64_t most, int *request, oco_error *err) {
  oco_record first = {0};
  oco_plan_step(&first, fluid->clock.t, until, fluid->allowed, fluid->allowed_before);
  if (first.tick.halted == OCO_HALT_COLLAPSED) return oco_blame_collapse(fluid, err);
  if (first.tick.halted) return oco_agree_on_record(fluid, 0, request, err);

  oco_status status = oco_call_each_step(fluid, first.tick, err);
  if (status) return status;
  const int size = batch_size(fluid, until, most);
  run_batch(fluid, &first, size, until);
  for (int slot = 0; !status && slot < size && !fluid->records[slot].tick.halted; slot++)
    status = conclude(fluid, slot, size, request, err);
  return status;
}

oco_status oco_fluid_advance(oco_fluid *fluid, double until, int64_t most, int *request, oco_error *err) {
  const double start = oco_wall_time(), exchange = fluid->times.exchange;
  double memo[OCO_MAX_MEMO];
  const size_t memo_bytes = fluid->problem->memos * sizeof *memo;
  memcpy(memo, fluid->problem->setup->memo, memo_bytes);
  const oco_status status = take_steps(fluid, until, most, request, err);
  if (status) { // the memo belongs to the last good state too
    memcpy(fluid->problem->setup->memo, memo, memo_bytes);
    oco_publish_memo(fluid);
  }
  fluid->times.compute += oco_wall_time() - start - (fluid->times.exchange - exchange);
  return status;
}
