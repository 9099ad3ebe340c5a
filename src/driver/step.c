// Taking steps. The host plans the first of a batch, and a GPU plans the rest, so that it never waits for the host.
// Each step keeps a record, in a slot of its own. A step that needs the host halts those behind it, whose kernels then
// do nothing. The host goes through the records in order, and completes and accepts each step.
#include "driver/blame.h"
#include "driver/fluid.h"
#include "driver/limit.h"
#include "driver/parts.h"
#include "driver/splitting.h"
#include "hydro/boundaries.h"

/// Whether steps can follow each other with no word from the host.
static bool can_queue(const oco_state *state) { return state->on_gpu && (state->alone || state->queues_reductions); }

/// Whether a step with that record can add to any total, if it needs no repair from the host.
static bool has_sums(const oco_state *state, const oco_record *record) {
  const oco_fluid_options *options = &state->options;
  return options->registry.has_cell_work || options->registry.splits_step || oco_has_open_face(options) ||
         options->scheme.gravity || record->rounds > 0 || oco_integrator_of(options->scheme)->repairs_in_queue;
}

/// Another rank may yet call for repair, which must come before the work on cells. Unless the GPU can learn that
/// itself, this work waits for the host. So it does in a split step.
static bool ends_on_host(const oco_state *state) {
  const oco_registry *registry = &state->options.registry;
  return registry->splits_step || (!state->alone && !state->queues_reductions && registry->has_cell_work);
}

/// Applies the limits and the sources if asked, and finds what the next step must suit. Does nothing while the step's
/// verdict calls for repair.
static void queue_ending(oco_state *state, bool with_cell_work) {
  oco_pass pass = state->pass;
  pass.unless_failed = true;
  if (with_cell_work && !state->options.no_gas) oco_run_on_cells(state, "sources", pass);
  OCO_EACH_PACKAGE(state, it)
    if (it->hooks->after_step) it->hooks->after_step(state, it->self);
}

/// One step, as the backend sees it.
static void queue_step(oco_fluid *fluid, int slot, oco_field *from, oco_field *to) {
  oco_state *state = &fluid->state;
  oco_take_slot(state, slot, from, to);

  // 1. The packages ready what the integrator needs of them, such as accelerations.
  oco_fill_auxiliary_ghosts(state);
  OCO_EACH_PACKAGE(state, it)
    if (it->hooks->before_step) it->hooks->before_step(state, it->self);

  // 2. The integrator fills the ghosts and advances the gas.
  fluid->integrator->advance(state, fluid->integrator_self, from, to, state->clock.step + slot);

  // 3. The packages work on each cell, in one pass. Repair needs the floors.
  const bool has_cell_work = state->options.registry.has_cell_work || state->queued_rounds > 0;
  if (!ends_on_host(state)) {
    if (has_cell_work) oco_queue_reduction(state);
    queue_ending(state, has_cell_work);
  }

  // 4. The ranks agree on the verdict and on the next time step: here if the transport can, and else on the host.
  oco_queue_reduction(state);
}

/// Queues `size` steps, of which the first is planned, and waits for their records.
static void run_batch(oco_fluid *fluid, const oco_record *first, int size, double until) {
  oco_state *state = &fluid->state;
  oco_field *fields[2] = {state->start, state->next};
  memset(oco_record_in(state, 0), 0, size * sizeof *first);
  *oco_record_in(state, 0) = *first;
  state->queued_rounds = first->rounds;
  oco_clear_records(state, 0, size, has_sums(state, first));
  for (int slot = 0; slot < size; slot++) {
    state->waits.weight = slot == size / 2 ? size : 0;
    queue_step(fluid, slot, fields[slot % 2], fields[1 - slot % 2]);
    if (slot + 1 == size) break;
    if (!state->trouble.code) oco_queue_plan(state, until);
    if (state->trouble.code) break; // a step that is not planned would overwrite the last good state
  }
  state->waits.weight = 1;
  state->queued_rounds = 0;
  oco_fetch_records(state, 0, size, has_sums(state, first));
}

