// The public solver: making it, and its state between steps.
#include "grid/particles/storage.h"
#include "io/particles_beside.h"
#include "products/history.h"
#include "products/snapshot.h"
#include "run/primitives.h"
#include "run/solver_parts.h"
#include "utils/ranks.h"
#include <stdlib.h>
#include <sys/stat.h>

static oco_status create(MPI_Comm comm, const oco_request *request, oco_solver **out, oco_error *err) {
  *out = NULL;
  if (oco_comm_check(comm, err) != OCO_OK) return OCO_ERR_INPUT;
  oco_solver *solver = calloc(1, sizeof *solver);
  oco_status status = oco_agree(comm, solver ? OCO_OK : oco_fail(err, OCO_ERR_MEMORY, "no memory for a solver"), err);
  if (status != OCO_OK || !solver) {
    free(solver);
    return status;
  }
  solver->run.launched = oco_wall_time();
  MPI_Comm_dup(comm, &solver->comm);
  status = oco_plan_make(solver->comm, request, &solver->run.simulation.plan, err);
  if (status == OCO_OK) status = oco_simulation_start(&solver->run.simulation, err);
  if (status == OCO_OK) status = oco_fluid_before_output(oco_solver_fluid(solver), err);
  if (status == OCO_OK)
    *out = solver;
  else
    oco_solver_destroy(solver);
  return status;
}

oco_status oco_solver_create(MPI_Comm comm, const char *path, const char *keys, oco_solver **out, oco_error *err) {
  return create(comm, &(oco_request){.path = path, .keys = keys}, out, err);
}

oco_status oco_solver_create_blank(MPI_Comm comm, const char *path, const char *keys, oco_solver **out,
                                   oco_error *err) {
  return create(comm, &(oco_request){.path = path, .keys = keys, .blank = true}, out, err);
}

void oco_solver_destroy(oco_solver *solver) {
  if (!solver) return;
  oco_run_free(&solver->run);
  if (oco_comm_check(solver->comm, NULL) == OCO_OK) MPI_Comm_free(&solver->comm);
  free(solver);
}

const char *oco_solver_warnings(const oco_solver *solver) { return solver->run.simulation.plan.warnings; }

const char *oco_solver_configuration(const oco_solver *solver) { return solver->run.simulation.plan.configuration; }

const char *oco_solver_stop_reason(const oco_solver *solver) {
  const oco_state *state = oco_solver_state(solver);
  return oco_is_stopped(state) ? state->requests.stop : NULL;
}

double oco_solver_time(const oco_solver *solver) { return oco_solver_state(solver)->clock.t; }

double oco_solver_end_time(const oco_solver *solver) { return solver->run.simulation.plan.config.tout; }

int64_t oco_solver_step_count(const oco_solver *solver) { return oco_solver_state(solver)->clock.step; }

oco_fluid *oco_solver_fluid(const oco_solver *solver) { return solver->run.simulation.fluid; }

const oco_grid *oco_solver_grid(const oco_solver *solver) { return solver->run.simulation.grid; }

const char *oco_solver_field_name(const oco_solver *solver, int n) {
  const oco_registry *registry = &oco_solver_state(solver)->options.registry;
  for (int v = 0; v < registry->variable_count; v++)
    if (registry->variables[v].saved && n-- == 0) return registry->variables[v].name;
  return NULL;
}

bool oco_solver_is_derived(const oco_solver *solver, const char *name) {
  const oco_fluid_options *options = &oco_solver_state(solver)->options;
  const int variable = oco_find_variable(&options->registry, name);
  return variable >= 0 && (options->no_gas || options->registry.variables[variable].derived);
}

/// The particles of the kind that `name` starts with, and what follows the slash.
static const oco_particles *particles_named(const oco_state *state, const char *name, const char **column) {
  for (int kind = 0; kind < OCO_PARTICLE_KINDS; kind++) {
    const size_t length = strlen(oco_particle_file_kinds[kind]);
    *column = name + length + 1;
    if (strncmp(name, oco_particle_file_kinds[kind], length) == 0 && name[length] == '/') return state->particles[kind];
  }
  return NULL;
}

const char *oco_solver_column_name(const oco_solver *solver, const char *kind, int n) {
  const char *rest;
  const oco_particles *particles = particles_named(oco_solver_state(solver), oco_path_of("%s/", kind).text, &rest);
  return particles && n >= 0 && n < particles->columns ? particles->names[n] : NULL;
}

static oco_status read_particles(const oco_state *state, const char *name, oco_view *out, oco_error *err) {
  const char *wanted;
  const oco_particles *particles = particles_named(state, name, &wanted);
  for (int column = 0; particles && column < particles->columns; column++)
    if (strcmp(particles->names[column], wanted) == 0) {
      *out = oco_particles_column(particles, column);
      return oco_synchronize(err);
    }
  return oco_fail(err, OCO_ERR_INPUT, "this run has no field '%s'", name);
}

