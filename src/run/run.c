#include "run/run.h"
#include "products/history.h"
#include "run/budget.h"
#include "run/claim.h"
#include "run/signals.h"
#include <math.h>

/// What a rank asks of all, in rising order of urgency. These follow the writer's states, up to OCO_WRITER_BUSY.
enum { ASK_FOR_LIMIT = OCO_WRITER_BUSY + 1, ASK_CHECKPOINT, ASK_STOP_IN_TIME, ASK_STOP_ON_SIGNAL, ASK_TO_FAIL };

/// In bytes a second, for a rank that has not yet timed a write.
#define SLOW_DISK 1e8

/// Seconds between looks at the lock while nothing is written. Each may cost a trip to a file server.
#define LOCK_CHECK_INTERVAL 1

static bool has_finished_before(const oco_plan *plan, const oco_claim *claim, oco_clock *end) {
  const oco_config *config = &plan->config;
  *end = plan->origin.file.clock;
  if (plan->origin.file.ending_is_due) return false;
  if (plan->origin.kind == OCO_FROM_OUTDIR && plan->origin.file.stop_reason) return true;
  if (claim->has_start && oco_is_at_end(config, *end)) return true;
  const bool has_restart_points = config->n_hydro && !oco_leaves_particles_out(config);
  if (!config->resume || has_restart_points || claim->obstructed) return false;
  *end = oco_history_end(plan->comm, oco_history_path(config).text);
  return oco_is_at_end(config, *end);
}

oco_status oco_run_plan(MPI_Comm comm, const oco_request *request, double launched, oco_run *run, oco_error *err) {
  *run = (oco_run){.launched = launched};
  const oco_status status = oco_plan_make(comm, request, &run->simulation.plan, err);
  return status == OCO_OK ? oco_run_claim(run, err) : status;
}

oco_status oco_run_claim(oco_run *run, oco_error *err) {
  const oco_plan *plan = &run->simulation.plan;
  oco_claim claim = {0};
  const oco_status status = oco_claim_outdir(plan, &claim, err);
  if (status == OCO_OK && has_finished_before(plan, &claim, &run->earlier_end)) run->state = OCO_RUN_ALREADY_FINISHED;
  return status;
}

oco_status oco_run_set_up(oco_run *run, oco_error *err) {
  const oco_status status = oco_simulation_start(&run->simulation, err);
  if (status != OCO_OK || oco_fluid_state(run->simulation.fluid)->clock.t >= run->simulation.plan.config.tout)
    return status;
  const oco_status verdict = oco_simulation_prepare(&run->simulation, err);
  run->simulation.exposed = false; // nothing else writes to it
  return oco_plan_blame_start(&run->simulation.plan, verdict, err);
}

static oco_status end_as(oco_run *run, oco_run_state state, oco_error *err) {
  run->state = state;
  return oco_outputs_await(&run->outputs, err);
}

oco_status oco_run_begin(oco_run *run, oco_error *err) {
  const double begun = oco_wall_time();
  oco_status status = oco_outputs_begin(&run->simulation, &run->outputs, err);
  if (status == OCO_OK && oco_has_ended(&run->simulation)) status = end_as(run, OCO_RUN_FINISHED, err);
  run->last_checkpoint = oco_wall_time();
  run->setting_up = begun - run->launched;
  run->writing = run->last_checkpoint - begun;
  return status;
}

/// Before the run can exit, it may take two more calls of the fluid, and write a snapshot and a checkpoint.
static double time_to_stop(const oco_run *run) {
  const oco_plan *plan = &run->simulation.plan;
  const double limit = plan->config.wall_limit;
  double write = run->outputs.longest_write;
  if (write == 0) {
    const oco_budget budget = oco_budget_of(plan, OCO_BACKEND_CPU);
    write = fmin(budget.snapshot / budget.parts / SLOW_DISK, limit / 8);
  }
  return 2 * run->last_advance + 2 * write + fmin(limit / 20, 10);
}

static bool has_lost_outdir(oco_run *run, double now) {
  if (now - run->last_lock_check < LOCK_CHECK_INTERVAL) return false;
  run->last_lock_check = now;
  return oco_lock_check(&run->outputs.lock, NULL) != OCO_OK;
}

static int request_of_rank(oco_run *run, double now) {
  const oco_config *config = &run->simulation.plan.config;
  const oco_writer_state writer = oco_writer_poll(run->outputs.writer);
  if (writer == OCO_WRITER_FAILED || has_lost_outdir(run, now)) return ASK_TO_FAIL;
  if (oco_signal_caught()) return ASK_STOP_ON_SIGNAL;
  if (config->wall_limit > 0 && now - run->launched + time_to_stop(run) >= config->wall_limit) return ASK_STOP_IN_TIME;
  if (config->checkpoint_interval > 0 && now - run->last_checkpoint >= config->checkpoint_interval)
    return ASK_CHECKPOINT;
  return run->found.is_asked_for ? ASK_FOR_LIMIT : (int)writer;
}