static oco_status repair(oco_fluid *fluid, int slot, int size, oco_error *err) {
  oco_state *state = &fluid->state;
  oco_clear_records(state, slot, 1, !fluid->integrator->repairs_in_queue);
  oco_take_slot(state, slot, state->start, state->next);
  if (!fluid->integrator->repair) return OCO_OK;

  // The grid library's exchanges and fills know nothing of halts. Those of the steps behind this one have run, and have
  // overwritten some of the ghosts that its passes had filled.
  if (slot + 1 < size) oco_fill_boundaries(state, state->now, oco_all_cells(state));
  return fluid->integrator->repair(state, fluid->integrator_self, slot, err);
}

/// The rest of the step in `slot`, of a batch of `size`, once the ranks have agreed on its record. Its outcome is then
/// in `next`, unless it has overrun.
static oco_status complete(oco_fluid *fluid, int slot, int size, oco_error *err) {
  oco_state *state = &fluid->state;
  const oco_record *record = oco_record_in(state, slot);
  oco_status status = OCO_OK;

  // 5. First-order flux correction, if any cell needs it.
  const bool repairs = oco_needs_repair(record) && oco_first_fault(record) < 0 && !oco_overran(record);
  fluid->calm_steps = repairs || oco_overran(record) ? 0 : fluid->calm_steps + 1;
  if (repairs) status = repair(fluid, slot, size, err);
  if (oco_overran(record)) return status;

  // 6. The packages' work after the integrator, and stage 3 if it had to wait.
  bool changed = repairs || record->rounds > 0;
  if (status == OCO_OK) status = oco_work_after_integrator(state, &changed, err);
  if (status == OCO_OK && (repairs || ends_on_host(state))) {
    queue_ending(state, changed || state->options.registry.has_cell_work);
    oco_fetch_records(state, slot, 1, true);
    status = oco_agree_on_record(state, slot, NULL, err);
  }
  if (status == OCO_OK && oco_step_failed(record)) status = oco_blame_step(state, record, state->next, err);
  return status;
}

/// 7. The outcome of the step in `slot`, the last one completed, becomes the state.
static void accept(oco_fluid *fluid, int slot) {
  oco_state *state = &fluid->state;
  const oco_record *record = oco_record_in(state, slot);
  if (fluid->calm_steps == 0 || has_sums(state, record))
    oco_ledger_add(&fluid->ledger, state, oco_sums_in(state, slot));
  if (state->options.registry.splits_step) oco_ledger_add(&fluid->ledger, state, oco_kept_sums(state));
  if (record->allowed == state->options.dt_max) oco_ledger_count(&fluid->ledger, state, state->options.capped_steps);
  oco_field *old = state->now;
  state->start = state->now = state->next;
  state->next = old;
  state->clock = (oco_clock){record->end, record->tick.dt, state->clock.step + 1};
  oco_widen_extremes(state, record);
  state->extremes.step = fmax(state->extremes.step, record->tick.dt);
  state->requests.output = false;
  oco_storm_note(&fluid->storm, record);
  fluid->usual = oco_usual_step(record);
  fluid->allowed = oco_allowed_step(record, state->options.cfl);
  fluid->proven = true;
  OCO_EACH_PACKAGE(state, it)
    if (it->hooks->commit) it->hooks->commit(state, it->self);
  fluid->allowed = fmin(fluid->allowed, state->longest_step);
}

/// 8. What follows the acceptance of a step that was alone in its batch.
static oco_status follow_up(oco_fluid *fluid, bool changed, oco_error *err) {
  oco_state *state = &fluid->state;
  const oco_status status = oco_work_after_acceptance(state, &changed, err);
  if (state->options.registry.splits_step) oco_ledger_add(&fluid->ledger, state, oco_kept_sums(state));
  fluid->allowed = oco_next_step(state, oco_record_in(state, 0));
  return status == OCO_OK && changed ? oco_reassess(fluid, err) : status;
}

oco_status oco_fluid_end_step(oco_fluid *fluid, oco_error *err) {
  return fluid->state.ending_is_due ? follow_up(fluid, true, err) : OCO_OK;
}

static oco_record planned(const oco_fluid *fluid, double until, double allowed) {
  oco_record record = {0};
  if (can_queue(&fluid->state) && fluid->integrator->queues_rounds) record.rounds = oco_storm_rounds(fluid->storm);
  oco_plan_step(&record, fluid->state.clock.t, until, allowed, fluid->usual);
  memcpy(record.ranges, fluid->state.extremes.fractions, sizeof record.ranges);
  return record;
}

