#include "run/outputs.h"
#include "io/format.h"
#include "packages/settings.h"
#include "products/history.h"
#include "products/snapshot.h"
#include "run/budget.h"
#include "run/claim.h"
#include <errno.h>
#include <math.h>
#include <ocotillo/ranks.h>
#include <unistd.h>

bool oco_is_at_end(const oco_config *config, oco_clock clock) {
  return clock.t >= config->tout || (config->n_steps_limit > 0 && clock.step >= config->n_steps_limit);
}

bool oco_has_ended(const oco_simulation *simulation) {
  const oco_state *state = oco_fluid_state(simulation->fluid);
  return !state->ending_is_due && (oco_is_stopped(state) || oco_is_at_end(&simulation->plan.config, state->clock));
}

bool oco_leaves_particles_out(const oco_config *config) {
  const oco_settings *settings = oco_all_settings(&config->fluid);
  return !config->n_particle && (settings->is_on.particles || settings->is_on.tracers);
}

int64_t oco_next_output_step(const oco_config *config, int64_t step) {
  if (config->output_always) return step + 1;
  return config->n_history ? step + config->n_history - step % config->n_history : INT64_MAX;
}

static const oco_config *config_of(const oco_outputs *outputs) { return &outputs->simulation->plan.config; }
static const oco_state *state_of(const oco_outputs *outputs) { return oco_fluid_state(outputs->simulation->fluid); }
static oco_clock clock_of(const oco_outputs *outputs) { return state_of(outputs)->clock; }
static MPI_Comm comm_of(const oco_outputs *outputs) { return outputs->simulation->plan.comm; }
static bool is_multiple(int64_t number, int64_t every) { return every > 0 && number % every == 0; }
static bool keeps_the_folder(const oco_outputs *outputs) { return oco_rank(comm_of(outputs)) == 0; }

static bool is_output_time(const oco_outputs *outputs) {
  return config_of(outputs)->output_always || state_of(outputs)->requests.output ||
         oco_schedule_has(outputs->schedule, clock_of(outputs).t);
}

/// A row that only the end of a run made due is dropped when the run goes on.
static bool is_row_due(const oco_outputs *outputs) {
  const oco_config *config = config_of(outputs);
  const oco_clock clock = clock_of(outputs);
  if (oco_has_ended(outputs->simulation)) return true;
  return config->n_history ? is_multiple(clock.step, config->n_history) : is_output_time(outputs);
}

oco_status oco_outputs_await(oco_outputs *outputs, oco_error *err) {
  oco_status status = oco_writer_finish(outputs->writer, err);
  if (outputs->submitted > 0)
    outputs->longest_write = fmax(outputs->longest_write, oco_wall_time() - outputs->submitted);
  outputs->submitted = 0;
  if (status != OCO_OK) return status;
  status = oco_lock_check(&outputs->lock, err);
  if (status == OCO_OK && outputs->unpruned && keeps_the_folder(outputs))
    status = oco_outdir_prune_checkpoints(config_of(outputs), oco_writer_run_id(outputs->writer), err);
  outputs->unpruned = false;
  return oco_agree(comm_of(outputs), status, err);
}

static bool are_particles_due(const oco_outputs *outputs) {
  const oco_config *config = config_of(outputs);
  return is_multiple(outputs->number, config->n_particle) || (config->n_particle && oco_has_ended(outputs->simulation));
}

static oco_status save(oco_outputs *outputs, oco_saved as, bool only_particles, oco_error *err) {
  const oco_plan *plan = &outputs->simulation->plan;
  oco_attributes more = {0};
  oco_schedule_record(outputs->schedule, &more);
  const oco_snapshot_notes notes = {plan->configuration, plan->problem->text, &more,
                                    as.step < 0 && !are_particles_due(outputs)};
  const oco_path path = oco_saved_path(&plan->config, as);
  oco_fluid *fluid = outputs->simulation->fluid;
  if (!only_particles) outputs->submitted = oco_wall_time();
  const oco_status status = only_particles ? oco_save_particles(outputs->writer, fluid, path.text, &notes, err)
                                           : oco_fluid_save(outputs->writer, fluid, path.text, &notes, err);
  oco_attributes_free(&more);
  return status;
}

