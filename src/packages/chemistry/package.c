// Hydrogen and helium out of equilibrium, with their heating and cooling.
#include "core/passes.h"
#include "io/parameters.h"
#include "io/reader.h"
#include "packages/chemistry/fits.h"
#include "packages/chemistry/radiation.h"
#include "packages/chemistry/start.h"
#include "packages/settings.h"
#include <stdlib.h>

static const oco_variable species[OCO_SPECIES + 1] = {
    [OCO_HI] = {"HI_density", .advected = true, .is_started_by_package = true},
    [OCO_HEI] = {"HeI_density", .advected = true, .is_started_by_package = true},
    [OCO_HEII] = {"HeII_density", .advected = true, .joins_previous = true, .is_started_by_package = true},
    [OCO_HII] = {"HII_density", .saved = true, .derived = true, .own_ghosts = true},
    [OCO_HEIII] = {"HeIII_density", .saved = true, .derived = true, .own_ghosts = true},
    [OCO_ELECTRONS] = {"e_density", .saved = true, .derived = true, .own_ghosts = true}};

static void configure(void *settings, const oco_fluid_options *fluid, oco_parameters *parameters, FILE *warnings) {
  const oco_chemistry_settings *own = settings;
  const char *kind = oco_parameters_value(parameters, "chemistry.kind");
  if (kind && oco_same_word(kind, "chemistry-gpu")) // which has implied this package
    oco_parameters_apply(parameters, &(oco_key){.name = "chemistry.kind", .type = OCO_KEY_IGNORED}, 1, NULL);
  oco_refuse_without_energy(parameters, fluid, "chemistry", own->chemistry != OCO_NO_CHEMISTRY);
  if (own->start_heii + own->start_heiii > 1 + 1e-12)
    oco_parameters_reject(parameters, "xHepp_ion_init", "and xHep_ion_init must not add up to more than 1");
  if (own->chemistry == OCO_NO_CHEMISTRY)
    oco_warn_of_idle_keys(parameters, "UVB_rates_file chemistry_redshift YHe xHp_ion_init xHep_ion_init xHepp_ion_init",
                          "chemistry=primordial", warnings);
}

static oco_status attach_collisions(oco_chemistry_settings *own, oco_problem *problem, oco_error *err) {
  enum { ALIGNMENT = _Alignof(oco_collision_rates) };
  static const char padding[ALIGNMENT];
  const size_t gap = ALIGNMENT - problem->setup_bytes % ALIGNMENT;
  oco_collision_rates *rows = malloc(OCO_RATE_ROWS * sizeof *rows);
  if (rows) oco_tabulate_collisions(rows);
  oco_status status = oco_problem_attach(problem, padding, gap, &own->collisions, err);
  if (status == OCO_OK) status = oco_problem_attach(problem, rows, OCO_RATE_ROWS * sizeof *rows, &own->collisions, err);
  free(rows);
  return status;
}

static oco_status prepare(void *settings, oco_problem *problem, oco_parameters *parameters, oco_error *err) {
  oco_chemistry_settings *own = settings;
  if (own->chemistry == OCO_NO_CHEMISTRY) return OCO_OK;
  const char *file = oco_parameters_value(parameters, "UVB_rates_file");
  const bool reads = oco_parameters_given(parameters, "UVB_rates_file") && file && *file &&
                     oco_keys_are_valid(parameters, "UVB_rates_file");
  const oco_status status = reads ? oco_read_background(own, problem, parameters, err) : OCO_OK;
  return status == OCO_OK ? attach_collisions(own, problem, err) : status;
}

static oco_status explain(const oco_fault *fault, oco_error *err) {
  return oco_fail(err, OCO_ERR_STATE, "%s: the chemistry does not converge in %s", fault->step, fault->cell);
}

