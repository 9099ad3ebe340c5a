// The public solver's steps, and what its caller does between them.
#include "io/parameters.h"
#include "packages/cosmology/background.h"
#include "run/solver_parts.h"
#include <math.h>

void oco_solver_set_callbacks(oco_solver *solver, const oco_solver_callbacks *callbacks) {
  solver->callbacks = callbacks ? *callbacks : (oco_solver_callbacks){0};
  if (solver->callbacks.every < 1) solver->callbacks.every = 1;
}

void oco_solver_hold(oco_solver *solver, oco_hold hold) {
  solver->hold = hold;
  if (hold == OCO_HOLD_TO_WRITE) solver->run.simulation.exposed = true;
}

static bool on_any_rank(const oco_solver *solver, bool here) {
  MPI_Allreduce(MPI_IN_PLACE, &here, 1, MPI_C_BOOL, MPI_LOR, solver->comm);
  return here;
}

/// The state alternates between two copies. If views are held, this brings it back to theirs: on all ranks, since a
/// copy exchanges its ghosts with the same copy. Derived fields are renewed too. Collective.
static oco_status renew_views(oco_solver *solver, oco_error *err) {
  oco_state *state = oco_solver_state(solver);
  if (solver->hold == OCO_HOLD_TO_WRITE) solver->run.simulation.exposed = true;
  if (state->now != solver->viewed && on_any_rank(solver, solver->hold != OCO_HOLD_NONE)) {
    const oco_status status = oco_agree(solver->comm, oco_copy_field(solver->viewed, state->now, err), err);
    if (status != OCO_OK) return status;
    state->next = state->now;
    state->start = state->now = solver->viewed;
  }
  solver->viewed = state->now;
  return oco_fluid_before_output(solver->run.simulation.fluid, err);
}

// The callbacks, as the time loop's observer

static oco_goal before_steps(void *context, int *request) { // NOLINT(readability-non-const-parameter)
  (void)request;
  const oco_solver *solver = context;
  const int64_t step = oco_solver_step_count(solver), every = solver->callbacks.every;
  return (oco_goal){INFINITY, solver->callbacks.steer ? step - step % every + every : INT64_MAX};
}

/// A state that the callback has spoilt is no OCO_ERR_STATE, which a run would save as the last good one.
static oco_status steer(oco_solver *solver, bool *stop, oco_error *err) {
  oco_status status = renew_views(solver, err);
  if (status != OCO_OK) return status;
  *stop = solver->callbacks.steer(solver->callbacks.context);
  oco_error flaw;
  status = oco_simulation_prepare(&solver->run.simulation, &flaw);
  solver->run.simulation.exposed = status != OCO_OK;
  if (status == OCO_OK) return OCO_OK;
  return oco_fail(err, status == OCO_ERR_STATE ? OCO_ERR_INPUT : status, "after the callback, %s", flaw.message);
}

static oco_status after_steps(void *context, int request, bool *stop, oco_error *err) {
  (void)request;
  oco_solver *solver = context;
  const oco_solver_callbacks callbacks = solver->callbacks;
  if (!callbacks.steer && !callbacks.watch) return OCO_OK;
  const bool due = callbacks.steer && oco_solver_step_count(solver) % callbacks.every == 0;
  const oco_status status = due ? steer(solver, stop, err) : OCO_OK;
  if (status != OCO_OK) return status;
  if (callbacks.watch) *stop |= callbacks.watch(callbacks.context);
  *stop = on_any_rank(solver, *stop);
  return OCO_OK;
}

// Steps

static oco_status enter(oco_solver *solver, oco_error *err) {
  if (solver->viewed) return oco_fail(err, OCO_ERR_INPUT, "a callback cannot take steps");
  solver->viewed = oco_solver_state(solver)->now;
  return OCO_OK;
}

/// Passes on the `status` of the steps. Views are renewed after a failure too, to show the last good state.
static oco_status leave(oco_solver *solver, oco_status status, oco_error *err) {
  const oco_status renewal = renew_views(solver, status == OCO_OK ? err : NULL);
  solver->viewed = NULL;
  return status == OCO_OK ? renewal : status;
}