static oco_status save_snapshot(oco_outputs *outputs, oco_error *err) {
  outputs->snapshots++;
  return save(outputs, (oco_saved){outputs->number, -1}, false, err);
}

static oco_status save_products(oco_outputs *outputs, oco_error *err) {
  const oco_config *config = config_of(outputs);
  const oco_product_place place = {config->outdir, config->flat_outdir, outputs->number};
  oco_writer *writer = outputs->writer;
  oco_fluid *fluid = outputs->simulation->fluid;
  oco_status status = OCO_OK;
  if (is_multiple(place.number, config->n_slice)) status = oco_save_slices(writer, fluid, place, err);
  if (status == OCO_OK && is_multiple(place.number, config->n_projection))
    status = oco_save_projections(writer, fluid, place, err);
  if (status == OCO_OK && is_multiple(place.number, config->n_rotated_projection))
    status = oco_save_rotated_projection(writer, fluid, place, &config->rotation, err);
  if (status == OCO_OK && is_multiple(place.number, config->n_out_float32))
    status = oco_save_float32(writer, fluid, place, &config->float32, err);
  if (status == OCO_OK && config->spectra) status = oco_save_spectra(writer, fluid, place, err);
  return status;
}

static oco_status add_row(oco_outputs *outputs, oco_error *err) {
  const oco_path path = oco_history_path(config_of(outputs));
  return oco_history_add(comm_of(outputs), path.text, &outputs->lock, outputs->simulation->fluid, err);
}

/// A resumed run writes nothing up to its snapshot again, so the snapshot comes last. Where a run has no snapshots
/// to resume from, the last row of its history tells that it has finished, so that row waits for all else.
static oco_status write_output(oco_outputs *outputs, int64_t number, bool with_row, oco_error *err) {
  const oco_config *config = config_of(outputs);
  const bool last = oco_has_ended(outputs->simulation);
  outputs->number = number;
  oco_status status = oco_outputs_await(outputs, err);
  if (status == OCO_OK) status = save_products(outputs, err);
  const bool has_snapshot =
      oco_is_stopped(state_of(outputs)) || (config->n_hydro && (last || is_multiple(number, config->n_hydro)));
  if (status == OCO_OK && !has_snapshot && are_particles_due(outputs))
    status = save(outputs, (oco_saved){number, -1}, true, err);
  const bool is_restartable = has_snapshot && !oco_leaves_particles_out(config);
  if (status == OCO_OK && has_snapshot && !is_restartable) status = save_snapshot(outputs, err);
  if (status == OCO_OK && last) status = oco_outputs_await(outputs, err);
  if (status == OCO_OK && with_row) status = add_row(outputs, err);
  return status == OCO_OK && is_restartable ? save_snapshot(outputs, err) : status;
}

oco_status oco_outputs_write_due(oco_outputs *outputs, oco_error *err) {
  if (is_output_time(outputs) || oco_has_ended(outputs->simulation))
    return write_output(outputs, outputs->number + 1, is_row_due(outputs), err);
  return is_row_due(outputs) ? add_row(outputs, err) : OCO_OK;
}

oco_status oco_outputs_checkpoint(oco_outputs *outputs, oco_error *err) {
  const oco_saved now = {outputs->number, clock_of(outputs).step};
  const oco_status status = oco_outputs_await(outputs, err);
  if (status != OCO_OK || now.step == outputs->checkpoint.step) return status;
  outputs->checkpoint = now;
  outputs->unpruned = true;
  return save(outputs, now, false, err);
}