static bool declare(void *settings, oco_fluid_options *fluid, const oco_problem *problem) {
  (void)problem;
  oco_chemistry_settings *own = settings;
  oco_registry *registry = &fluid->registry;
  if (own->chemistry == OCO_NO_CHEMISTRY) return false;
  const oco_abundances start = oco_start_abundances(*own);
  for (int s = 0; s < OCO_SPECIES; s++) {
    oco_variable variable = species[s];
    variable.start_fraction = start.of[s] * oco_species_mass(s);
    const int number = oco_declare_variable(registry, variable);
    if (s == 0) own->scalar = number;
    if (s == OCO_CARRIED) own->auxiliary = number;
  }
  own->cooled_energy = oco_declare_total(registry, "cooled_energy");
  own->heated_energy = oco_declare_total(registry, "heated_energy");
  own->arguments = oco_declare_arguments(registry, sizeof(oco_radiation));
  own->fault = oco_declare_fault(registry, explain);
  oco_declare_pass(registry, (oco_pass_declaration){.name = "ions"});
  oco_declare_pass(registry, (oco_pass_declaration){.name = "start_species"});
  oco_declare_pass(registry, (oco_pass_declaration){"hydrogen", .sums = OCO_HYDROGEN_SUMS});
  oco_declare_pass(registry, (oco_pass_declaration){"species_extremes", .maxima = OCO_SPECIES_EXTREMES});
  registry->has_cell_work = true;
  return true;
}

static void check(const void *settings, const oco_fluid_options *fluid, oco_parameters *parameters) {
  (void)settings;
  const oco_cooling_settings *other = &((const oco_settings *)&fluid->settings)->cooling;
  if (other->cooling != OCO_NO_COOLING)
    oco_parameters_reject(parameters, "cooling", "cannot go with chemistry=primordial, which has its own cooling");
  if (other->heating > 0)
    oco_parameters_reject(parameters, "heating", "cannot go with chemistry=primordial, which heats by UVB_rates_file");
}

static void warn(const void *settings, const oco_problem *problem, FILE *warnings) {
  const oco_chemistry_settings *own = settings;
  if (problem->setup->cosmology.hubble > 0 && own->redshift != 0)
    fputs("chemistry_redshift has no effect with H0\n", warnings);
  else if (own->background_rows > 0 && own->redshift > oco_background_onset(own, problem))
    fprintf(warnings, "there is no UV background at chemistry_redshift=%g, since UVB_rates_file ends at %g\n",
            own->redshift, oco_background_onset(own, problem));
}

/// Between steps.
static void find_ions(oco_state *state, void *self) {
  (void)self;
  oco_take_idle_slot(state, false);
  oco_run_on_cells(state, "ions", state->pass);
}

/// The reactions cure a small overshoot and lose no nuclei by it, so the species' ranges spare it flux correction.
static oco_status derive(oco_state *state, void *self, oco_error *err) {
  (void)err;
  const oco_chemistry_settings *own = self;
  for (int s = 0; s < OCO_CARRIED; s++) state->extremes.fractions[own->scalar + s] = (oco_bounds){-1, 2};
  find_ions(state, self);
  return OCO_OK;
}

static void hand_over_radiation(oco_state *state, void *self) {
  const oco_chemistry_settings *own = self;
  const double a = state->pass.scale_factor;
  const oco_radiation radiation = oco_radiation_at(own, state->problem, a > 0 ? 1 / a - 1 : own->redshift);
  memcpy(state->pass.arguments[own->arguments], &radiation, sizeof radiation);
}

/// This is a pass of its own, so that it follows the floors and a problem's hooks.
static void queue_ions(oco_state *state, void *self) {
  (void)self;
  oco_pass pass = state->pass;
  pass.unless_failed = true;
  oco_run_on_cells(state, "ions", pass);
}

