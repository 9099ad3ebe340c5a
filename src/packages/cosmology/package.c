// An expanding box. The state is comoving, with peculiar velocities, so expansion only scales it: velocity as 1 / a,
// heat as a^-3(gamma - 1) and B as a^-1/2. That is done exactly, for half a step on either side of the integrator's.
#include "core/passes.h"
#include "io/parameters.h"
#include "io/paths.h"
#include "packages/cosmology/spectrum.h"
#include "packages/cosmology/start.h"
#include <stdlib.h>

enum { BY_EXPANSION = 12 };

typedef struct {
  const oco_cosmology_settings *settings;
  double middle;  ///< the scale factor in the middle of the step in hand
  bool has_begun; ///< the present state has had that step's first half
} cosmology;

static bool draws_start(const oco_parameters *parameters) {
  const char *init = oco_parameters_value(parameters, "init");
  return init && oco_same_word(init, "Cosmological");
}

static void require(oco_parameters *parameters, const char *key, const char *with) {
  if (!oco_parameters_given(parameters, key))
    oco_parameters_reject(parameters, key, "required with %s, but not given", with);
}

static void configure(void *settings, const oco_fluid_options *fluid, oco_parameters *parameters, FILE *warnings) {
  oco_cosmology_settings *own = settings;
  const bool has_table = oco_parameters_given(parameters, "power_spectrum_file"), draws = draws_start(parameters);
  if (!draws)
    oco_warn_of_idle_keys(parameters, "seed fixed_amplitudes power_spectrum_file sigma_8 n_s", "init=Cosmological",
                          warnings);
  if (!oco_parameters_given(parameters, "H0")) {
    const char *key;
    for (int n = 0; (key = oco_parameters_name(parameters, n)); n++)
      if (oco_lists_word(
              "Omega_M Omega_L Omega_b Init_redshift End_redshift scale_outputs_file output_redshifts tile_length",
              key) &&
          oco_parameters_given(parameters, key)) {
        require(parameters, "H0", oco_path_of("%s", key).text);
        return;
      }
    return;
  }
  require(parameters, "Omega_M", "H0");
  require(parameters, "Omega_L", "H0");
  if (own->omega_b > own->omega_m && own->omega_m > 0)
    oco_parameters_reject(parameters, "Omega_b", "must not be above Omega_M");
  if (own->omega_b == 0 && !fluid->no_gas && oco_parameters_given(parameters, "Omega_b") && draws)
    oco_parameters_reject(parameters, "Omega_b", "must be above 0 where there is gas; gas=0 leaves only dark matter");
  if (draws && !(has_table && fluid->no_gas)) require(parameters, "Omega_b", "init=Cosmological");
  if (draws && !has_table) require(parameters, "sigma_8", "init=Cosmological and no power_spectrum_file");
  if (draws && !has_table) require(parameters, "n_s", "init=Cosmological and no power_spectrum_file");
  if (draws && has_table && oco_parameters_given(parameters, "n_s"))
    fputs("n_s has no effect with power_spectrum_file\n", warnings);
  if (!oco_parameters_given(parameters, "Omega_b")) own->omega_b = own->omega_m;
}

static oco_status prepare(void *settings, oco_problem *problem, oco_parameters *parameters, oco_error *err) {
  const bool is_ready = oco_keys_are_valid(parameters, "sigma_8 n_s power_spectrum_file");
  return draws_start(parameters) && is_ready && problem->initial_setup != problem->setup
             ? oco_set_spectrum(settings, problem, parameters, err)
             : OCO_OK;
}

static bool declare(void *settings, oco_fluid_options *fluid, const oco_problem *problem) {
  (void)problem;
  oco_cosmology_settings *own = settings;
  oco_registry *registry = &fluid->registry;
  if (own->H0 == 0) return false;
  own->first_measure = oco_declare_measure(registry, "scale_factor");
  oco_declare_measure(registry, "redshift");
  oco_declare_cause(registry, BY_EXPANSION, "expansion");
  registry->splits_step = true;
  if (fluid->no_gas) return true;
  own->arguments = oco_declare_arguments(registry, sizeof(oco_cosmology_arguments));
  oco_declare_pass(registry, (oco_pass_declaration){"expand", .walk = OCO_BY_STREAM});
  if (fluid->scheme.mhd) oco_declare_pass(registry, (oco_pass_declaration){.name = "expand_field"});
  oco_declare_pass(registry, (oco_pass_declaration){"perturb", .maxima = 1});
  registry->has_cell_work = true;
  return true;
}

static void check(const void *settings, const oco_fluid_options *fluid, oco_parameters *parameters) {
  (void)settings;
  for (int face = 0; face < 2 * fluid->scheme.dimensions; face++)
    if (oco_face_kind(fluid, face) != OCO_PERIODIC) {
      oco_parameters_reject(parameters, "H0", "an expanding box must be periodic");
      return;
    }
}

static double start_bytes(const void *settings, const oco_geometry *geometry, const oco_fluid_options *fluid) {
  return ((const oco_cosmology_settings *)settings)->spectrum ? oco_start_bytes(geometry, fluid) : 0;
}