oco_status oco_solver_read(const oco_solver *solver, const char *name, oco_view *out, oco_error *err) {
  const oco_state *state = oco_solver_state(solver);
  const int variable = oco_find_variable(&state->options.registry, name);
  if (variable < 0) return read_particles(state, name, out, err);
  const oco_location at = oco_locate(state, variable);
  *out = oco_field_view(at.field, at.index);
  out->box = oco_field_real(at.field, at.index);
  out->rank = 3;
  return oco_synchronize(err);
}

oco_status oco_solver_view(oco_solver *solver, const char *name, oco_view *out, oco_error *err) {
  const oco_status status = oco_solver_read(solver, name, out, err);
  if (status == OCO_OK) solver->run.simulation.exposed = true;
  return status;
}

oco_status oco_solver_set(oco_solver *solver, const oco_primitive *arrays, int count, oco_error *err) {
  oco_simulation *simulation = &solver->run.simulation;
  oco_state *state = oco_solver_state(solver);
  const oco_extremes extremes = state->extremes;
  const bool has_tracers = state->particles[OCO_TRACERS] && oco_particles_total(state->particles[OCO_TRACERS]) > 0;
  if (state->options.no_gas) return oco_fail(err, OCO_ERR_INPUT, "with gas=0 there is no gas to set");
  oco_status status = oco_agree(solver->comm, oco_copy_field(state->next, state->now, err), err);
  if (status != OCO_OK) return status;
  simulation->exposed = true;
  status = oco_set_primitives(simulation->fluid, arrays, count, err);
  if (status == OCO_OK) status = oco_simulation_prepare(simulation, err);
  if (status == OCO_OK && !has_tracers && state->clock.step == 0) // a blank start had no mass to seed them in
    status = oco_fluid_complete_start(simulation->fluid, ~(1U << OCO_TRACERS), err);
  if (status == OCO_OK) return oco_fluid_before_output(simulation->fluid, err);
  oco_copy_field(state->now, state->next, NULL);
  oco_solver_derive(solver, NULL);
  state->extremes = extremes;
  return status;
}

oco_status oco_solver_derive(oco_solver *solver, oco_error *err) {
  bool exposed = solver->run.simulation.exposed;
  MPI_Allreduce(MPI_IN_PLACE, &exposed, 1, MPI_C_BOOL, MPI_LOR, solver->comm);
  const oco_status status = exposed ? oco_fluid_derive(oco_solver_fluid(solver), err) : OCO_OK;
  return exposed && status == OCO_OK ? oco_fluid_before_output(oco_solver_fluid(solver), err) : status;
}

oco_status oco_solver_measure(oco_solver *solver, const char *name, double *out, oco_error *err) {
  const oco_status status = oco_solver_derive(solver, err);
  return status == OCO_OK ? oco_history_value(oco_solver_fluid(solver), name, out, err) : status;
}

static oco_status check_target(const char *path, bool overwrite, oco_error *err) {
  struct stat about;
  const bool exists = stat(path, &about) == 0;
  if (!*oco_path_base(path) || (exists && S_ISDIR(about.st_mode)))
    return oco_fail(err, OCO_ERR_INPUT, "cannot save as '%s': it must be the name of a file, not of a folder", path);
  return exists && !overwrite ? oco_fail(err, OCO_ERR_INPUT, "'%s' exists, and overwrite is not set", path) : OCO_OK;
}

oco_status oco_solver_save(oco_solver *solver, const char *path, bool overwrite, oco_error *err) {
  oco_simulation *simulation = &solver->run.simulation;
  const oco_plan *plan = &simulation->plan;
  oco_attributes more = {0};
  oco_describe_scalars(plan->problem, &more);
  oco_schedule_record(oco_origin_schedule(&plan->origin, &plan->config), &more);
  const oco_snapshot_notes notes = {plan->configuration, plan->problem->text, &more, false};
  const oco_writer_options options = {
      .compression = plan->config.compression, .max_parts = plan->config.max_parts, .keep_others = !overwrite};
  oco_writer *writer = NULL;
  oco_status status = oco_rank(solver->comm) == 0 ? check_target(path, overwrite, err) : OCO_OK;
  status = oco_agree(solver->comm, status, err);
  if (status == OCO_OK) status = oco_simulation_prepare(simulation, err);
  if (status == OCO_OK) status = oco_writer_create(simulation->grid, &options, &writer, err);
  if (status == OCO_OK) status = oco_fluid_save(writer, simulation->fluid, path, &notes, err);
  if (status == OCO_OK) status = oco_writer_finish(writer, err);
  oco_writer_destroy(writer);
  oco_attributes_free(&more);
  return status;
}