static oco_status begin(oco_state *state, oco_tick tick, oco_error *err) {
  oco_status status = OCO_OK;
  OCO_EACH_PACKAGE(state, it)
    if (status == OCO_OK && it->hooks->begin_step) status = it->hooks->begin_step(state, it->self, tick, err);
  return status == OCO_OK ? oco_work_before_integrator(state, tick, err) : status;
}

static void undo(oco_state *state) {
  OCO_EACH_PACKAGE(state, it)
    if (it->hooks->undo) it->hooks->undo(state, it->self);
}

/// For a step that has overrun: the length at which its fastest sweep or stage would have had the usual Courant number.
static double step_that_fits(const oco_fluid *fluid, const oco_record *record) {
  return record->tick.dt * fmin(fluid->state.options.cfl, 0.9) / record->verdict.courant;
}

/// Takes the step again, no longer than `allowed` or than its sweeps can bear, and leaves it complete in slot 0.
static oco_status retake(oco_fluid *fluid, double until, double allowed, oco_error *err) {
  oco_state *state = &fluid->state;
  for (;; allowed = step_that_fits(fluid, oco_record_in(state, 0))) {
    const oco_record record = planned(fluid, until, allowed);
    if (record.tick.halted)
      return oco_fail(err, OCO_ERR_STATE,
                      "step %lld, from t = %g, failed: even at a length of %g it empties or overruns a cell",
                      (long long)state->clock.step + 1, state->clock.t, allowed);
    undo(state);
    oco_status status = begin(state, record.tick, err);
    if (status != OCO_OK) return status;
    run_batch(fluid, &record, 1, until);
    status = oco_agree_on_record(state, 0, NULL, err);
    if (status == OCO_OK) status = complete(fluid, 0, 1, err);
    if (status != OCO_OK || !oco_overran(oco_record_in(state, 0))) return status;
  }
}

/// A collapse is left for the next step to report.
static bool is_too_long(const oco_fluid *fluid, const oco_record *record) {
  const oco_fluid_options *options = &fluid->state.options;
  return options->registry.can_outrun && oco_is_outrun(record, options->cfl) &&
         !planned(fluid, INFINITY, oco_stable_step(record, options->cfl)).tick.halted;
}

/// Whether the sources alone outran the `longer` step, by an event that the `shorter` one does not have. A steady
/// source would have sped the gas up in both, about in proportion to their lengths or more.
static bool had_event(double cfl, const oco_record *longer, const oco_record *shorter) {
  const double dt = longer->tick.dt, before = longer->verdict.rate;
  if (dt > 2 * fmin(cfl / before, oco_step_for_ghosts(longer, cfl))) return false;
  const double gain = longer->maxima[OCO_CELL_RATE] - before;
  return gain > 0 && shorter->maxima[OCO_CELL_RATE] - shorter->verdict.rate < gain * shorter->tick.dt / dt / 4;
}

/// A source that sets cold gas moving outruns a step that was planned for that gas. The step in `slot` is then taken
/// again, shorter, and ends up complete in slot 0. An event, such as a supernova, keeps its step: it comes after the
/// fluxes, so it is stable, and one drawn at random would be lost.
static oco_status shorten(oco_fluid *fluid, int slot, double until, oco_error *err) {
  enum { MOST_TRIES = 32 };
  const double cfl = fluid->state.options.cfl;
  const oco_record *shorter = oco_record_in(&fluid->state, 0);
  oco_record longer = *oco_record_in(&fluid->state, slot);
  oco_status status = OCO_OK;
  for (int tries = 1;; tries++) {
    // The geometric mean suits a speed that grows in proportion to the step.
    status = retake(fluid, until, sqrt(longer.tick.dt * oco_stable_step(&longer, cfl)), err);
    if (status != OCO_OK || tries == MOST_TRIES || !is_too_long(fluid, shorter)) break;
    longer = *shorter;
  }
  if (status == OCO_OK && had_event(cfl, &longer, shorter)) status = retake(fluid, until, longer.allowed, err);
  return status;
}

static oco_status report_collapse(oco_fluid *fluid, oco_error *err) {
  oco_step_limit limit;
  oco_limit_text words;
  oco_status status = oco_find_limit(fluid, &limit, err);
  if (status == OCO_OK) status = oco_describe_limit(fluid, limit, &words, err);
  return status == OCO_OK ? oco_blame_collapse(&fluid->state, fluid->usual, fluid->allowed, words.text, err) : status;
}