/// The total energy has a truncation error of a share of (the velocity across a cell)^2 (Teyssier 2015). That of
/// cosmic flows is like Hubble's, and it would swamp the heat of cold gas even where that is at rest.
static void distrust_cold_gas(oco_state *state, double a) {
  const oco_cosmology c = state->problem->setup->cosmology;
  const double *spacing = state->geometry->spacing;
  double widest = 0;
  for (int axis = 0; axis < state->geometry->dimensions; axis++) widest = fmax(widest, spacing[axis]);
  const double speed = c.hubble * oco_expansion_speed(c, a) * widest;
  state->pass.step.floats.least_trusted_heat = (float)(state->pass.step.doubles.least_trusted_heat = speed * speed);
}

static oco_status create(oco_state *state, void **self, oco_error *err) {
  (void)state;
  const oco_cosmology_settings *settings = *self;
  cosmology *own = *self = calloc(1, sizeof *own);
  if (!own) return oco_fail(err, OCO_ERR_MEMORY, "no memory for the cosmology");
  own->settings = settings;
  return OCO_OK;
}

static double scale_factor_at(const oco_state *state, double t) {
  return oco_scale_factor_at(&state->options, state->problem, t);
}

static void tell_kernels(oco_state *state, double middle) {
  state->pass.scale_factor = middle;
  distrust_cold_gas(state, middle);
  state->pass.units = oco_proper_units(&state->options, middle);
}

/// For a step of that length, which ends at `end`. A restart knows these two, and so finds the same bits.
static void reach(oco_state *state, const cosmology *own, double end, double dt) {
  const oco_cosmology c = state->problem->setup->cosmology;
  state->expansion.scale_factor = scale_factor_at(state, end);
  tell_kernels(state, scale_factor_at(state, end - dt / 2));
  oco_limit_step(state, BY_EXPANSION,
                 own->settings->cfl / (c.hubble * oco_expansion_speed(c, state->expansion.scale_factor)));
}

static oco_status derive(oco_state *state, void *self, oco_error *err) {
  (void)err;
  reach(state, self, state->clock.t, state->clock.dt);
  return OCO_OK;
}

static oco_status start(oco_state *state, void *self, unsigned loaded, oco_error *err) {
  const oco_cosmology_settings *own = ((const cosmology *)self)->settings;
  derive(state, self, err);
  return own->spectrum && !(loaded & OCO_LOADED_GAS) ? oco_draw_start(state, own, err) : OCO_OK;
}

/// In place, over a time in which the scale factor grows by 1 / `ratio`.
static void expand(oco_state *state, const cosmology *own, oco_field *gas, double ratio) {
  if (state->options.no_gas) return;
  const oco_cosmology_arguments factors = {ratio, pow(ratio, 3 * (state->options.gamma - 1)), .of_field = sqrt(ratio)};
  oco_take_side_slot(state, (oco_tick){0}, gas, gas);
  oco_pass pass = state->pass;
  memcpy(pass.arguments[own->settings->arguments], &factors, sizeof factors);
  oco_run_on_cells(state, "expand", pass);
  pass.box[0] = state->real;
  for (int axis = 0; axis < state->geometry->dimensions; axis++) pass.box[0].hi[axis]++;
  if (state->options.scheme.mhd) oco_run_pass(state, "expand_field", &pass);
}

static oco_status plan_drag(oco_state *state, void *self, oco_tick tick, oco_error *err) {
  (void)err;
  cosmology *own = self;
  own->middle = scale_factor_at(state, tick.t + tick.dt / 2);
  tell_kernels(state, own->middle);
  state->expansion.drag[0] = state->expansion.scale_factor / own->middle;
  return OCO_OK;
}

static oco_status expand_first(oco_state *state, void *self, oco_tick tick, oco_error *err) {
  (void)tick, (void)err;
  cosmology *own = self;
  own->has_begun = true;
  expand(state, own, state->now, state->expansion.drag[0]);
  return OCO_OK;
}

static oco_status expand_last(oco_state *state, void *self, oco_tick tick, bool *changed, oco_error *err) {
  (void)err;
  const cosmology *own = self;
  reach(state, own, oco_record_in(state, 0)->end, tick.dt);
  state->expansion.drag[1] = own->middle / state->expansion.scale_factor;
  expand(state, own, state->next, state->expansion.drag[1]);
  *changed = true;
  return OCO_OK;
}

static void commit(oco_state *state, void *self) {
  (void)state;
  ((cosmology *)self)->has_begun = false;
}

static void undo(oco_state *state, void *self) {
  cosmology *own = self;
  if (own->has_begun) expand(state, own, state->now, 1 / state->expansion.drag[0]);
  own->has_begun = false;
  derive(state, self, NULL);
}

static oco_status measure(oco_state *state, void *self, double *values, oco_error *err) {
  (void)err;
  values += ((const cosmology *)self)->settings->first_measure;
  values[0] = state->expansion.scale_factor;
  values[1] = 1 / values[0] - 1;
  return OCO_OK;
}

const oco_package oco_package_cosmology = {
    .title = "Cosmology",
    .cholla_flag = "COSMOLOGY",
    .turned_on_by = "H0",
    .needs_no_gas = true,
    .keys = OCO_KEYS(oco_cosmology_settings, oco_cosmology_keys),
    .configure = configure,
    .prepare = prepare,
    .declare = declare,
    .check = check,
    .start_bytes = start_bytes,
    .create = create,
    .destroy = free,
    .start = start,
    .derive = derive,
    .begin_step = plan_drag,
    .before_integrator = expand_first,
    .after_integrator = expand_last,
    .commit = commit,
    .undo = undo,
    .measure = measure,
};
