#include "run/plan.h"
#include "core/particle_sets.h"
#include "driver/packages.h"
#include "grid/decomposition.h"
#include "io/format.h"
#include "io/parameters.h"
#include "packages/chemistry/start.h"
#include "packages/cosmology/background.h"
#include "packages/settings.h"
#include "problems/builtins.h"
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

static bool expands(const oco_plan *plan) { return oco_all_settings(&plan->config.fluid)->cosmology.H0 > 0; }

/// Whether the run may start at another time than 0, which is not known until it is set up.
static bool starts_late(const oco_plan *plan) {
  return plan->problem->restarts || plan->config.resume || expands(plan);
}

/// Applies every table, and leaves the faults in the parameters. Fails only if the problem's keys cannot be had.
static oco_status apply_keys(oco_plan *plan, const oco_request *request, FILE *warnings, oco_error *err) {
  oco_path path = oco_path_of("%s", request->path ? request->path : "");
  oco_status status = oco_problem_open(plan->comm, plan->parameters, dirname(path.text), &plan->problem, err);
  oco_config_read(plan->parameters, request->scheduled, &plan->config, warnings);
  if (status == OCO_OK) plan->problem->may_start_blank = request->blank || plan->config.fluid.no_gas;
  if (status == OCO_OK)
    status = oco_problem_read_keys(plan->problem, plan->parameters, err);
  else
    oco_choose_problem(plan->parameters); // for the faults of these keys, which need no file
  if (status != OCO_OK) return status;
  if (request->scheduled && !starts_late(plan)) oco_config_check_outputs(plan->parameters, &plan->config, 0);
  if (!plan->problem->restarts && plan->config.nfile)
    fputs("indir and nfile have no effect without init=Read_Grid\n", warnings);
  if (!plan->problem->restarts && oco_parameters_given(plan->parameters, "tile_length"))
    fputs("tile_length has no effect without init=Read_Grid\n", warnings);
  oco_sort_foreign_keys(plan->parameters, plan->problem->restarts, warnings);
  return OCO_OK;
}

/// Whether all ranks have good values for what `set_up` reads. A problem's code never sees any other.
static bool can_set_up(const oco_plan *plan) {
  static const char keys[] = "nx ny nz xmin ymin zmin xlen ylen zlen eos gamma sound_speed mu length_unit mass_unit "
                             "gas H0 Omega_M Omega_L Omega_b Init_redshift End_redshift tile_length time_unit "
                             "gravitational_constant tout mhd n_scalars init problem "
                             "custom_bcnd custom_grav resume outdir legacy_flat_outdir indir nfile drop_fields";
  const bool valid = !plan->problem->lacks_keys && oco_keys_are_valid(plan->parameters, keys);
  return oco_agree(plan->comm, valid ? OCO_OK : OCO_ERR_INPUT, NULL) == OCO_OK;
}

/// An expanding box starts at the time of its scale factor, and ends at that of its last.
static oco_status time_the_expansion(oco_plan *plan, oco_error *err) {
  oco_fluid_options *fluid = &plan->config.fluid;
  oco_start *file = &plan->origin.file;
  oco_landmark start = {file->clock.t, .scale_factor = file->scale_factor};
  if (start.scale_factor == 0) start.scale_factor = oco_cosmology_of(fluid).first_scale_factor;
  const oco_status status = oco_set_landmarks(fluid, plan->problem, plan->parameters, start, err);
  if (status != OCO_OK && oco_parameters_given(plan->parameters, "scale_outputs_file"))
    return oco_fail(err, status,
                    "%s\nTo list the outputs instead, give output_redshifts, and `scale_outputs_file=` with no value",
                    err->message);
  if (status != OCO_OK) return status;
  int count;
  const oco_landmark *marks = oco_landmarks(fluid, plan->problem, &count);
  if (plan->origin.kind != OCO_FROM_OUTDIR && plan->config.tout > 0 && plan->config.tout < marks[0].t)
    oco_parameters_reject(plan->parameters, "tout",
                          "is before the start, whose conformal time is %.6g; End_redshift can end the run",
                          marks[0].t);
  if (file->clock.t != marks[0].t) file->clock.dt = 0; // it was by another clock
  file->clock.t = marks[0].t;
  plan->config.tout = fmax(fmin(plan->config.tout, marks[count - 1].t), marks[0].t);
  plan->config.landmarks = marks;
  plan->config.landmark_count = count;
  return OCO_OK;
}