/// A step that halts wastes the launches queued behind it, so a batch grows only as the flow stays calm. All ranks must
/// find the same size.
static int batch_size(const oco_fluid *fluid, double until, int64_t most) {
  const oco_state *state = &fluid->state;
  if (!can_queue(state) || state->options.registry.needs_host) return 1;
  double cells = 1;
  for (int axis = 0; axis < 3; axis++) cells *= (double)state->geometry->cells[axis] / state->geometry->ranks[axis];
  const double brief = 4e8 / cells, needed = (until - state->clock.t) / fluid->allowed + 1;

  // Behind a kernel that waits for a failed rank, too many launches would block the host, which must stay free to look.
  const int room = state->queues_reductions ? OCO_QUEUE / 4 : OCO_QUEUE;
  const double size = fmin(fmin(fmin(room, (double)most), (double)fluid->calm_steps), fmin(brief, needed));
  return size > 1 ? (int)size : 1;
}

/// After a device or a transport has failed during a batch: accepts the steps that are whole. A GPU plans a step only
/// once the last one's reduction has ended, to which every rank has added that step's whole outcome. So no rank has
/// overwritten the start of the latest step that any has planned. Collective.
static void accept_whole_steps(oco_fluid *fluid, int size) {
  oco_state *state = &fluid->state;
  oco_fetch_records(state, 0, size, true);
  int whole_here = 0;
  while (whole_here + 1 < size && oco_record_in(state, whole_here + 1)->allowed > 0) whole_here++;
  int whole = whole_here;
  MPI_Allreduce(MPI_IN_PLACE, &whole, 1, MPI_INT, MPI_MAX, state->comm);
  for (int slot = 0; slot < whole; slot++) {
    if (slot >= whole_here) oco_forget_record(state, slot);            // its reduction was cut short
    if (oco_agree_on_record(state, slot, NULL, NULL) != OCO_OK) break; // a GPU is lost, and its state with it
    fluid->calm_steps++;
    accept(fluid, slot);
  }
  state->trouble.code = OCO_OK;
}

static oco_status take_batch(oco_fluid *fluid, double until, int64_t most, int *request, oco_error *err) {
  oco_state *state = &fluid->state;
  const oco_record first = planned(fluid, until, fluid->allowed);
  if (first.tick.halted == OCO_HALT_COLLAPSED) return report_collapse(fluid, err);
  if (first.tick.halted) return oco_agree_on_record(state, 0, request, err);

  oco_status status = begin(state, first.tick, err);
  if (status != OCO_OK) return status;
  const int size = batch_size(fluid, until, most);
  run_batch(fluid, &first, size, until);

  // A batch of more than one step has agreed on its records already, and needs only to share its requests and troubles.
  status = oco_agree_on_record(state, 0, request, err);
  if (status != OCO_OK) {
    accept_whole_steps(fluid, size);
    return status;
  }
  for (int slot = 0; slot < size && !oco_record_in(state, slot)->tick.halted; slot++) {
    status = complete(fluid, slot, size, err);

    // A step that is taken again has halted those behind it, and ends up in slot 0.
    const bool overran = status == OCO_OK && oco_overran(oco_record_in(state, slot));
    const int in = overran ? 0 : slot;
    if (overran) status = retake(fluid, until, step_that_fits(fluid, oco_record_in(state, slot)), err);
    const bool outrun = status == OCO_OK && is_too_long(fluid, oco_record_in(state, in));
    if (outrun) status = shorten(fluid, in, until, err);
    if (status == OCO_OK) accept(fluid, outrun ? 0 : in);
    if (status == OCO_OK && state->options.registry.needs_host)
      status = follow_up(fluid, oco_record_in(state, 0)->maxima[OCO_CHANGED_DENSITY] > 0, err);
    if (status != OCO_OK || overran || outrun) return status;
  }
  return OCO_OK;
}

oco_status oco_fluid_advance(oco_fluid *fluid, double until, int64_t most, int *request, oco_error *err) {
  const double start = oco_wall_time(), waited = fluid->state.waits.seconds;
  const oco_status status =
      fluid->state.ending_is_due ? oco_fluid_end_step(fluid, err) : take_batch(fluid, until, most, request, err);
  if (status != OCO_OK) undo(&fluid->state);
  fluid->computing += oco_wall_time() - start - (fluid->state.waits.seconds - waited);
  return status;
}
