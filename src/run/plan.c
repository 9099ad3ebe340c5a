#include "run/plan.h"
#include "grid/decomposition.h"
#include "io/format.h"
#include "io/parameters.h"
#include "products/history.h"
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static oco_status no_memory(oco_error *err) { return oco_fail(err, OCO_ERR_MEMORY, "no memory for the configuration"); }

static oco_status read_parameters(MPI_Comm comm, const oco_request *request, oco_parameters **out, oco_error *err) {
  oco_status status = request->path
                          ? oco_parameters_read(comm, request->path, request->count, request->overrides, out, err)
                          : oco_parameters_parse(OCO_AMENDMENT_NAME, "", request->count, request->overrides, out, err);
  if (status == OCO_OK && request->keys) status = oco_parameters_amend(*out, request->keys, err);
  return oco_agree(comm, status, err);
}

/// Applies every table, so that all the faults of the keys come out together.
static oco_status apply_keys(oco_plan *plan, const oco_request *request, FILE *warnings, oco_error *err) {
  oco_path path = oco_path_of("%s", request->path ? request->path : "");
  oco_config_read(plan->parameters, request->scheduled, &plan->config);
  const oco_status status = oco_problem_open(plan->comm, plan->parameters, dirname(path.text), &plan->problem, err);
  if (status != OCO_OK) return status;
  if (request->scheduled && !plan->problem->restarts && !plan->config.resume)
    oco_config_check_outputs(plan->parameters, &plan->config, 0);
  if (!plan->problem->restarts && plan->config.nfile)
    fputs("indir and nfile have no effect without init=Read_Grid\n", warnings);
  oco_sort_foreign_keys(plan->parameters, plan->problem->restarts, warnings);
  return oco_agree(plan->comm, oco_parameters_check(plan->parameters, true, err), err);
}

static oco_status prepare_problem(oco_plan *plan, FILE *warnings, oco_error *err) {
  oco_config *config = &plan->config;
  oco_problem_context context = {.gamma = config->fluid.gamma,
                                 .end_time = config->tout,
                                 .mhd = config->mhd,
                                 .scalars = config->scalars,
                                 .uniform_gravity = oco_config_has_uniform_gravity(config)};
  memcpy(context.cells, config->grid.cells, sizeof context.cells);
  memcpy(context.lower, config->grid.lower, sizeof context.lower);
  memcpy(context.length, config->grid.length, sizeof context.length);
  oco_status status = oco_problem_prepare(plan->problem, plan->parameters, &context, err);
  if (status == OCO_OK) status = oco_history_check_names(plan->problem, err);
  if (status != OCO_OK) return status;
  if (plan->problem->warnings) fputs(plan->problem->warnings, warnings);
  oco_config_settle(config, plan->parameters, plan->problem, warnings);
  return oco_agree(plan->comm, oco_parameters_check(plan->parameters, true, err), err);
}

static oco_status split_grid(oco_plan *plan, const oco_request *request, FILE *warnings, oco_error *err) {
  int ranks = request->ranks;
  if (!ranks) MPI_Comm_size(plan->comm, &ranks);
  if (ranks > OCO_MAX_VIRTUAL_PARTS && plan->config.n_hydro)
    fprintf(warnings, "on more than %d ranks N.h5 holds only attributes; `ocotillo concat` joins the parts\n",
            OCO_MAX_VIRTUAL_PARTS);
  return oco_decompose(&plan->config.grid, ranks, &plan->geometry, err);
}

static oco_status resolve(oco_plan *plan, const oco_request *request, FILE *warnings, oco_error *err) {
  oco_status status = apply_keys(plan, request, warnings, err);
  if (status == OCO_OK)
    status = oco_origin_find(plan->comm, &plan->config, plan->problem->restarts, &plan->origin, err);
  if (status == OCO_OK) oco_origin_inherit(&plan->origin, plan->parameters, &plan->config, warnings);
  if (status == OCO_OK && request->scheduled)
    oco_config_check_outputs(plan->parameters, &plan->config, plan->origin.file.clock.t);
  if (status == OCO_OK) status = prepare_problem(plan, warnings, err);
  if (status == OCO_OK)
    status = oco_origin_compare(&plan->origin, plan->parameters, &plan->config, plan->problem, warnings, err);
  if (status == OCO_OK) status = split_grid(plan, request, warnings, err);
  if (status == OCO_OK && !(plan->configuration = oco_parameters_text(plan->parameters))) status = no_memory(err);
  return oco_agree(plan->comm, status, err);
}

oco_status oco_plan_make(MPI_Comm comm, const oco_request *request, oco_plan *plan, oco_error *err) {
  *plan = (oco_plan){.comm = comm};
  size_t length;
  FILE *warnings = open_memstream(&plan->warnings, &length);
  oco_status status = oco_agree(comm, warnings ? OCO_OK : no_memory(err), err);
  if (status == OCO_OK) status = read_parameters(comm, request, &plan->parameters, err);
  if (status == OCO_OK) status = resolve(plan, request, warnings, err);
  if (warnings) fclose(warnings);
  return status;
}

void oco_plan_free(oco_plan *plan) {
  oco_start_close(&plan->origin.file);
  oco_problem_destroy(plan->problem);
  oco_parameters_destroy(plan->parameters);
  free(plan->configuration);
  free(plan->warnings);
}

double oco_plan_cells(const oco_plan *plan) {
  const int64_t *cells = plan->geometry.cells;
  return (double)cells[0] * (double)cells[1] * (double)cells[2];
}

int oco_plan_ranks(const oco_plan *plan) { return oco_format_parts(&plan->geometry); }