static oco_status reach(oco_solver *solver, oco_goal goal, oco_error *err) {
  if (oco_solver_stop_reason(solver))
    return oco_fail(err, OCO_ERR_INPUT, "the problem has stopped the run: %s", oco_solver_stop_reason(solver));
  if (enter(solver, err) != OCO_OK) return OCO_ERR_INPUT;
  const oco_observer observer = {solver, before_steps, after_steps};
  return leave(solver, oco_simulation_advance(&solver->run.simulation, goal, &observer, err), err);
}

oco_status oco_solver_step(oco_solver *solver, int64_t steps, oco_error *err) {
  if (steps < 0) return oco_fail(err, OCO_ERR_INPUT, "cannot take a negative number of steps");
  const int64_t taken = oco_solver_step_count(solver), last = steps < INT64_MAX - taken ? taken + steps : INT64_MAX;
  return reach(solver, (oco_goal){INFINITY, last}, err);
}

oco_status oco_solver_advance(oco_solver *solver, double time, oco_error *err) {
  if (!isfinite(time) || time < oco_solver_time(solver))
    return oco_fail(err, OCO_ERR_INPUT, "cannot advance from t = %.17g to %.17g", oco_solver_time(solver), time);
  if (!oco_is_ever_reached(&oco_solver_state(solver)->options, time))
    return oco_fail(err, OCO_ERR_INPUT, "this universe does not expand until a conformal time of %g", time);
  return reach(solver, (oco_goal){time, INT64_MAX}, err);
}

// Steps with outputs

static void close_outputs(oco_run *run) {
  oco_outputs_free(&run->outputs);
  run->outputs = (oco_outputs){0};
}

/// What the program checks when it makes its plan.
static oco_status check_schedule(const oco_plan *plan, oco_error *err) {
  if (plan->config.tout >= 1e300) return oco_fail(err, OCO_ERR_INPUT, "a run needs the key tout, its end time");
  oco_config_check_outputs(plan->parameters, &plan->config, plan->origin.file.clock.t);
  return oco_parameters_check(plan->parameters, false, err);
}

static oco_status begin_outputs(oco_run *run, oco_error *err) {
  oco_status status = check_schedule(&run->simulation.plan, err);
  if (status == OCO_OK) status = oco_run_claim(run, err);
  if (status == OCO_OK && run->state == OCO_RUN_GOING) status = oco_run_begin(run, err);
  if (status != OCO_OK) close_outputs(run);
  return status;
}

/// `wall_limit` counts afresh. Other steps may have reached the end in the meantime, which then lacks only its output.
static oco_status continue_outputs(oco_run *run, oco_error *err) {
  run->launched = oco_wall_time();
  run->state = OCO_RUN_GOING;
  if (!oco_has_ended(&run->simulation)) return OCO_OK;
  oco_status status = oco_outputs_write_due(&run->outputs, err);
  if (status == OCO_OK) status = oco_outputs_await(&run->outputs, err);
  run->state = OCO_RUN_FINISHED;
  return status;
}

static bool has_finished(const oco_run *run) {
  return run->state == OCO_RUN_FINISHED || run->state == OCO_RUN_ALREADY_FINISHED;
}

oco_status oco_solver_run(oco_solver *solver, bool *finished, oco_error *err) {
  oco_run *run = &solver->run;
  *finished = has_finished(run);
  if (*finished) return OCO_OK;
  if (enter(solver, err) != OCO_OK) return OCO_ERR_INPUT;

  // As in the program, tout=0 writes any start. Else the check comes first, so that no file holds a bad state.
  oco_status status = run->simulation.plan.config.tout > 0 ? oco_simulation_prepare(&run->simulation, err) : OCO_OK;
  if (status == OCO_OK) status = run->outputs.writer ? continue_outputs(run, err) : begin_outputs(run, err);
  run->guest = &(oco_observer){solver, before_steps, after_steps};
  if (status == OCO_OK) status = oco_run_to_end(run, NULL, NULL, err);
  run->guest = NULL;
  if (status != OCO_OK) run->state = OCO_RUN_GOING;
  *finished = has_finished(run);
  if (*finished) close_outputs(run);
  return leave(solver, status, err);
}