/// The reactions would clip them unseen.
static oco_status check_start(oco_state *state, void *self, oco_error *err) {
  const double slack = 1e-3, helium = ((const oco_chemistry_settings *)self)->helium_share;
  const oco_status status = oco_inspect(state, "species_extremes", err);
  if (status != OCO_OK) return status;
  const double *most = oco_record_in(state, 0)->maxima;
  if (most[OCO_MOST_NEGATIVE_SPECIES] > slack)
    return oco_fail(err, OCO_ERR_STATE, "a species has a mass fraction of %g", -most[OCO_MOST_NEGATIVE_SPECIES]);
  if (most[OCO_MOST_HYDROGEN] > 1 - helium + slack)
    return oco_fail(err, OCO_ERR_STATE, "HI makes up %g of the gas's mass, but all hydrogen makes up 1 - YHe = %g",
                    most[OCO_MOST_HYDROGEN], 1 - helium);
  if (most[OCO_MOST_HELIUM] > helium + slack)
    return oco_fail(err, OCO_ERR_STATE, "HeI and HeII make up %g of the gas's mass, but all helium makes up YHe = %g",
                    most[OCO_MOST_HELIUM], helium);
  return OCO_OK;
}

/// The share of the mass that is neither HI nor the file's HII.
static oco_status find_helium(oco_state *state, const oco_chemistry_settings *own, const oco_snapshot *file,
                              double *share, oco_error *err) {
  if (memcmp(file->geometry.cells, state->geometry->cells, sizeof file->geometry.cells) != 0)
    return oco_fail(err, OCO_ERR_INPUT, "to be refined with its species, '%s' needs the attribute 'YHe'",
                    file->path.text);
  if (state->options.is_sample) return OCO_OK;
  oco_field *hii = state->auxiliary[own->auxiliary + OCO_HII - OCO_CARRIED];
  oco_status status = oco_snapshot_read((oco_snapshot *)file, species[OCO_HII].name, hii, 0, err);
  if (status == OCO_OK) status = oco_inspect(state, "hydrogen", err);
  const oco_exact_sum *sums = oco_sums_in(state, 0);
  if (status == OCO_OK)
    *share = 1 - oco_exact_round(&sums[OCO_MASS_OF_HYDROGEN]) / oco_exact_round(&sums[OCO_MASS_OF_GAS]);
  return status;
}

/// With another share of helium than the file's, what the carried species leave would not be its ions.
static oco_status match_helium(oco_state *state, const oco_chemistry_settings *own, const oco_snapshot *file,
                               oco_error *err) {
  double share = own->helium_share;
  oco_status status = OCO_OK;
  if (oco_attributes_have(&file->header.attributes, "YHe"))
    status = oco_snapshot_numbers(file, "YHe", OCO_DOUBLE, 1, &share, err);
  else if (oco_header_field(&file->header, species[OCO_HII].name))
    status = find_helium(state, own, file, &share, err);
  if (status != OCO_OK || !(fabs(share - own->helium_share) > 1e-6))
    return status; // a NaN is for the check of the cells to place
  return oco_fail(err, OCO_ERR_INPUT, "the species of '%s' leave %.7g of its mass to helium, but the run has YHe=%.7g",
                  file->path.text, share, own->helium_share);
}

static oco_status load(oco_state *state, void *self, const oco_snapshot *file, oco_error *err) {
  const char *present = NULL, *missing = NULL;
  for (int s = 0; s < OCO_SPECIES; s++) {
    if (oco_header_field(&file->header, species[s].name))
      present = species[s].name;
    else if (s < OCO_CARRIED)
      missing = species[s].name;
  }
  if (present && missing)
    return oco_fail(err, OCO_ERR_INPUT, "'%s' has a field '%s', but no field '%s'", file->path.text, present, missing);
  return present ? match_helium(state, self, file, err) : oco_inspect(state, "start_species", err);
}

const oco_package oco_package_chemistry = {
    .title = "Chemistry",
    .cholla_flag = "CHEMISTRY_GPU",
    .turned_on_by = "chemistry=primordial",
    .variables = species,
    .keys = OCO_KEYS(oco_chemistry_settings, oco_chemistry_keys),
    .configure = configure,
    .prepare = prepare,
    .declare = declare,
    .check = check,
    .warn = warn,
    .check_start = check_start,
    .derive = derive,
    .before_step = hand_over_radiation,
    .after_step = queue_ions,
    .undo = find_ions,
    .load = load,
};