/// Chemistry gives each cell its own, and a set-up's temperatures are then meant for the species that it starts with.
static double mu_of_set_ups(const oco_plan *plan) {
  const oco_chemistry_settings chemistry = oco_all_settings(&plan->config.fluid)->chemistry;
  const bool follows = chemistry.chemistry != OCO_NO_CHEMISTRY && !oco_parameters_given(plan->parameters, "mu");
  return follows ? oco_start_mu(chemistry) : plan->config.fluid.mu;
}

static oco_status prepare_problem(oco_plan *plan, FILE *warnings, oco_error *err) {
  oco_config *config = &plan->config;
  const oco_units units = config->fluid.units;
  const double mu = mu_of_set_ups(plan);
  oco_problem_context context = {.gamma = config->fluid.gamma,
                                 .sound_speed = config->fluid.sound_speed,
                                 .mu = mu,
                                 .units = oco_units_of(units.length, units.mass, units.time, mu),
                                 .cosmology = oco_cosmology_of(&config->fluid),
                                 .prng_seed = config->prng_seed,
                                 .gravitational_constant = oco_all_settings(&config->fluid)->self_gravity.constant,
                                 .end_time = config->tout,
                                 .mhd = config->mhd,
                                 .scalars = config->scalars,
                                 .more_scalars = oco_package_scalars(&config->fluid)};
  memcpy(context.cells, config->grid.cells, sizeof context.cells);
  memcpy(context.lower, config->grid.lower, sizeof context.lower);
  memcpy(context.length, config->grid.length, sizeof context.length);
  oco_status status = oco_problem_prepare(plan->problem, plan->parameters, &context, err);
  if (status == OCO_OK) status = oco_prepare_packages(&config->fluid, plan->problem, plan->parameters, err);
  if (status == OCO_OK && context.cosmology.hubble > 0) status = time_the_expansion(plan, err);
  if (status != OCO_OK) return status;
  if (plan->problem->warnings) fputs(plan->problem->warnings, warnings);
  oco_config_finish(config, plan->parameters, plan->problem, warnings);
  oco_origin_keep_faces(&plan->origin, &config->fluid);
  return OCO_OK;
}

/// Finds the start and prepares the problem, and then checks the keys that depend on them.
static oco_status set_up(oco_plan *plan, const oco_request *request, FILE *warnings, oco_error *err) {
  oco_status status = oco_origin_find(plan->comm, &plan->config, plan->problem->restarts, &plan->origin, err);
  if (status != OCO_OK) return status;
  if (plan->origin.file.lacks_gas && !plan->config.fluid.no_gas)
    return oco_fail(err, OCO_ERR_INPUT,
                    "'%s' has only particles, and no snapshot of the gas: to run without, give gas=0",
                    plan->origin.file.path);
  oco_origin_inherit(&plan->origin, plan->parameters, &plan->config, plan->problem, warnings);
  if (expands(plan) && plan->origin.file.scale_factor == 0 && !oco_parameters_given(plan->parameters, "Init_redshift"))
    return oco_fail(err, OCO_ERR_INPUT,
                    "Init_redshift is required with H0, unless a start file has the attribute 'Current_a', or its "
                    "particles 'current_a'");
  if (!expands(plan) && plan->origin.file.scale_factor > 0)
    return oco_fail(err, OCO_ERR_INPUT, "'%s' is of an expanding box: give H0, Omega_M and Omega_L",
                    plan->origin.file.path);
  if (expands(plan) && plan->config.fluid.no_gas && plan->origin.file.file &&
      (!plan->origin.file.lacks_gas || plan->origin.file.had_gas))
    return oco_fail(err, OCO_ERR_INPUT,
                    "'%s' is of an expanding box with gas, so its particles lack the gas's share of Omega_M: gas=0 "
                    "needs a start made without gas",
                    plan->origin.file.path);
  status = oco_agree(plan->comm, prepare_problem(plan, warnings, err), err);
  if (request->scheduled && starts_late(plan) && (status == OCO_OK || !expands(plan)))
    oco_config_check_outputs(plan->parameters, &plan->config, plan->origin.file.clock.t);
  return status;
}