/// Another job may have filled the folder since the plan was made, so it is claimed again under the lock.
static oco_status take_outdir(oco_outputs *outputs, oco_claim *claim, oco_error *err) {
  const oco_config *config = config_of(outputs);
  oco_status status = OCO_OK;
  if (keeps_the_folder(outputs)) {
    const oco_path history = oco_history_path(config);
    status = oco_lock_take(&outputs->lock, config->outdir, err);
    if (status == OCO_OK && access(history.text, R_OK | W_OK) != 0 && errno != ENOENT)
      status = oco_path_fail_to_write(history.text, err);
  }
  status = oco_agree(comm_of(outputs), status, err);
  return status == OCO_OK ? oco_claim_outdir(&outputs->simulation->plan, claim, err) : status;
}

static oco_status create_writer(oco_outputs *outputs, const oco_claim *claim, oco_error *err) {
  const oco_simulation *simulation = outputs->simulation;
  const oco_plan *plan = &simulation->plan;
  oco_attributes common = {0};
  oco_attributes_put_text(&common, OCO_INPUT_ID, claim->input_id.text);
  oco_describe_scalars(plan->problem, &common);
  const oco_writer_options options = {.run_id = claim->run_id,
                                      .attributes = &common,
                                      .compression = plan->config.compression,
                                      .max_parts = plan->config.max_parts,
                                      .keep_others = !plan->config.overwrite,
                                      .lock = &outputs->lock};
  const oco_status status = oco_writer_create(simulation->grid, &options, &outputs->writer, err);
  oco_attributes_free(&common);
  if (status != OCO_OK) return status;
  oco_writer_reserve(outputs->writer, (size_t)oco_budget_of(plan, oco_grid_geometry(simulation->grid)->backend).buffer);
  return OCO_OK;
}

static oco_history_past past_of_history(const oco_config *config, const oco_claim *claim) {
  if (*claim->run_id.text) return OCO_HISTORY_OWN;
  if (!config->overwrite) return OCO_HISTORY_UNKNOWN;
  return claim->has_start ? OCO_HISTORY_OWN : OCO_HISTORY_UNWANTED;
}

/// Whatever can be refused is, before a file is lost.
static oco_status prepare_outdir(oco_outputs *outputs, oco_error *err) {
  const oco_plan *plan = &outputs->simulation->plan;
  oco_claim claim = {0};
  oco_status status = take_outdir(outputs, &claim, err);
  if (status == OCO_OK) status = create_writer(outputs, &claim, err);
  if (status == OCO_OK)
    status = oco_agree(plan->comm, keeps_the_folder(outputs) ? oco_clear_outdir(plan, &claim, err) : OCO_OK, err);
  if (status != OCO_OK) return status;
  return oco_history_begin(plan->comm, oco_history_path(&plan->config).text, &outputs->lock, outputs->simulation->fluid,
                           past_of_history(&plan->config, &claim), is_row_due(outputs), err);
}

oco_status oco_outputs_begin(oco_simulation *simulation, oco_outputs *outputs, oco_error *err) {
  const oco_config *config = &simulation->plan.config;
  const oco_origin *origin = &simulation->plan.origin;
  *outputs = (oco_outputs){.simulation = simulation,
                           .schedule = oco_origin_schedule(origin, config),
                           .number = origin->number,
                           .checkpoint = {-1, -1}};
  const oco_status status = prepare_outdir(outputs, err);
  if (status != OCO_OK) return status;
  if (origin->kind == OCO_FROM_SETUP) return write_output(outputs, 0, false, err);
  if (origin->file.ending_is_due && (is_output_time(outputs) || oco_has_ended(simulation)))
    return write_output(outputs, origin->number + 1, false, err);
  return oco_has_ended(simulation) ? write_output(outputs, origin->number, false, err) : OCO_OK;
}

void oco_outputs_free(oco_outputs *outputs) {
  oco_writer_destroy(outputs->writer);
  oco_lock_release(&outputs->lock);
}