static oco_status act_after_steps(oco_run *run, int request, oco_error *err) {
  oco_outputs *outputs = &run->outputs;
  oco_status status =
      request == OCO_WRITER_WRITTEN || request == ASK_TO_FAIL ? oco_outputs_await(outputs, err) : OCO_OK;
  if (status == OCO_OK) status = oco_outputs_write_due(outputs, err);
  if (status != OCO_OK) return status;
  if (oco_has_ended(&run->simulation)) return end_as(run, OCO_RUN_FINISHED, err);
  if (request < ASK_CHECKPOINT) return OCO_OK;
  status = oco_outputs_checkpoint(outputs, err);
  run->last_checkpoint = oco_wall_time();
  if (status != OCO_OK || request == ASK_CHECKPOINT) return status;
  return end_as(run, request == ASK_STOP_IN_TIME ? OCO_RUN_OUT_OF_TIME : OCO_RUN_SIGNALLED, err);
}

/// Keeps the files that were under way, and the last good state if the fluid, a device or a transport is what failed.
static oco_status salvage(oco_run *run, const oco_error *failure, oco_error *err) {
  oco_outputs *outputs = &run->outputs;
  oco_error trouble;
  const bool in_steps = failure->code == OCO_ERR_STATE || failure->code == OCO_ERR_DEVICE;
  oco_status saving = in_steps ? oco_outputs_checkpoint(outputs, &trouble) : OCO_OK;
  if (saving == OCO_OK) saving = oco_outputs_await(outputs, &trouble);
  if (!in_steps) return oco_fail(err, failure->code, "%s", failure->message);
  if (saving != OCO_OK)
    return oco_fail(err, failure->code, "%s\nThe last good state is not saved: %s", failure->message, trouble.message);
  return oco_fail(err, failure->code, "%s\nThe last good state is in '%s'", failure->message,
                  oco_saved_path(&run->simulation.plan.config, outputs->checkpoint).text);
}

/// The run as the time loop's observer.
typedef struct {
  oco_run *run;
  oco_show *show;
  void *context;
  double begun; ///< the wall time at which the batch in hand did
} watch;

static oco_goal before_steps(void *context, int *request) {
  watch *w = context;
  const oco_clock clock = oco_fluid_state(w->run->simulation.fluid)->clock;
  w->begun = oco_wall_time();
  *request = request_of_rank(w->run, w->begun);
  const oco_observer *guest = w->run->guest;
  const int64_t for_guest = guest ? guest->before(guest->context, &(int){0}).step : INT64_MAX;
  const int64_t for_output = oco_next_output_step(&w->run->simulation.plan.config, clock.step);
  return (oco_goal){oco_schedule_next(w->run->outputs.schedule, clock.t),
                    for_guest < for_output ? for_guest : for_output};
}

static oco_status find_limit(oco_run *run, bool is_asked_for, oco_error *err) {
  oco_fluid *fluid = run->simulation.fluid;
  const bool slows_down = !run->slowdown.step && oco_has_slowed_down(fluid);
  if (!is_asked_for && !slows_down) return OCO_OK;
  run->found.step = oco_fluid_state(fluid)->clock.step;
  const oco_status status = oco_find_limit(fluid, &run->found.limit, err);
  if (status != OCO_OK || !slows_down) return status;
  run->slowdown.step = run->found.step;
  return oco_describe_limit(fluid, run->found.limit, &run->slowdown.cause, err);
}

static oco_status after_steps(void *context, int request, bool *stop, oco_error *err) {
  const watch *w = context;
  oco_run *run = w->run;
  const double stepped = oco_wall_time();
  run->last_advance = stepped - w->begun;
  run->stepping += run->last_advance;

  oco_status status = run->guest ? run->guest->after(run->guest->context, 0, stop, err) : OCO_OK;
  if (*stop && request < ASK_STOP_ON_SIGNAL) request = ASK_STOP_ON_SIGNAL;
  if (status == OCO_OK) status = act_after_steps(run, request, err);
  if (status == OCO_OK && w->show && run->state == OCO_RUN_GOING)
    status = find_limit(run, request >= ASK_FOR_LIMIT, err);
  const double pause = oco_wall_time() - stepped;
  run->writing += pause;
  *stop = run->state != OCO_RUN_GOING;
  if (!*stop) run->longest_pause = fmax(run->longest_pause, pause);
  if (status == OCO_OK && w->show) run->found.is_asked_for = w->show(w->context, run);
  return status;
}

oco_status oco_run_to_end(oco_run *run, oco_show *show, void *context, oco_error *err) {
  if (run->state != OCO_RUN_GOING) return OCO_OK;
  const oco_config *config = &run->simulation.plan.config;
  const oco_goal goal = {config->tout, config->n_steps_limit > 0 ? config->n_steps_limit : INT64_MAX};
  const oco_observer observer = {&(watch){run, show, context, 0}, before_steps, after_steps};
  oco_error failure;
  const oco_status status = oco_simulation_advance(&run->simulation, goal, &observer, &failure);
  return status == OCO_OK ? OCO_OK : salvage(run, &failure, err);
}

void oco_run_free(oco_run *run) {
  oco_outputs_free(&run->outputs);
  oco_simulation_free(&run->simulation);
}