static oco_status split_grid(oco_plan *plan, const oco_request *request, oco_error *err) {
  int ranks = request->ranks;
  if (!ranks) MPI_Comm_size(plan->comm, &ranks);
  const oco_status status = oco_decompose(&plan->config.grid, ranks, &plan->geometry, err);
  return status == OCO_OK ? oco_check_particle_counts(&plan->geometry, &plan->config.fluid, err) : status;
}

/// Adds the `failure` of a stage, if it failed, to those in `all`. Returns whether it passed.
static bool gather(oco_status status, const oco_error *failure, oco_error *all) {
  if (status != OCO_OK) oco_fail(all, status, "%s%s%s", all->message, all->code ? "\n" : "", failure->message);
  return status == OCO_OK;
}

/// Runs each stage whose own input is valid, so that all the faults come out together, those of the keys first.
static oco_status resolve(oco_plan *plan, const oco_request *request, FILE *warnings, oco_error *err) {
  oco_error failure, of_stages = {0}, all = {0};
  const bool applied = gather(apply_keys(plan, request, warnings, &failure), &failure, &of_stages);
  if (applied && can_set_up(plan) && gather(set_up(plan, request, warnings, &failure), &failure, &of_stages)) {
    if (oco_keys_are_valid(plan->parameters, "dual_energy"))
      gather(oco_origin_compare(&plan->origin, plan->parameters, &plan->config, plan->problem, warnings, &failure),
             &failure, &of_stages);
    if (oco_keys_are_valid(plan->parameters, "reconstruction"))
      gather(split_grid(plan, request, &failure), &failure, &of_stages);
  }
  gather(oco_parameters_check(plan->parameters, applied, &failure), &failure, &all);
  gather(of_stages.code, &of_stages, &all);
  if (!all.code && !(plan->configuration = oco_parameters_text(plan->parameters))) no_memory(&all);
  return oco_agree(plan->comm, all.code ? oco_fail(err, all.code, "%s", all.message) : OCO_OK, err);
}

static oco_status make(MPI_Comm comm, const oco_request *request, bool implies_no_gas, oco_plan *plan, oco_error *err) {
  *plan = (oco_plan){.comm = comm};
  size_t length;
  FILE *warnings = open_memstream(&plan->warnings, &length);
  oco_status status = oco_agree(comm, warnings ? OCO_OK : no_memory(err), err);
  if (status == OCO_OK) status = read_parameters(comm, request, &plan->parameters, err);
  if (status == OCO_OK && implies_no_gas) oco_parameters_record(plan->parameters, "gas", "0");
  if (status == OCO_OK) status = resolve(plan, request, warnings, err);
  if (status == OCO_OK && implies_no_gas && !plan->origin.file.configuration)
    fprintf(warnings, "'%s' has no snapshot of gas beside it, so the run takes gas=0\n", plan->origin.file.path);
  if (warnings) fclose(warnings);
  return status;
}

/// The keys lead to the start, and many depend on whether there is gas. So if the start has none, they are read again.
oco_status oco_plan_make(MPI_Comm comm, const oco_request *request, oco_plan *plan, oco_error *err) {
  const oco_status status = make(comm, request, false, plan, err);
  const oco_start *start = &plan->origin.file;
  if (!start->lacks_gas || start->had_gas || oco_parameters_given(plan->parameters, "gas")) return status;
  oco_plan_free(plan);
  return make(comm, request, true, plan, err);
}

void oco_plan_free(oco_plan *plan) {
  oco_start_close(&plan->origin.file);
  oco_problem_destroy(plan->problem);
  oco_parameters_destroy(plan->parameters);
  free(plan->configuration);
  free(plan->warnings);
}

oco_status oco_plan_blame_start(const oco_plan *plan, oco_status verdict, oco_error *err) {
  const bool own_start = plan->origin.kind == OCO_FROM_SETUP && plan->problem->initial_setup == plan->problem->setup;
  if (verdict != OCO_ERR_STATE || !own_start || !err) return verdict;
  return oco_fail(err, verdict, "after the hook .initial, %s", err->message);
}

double oco_plan_cells(const oco_plan *plan) {
  const int64_t *cells = plan->geometry.cells;
  return (double)cells[0] * (double)cells[1] * (double)cells[2];
}

int oco_plan_ranks(const oco_plan *plan) { return oco_format_parts(&plan->geometry); }
