#include "products/snapshot.h"
#include "driver/packages.h"
#include "io/format.h"
#include "packages/cosmology/background.h"
#include "packages/settings.h"
#include "products/particle_files.h"
#include "products/thermal_energy.h"
#include <inttypes.h>
#include <math.h>

oco_path oco_product_path(const char *outdir, bool flat, int64_t number, const char *kind) {
  if (flat) return oco_path_of("%s%" PRId64 "%s.h5", outdir, number, kind);
  const char *slash = *oco_path_base(outdir) ? "/" : "";
  return oco_path_of("%s%s%" PRId64 "/%" PRId64 "%s.h5", outdir, slash, number, number, kind);
}

static void describe_units(const oco_units *units, bool mhd, oco_attributes *list) {
  oco_attributes_put_real(list, "length_unit", units->length);
  oco_attributes_put_real(list, "mass_unit", units->mass);
  oco_attributes_put_real(list, "time_unit", units->time);
  oco_attributes_put_real(list, "velocity_unit", units->velocity);
  oco_attributes_put_real(list, "density_unit", units->density);
  oco_attributes_put_real(list, "energy_unit", units->pressure);
  if (!mhd) return;
  const double field = sqrt(units->pressure);
  oco_attributes_put_real(list, "magnetic_field_unit", field);
  oco_attributes_put_real(list, "magnetic_unit", field * sqrt(4 * M_PI)); // for yt: in gauss, with pressure B^2 / 8 pi
}

/// Users' scripts look for these three, so they say how Cholla would be built for the same run.
static void describe_build(const oco_fluid_options *options, oco_attributes *list) {
  const oco_scheme s = options->scheme;
  oco_path flags =
      oco_path_of("-DPRECISION=%d -D%s -D%s -D%s%s%s%s", s.single ? 1 : 2, oco_integrators[s.integrator].flag,
                  oco_reconstructions[s.reconstruction].flag, oco_riemann_solvers[s.riemann].flag,
                  s.mhd ? " -DMHD" : "", s.dual_energy ? " -DDE" : "", s.scalars ? " -DSCALAR" : "");
  if (options->no_gas) flags = oco_path_of("%s -D" OCO_NO_GAS_FLAG, flags.text);
  for (const oco_listed_package *package = oco_packages; package->name; package++)
    if (package->hooks->cholla_flag && oco_is_on(options, package))
      flags = oco_path_of("%s -D%s", flags.text, package->hooks->cholla_flag);
  oco_attributes_put_text(list, "Macro Flags", flags.text);
  oco_attributes_put_text(list, "Git Commit Hash", "ocotillo " OCO_VERSION);
  oco_attributes_put_text(list, "cholla", "");
}

static void describe_universe(const oco_cosmology_settings *universe, double scale_factor, oco_attributes *list) {
  oco_attributes_put_real(list, "H0", universe->H0 / 1000); // in km/s/kpc
  oco_attributes_put_real(list, "Omega_M", universe->omega_m);
  oco_attributes_put_real(list, "Omega_L", universe->omega_l);
  oco_attributes_put_real(list, "Current_a", scale_factor);
  oco_attributes_put_real(list, "Current_z", 1 / scale_factor - 1);
}

void oco_describe_fluid(oco_fluid *fluid, oco_attributes *list) {
  const oco_fluid_options *options = &oco_fluid_state(fluid)->options;
  const oco_clock *clock = &oco_fluid_state(fluid)->clock;
  oco_attributes_put_real(list, "gamma", oco_gamma_in_files(options));
  if (!oco_has_energy(options->scheme)) oco_attributes_put_real(list, "sound_speed", options->sound_speed);
  oco_attributes_put_real(list, "mu", options->mu);
  const oco_settings *settings = (const oco_settings *)&options->settings;
  if (settings->is_on.chemistry) oco_attributes_put_real(list, "YHe", settings->chemistry.helium_share);
  oco_attributes_put_real(list, "t", clock->t);
  oco_attributes_put_real(list, "dt", clock->dt);
  oco_attributes_put_integer(list, "n_step", clock->step);
  oco_attributes_put_integer(list, "n_fields", oco_variable_count(options->scheme));
  const bool expands = oco_all_settings(options)->is_on.cosmology;
  const double scale_factor = oco_fluid_state(fluid)->expansion.scale_factor;
  const oco_units units = expands ? oco_proper_units(options, scale_factor) : options->units;
  describe_units(&units, options->scheme.mhd, list);
  if (expands) describe_universe(&oco_all_settings(options)->cosmology, scale_factor, list);
  describe_build(options, list);
}

oco_path oco_scalar_name_attribute(int scalar) { return oco_path_of("scalar%d_name", scalar); }

oco_path oco_range_attribute(const char *scalar) { return oco_path_of("%s_range", scalar); }

void oco_describe_scalars(const oco_problem *problem, oco_attributes *list) {
  for (int s = 0; s < OCO_MAX_SCALARS; s++)
    oco_attributes_put_text(list, oco_scalar_name_attribute(s).text, problem->scalar_names[s]);
}

/// What the run has learnt or chosen, and a restart cannot find again from the state.
static void describe_past(oco_fluid *fluid, oco_attributes *list) {
  const oco_fluid_options *options = &oco_fluid_state(fluid)->options;
  const oco_extremes *extremes = &oco_fluid_state(fluid)->extremes;
  double outflow[6];
  for (int face = 0; face < 6; face++) outflow[face] = options->boundary[face / 2][face % 2] == OCO_OUTFLOW;
  oco_attributes_put_reals(list, OCO_OUTFLOW_FACES, 6, outflow);
  if (options->scheme.mhd) oco_attributes_put_real(list, OCO_LARGEST_FIELD, extremes->field);
  oco_attributes_put_real(list, OCO_LONGEST_DT, extremes->step);
  for (int s = 0; s < options->scheme.scalars; s++) {
    const oco_bounds range = extremes->fractions[s];
    const char *name = options->registry.variables[oco_scalar_index(options->scheme) + s].name;
    oco_attributes_put_reals(list, oco_range_attribute(name).text, 2, (double[]){range.least, range.most});
  }
}

static void describe_hooks(const oco_state *state, oco_attributes *list) {
  const oco_registry *registry = &state->options.registry;
  oco_path shown = {""};
  for (int v = 0; v < registry->variable_count; v++)
    if (registry->variables[v].shown)
      shown = oco_path_of("%s%s%s", shown.text, *shown.text ? " " : "", registry->variables[v].name);
  if (*shown.text) oco_attributes_put_text(list, OCO_SHOWN_FIELDS, shown.text);
  if (state->requests.output) oco_attributes_put_integer(list, OCO_ASKED_FOR_OUTPUT, 1);
  if (state->ending_is_due) oco_attributes_put_integer(list, OCO_ENDING_IS_DUE, 1);
  if (oco_is_stopped(state)) oco_attributes_put_text(list, OCO_STOP_REASON, state->requests.stop);
}

/// All that a restart needs beside the arrays. Collective.
static oco_status describe_run(oco_fluid *fluid, const oco_snapshot_notes *notes, oco_attributes *list,
                               oco_error *err) {
  const oco_entry *ledger;
  int entries;
  const oco_status status = oco_fluid_totals(fluid, &ledger, &entries, err);
  if (status != OCO_OK) return status;
  oco_describe_fluid(fluid, list);
  for (int e = 0; e < entries; e++) {
    const oco_path name = oco_path_of(OCO_LEDGER_PREFIX "%s", ledger[e].name);
    oco_attributes_put_reals(list, name.text, OCO_ENTRY_TERMS, ledger[e].terms);
  }
  oco_attributes_put_text(list, "configuration", notes->configuration);
  oco_attributes_put_text(list, "problem_text", notes->problem_text);
  const oco_state *state = oco_fluid_state(fluid);
  OCO_EACH_PACKAGE(state, it)
    if (it->hooks->save) it->hooks->save(state, it->self, list);
  describe_past(fluid, list);
  describe_hooks(state, list);
  oco_attributes_put_all(list, notes->more);
  return OCO_OK;
}

oco_status oco_save_particles(const oco_writer *writer, oco_fluid *fluid, const char *snapshot,
                              const oco_snapshot_notes *notes, oco_error *err) {
  oco_attributes common = {0};
  oco_status status = describe_run(fluid, notes, &common, err);
  if (status == OCO_OK) status = oco_write_particle_files(writer, oco_fluid_state(fluid), snapshot, &common, err);
  oco_attributes_free(&common);
  return status;
}

oco_status oco_fluid_save(oco_writer *writer, oco_fluid *fluid, const char *path, const oco_snapshot_notes *notes,
                          oco_error *err) {
  const oco_state *state = oco_fluid_state(fluid);
  oco_attributes attributes = {0};
  oco_status status = describe_run(fluid, notes, &attributes, err);
  if (status == OCO_OK && !notes->without_particles)
    status = oco_write_particle_files(writer, oco_fluid_state(fluid), path, &attributes, err);
  if (status == OCO_OK) status = oco_fluid_before_output(fluid, err);
  if (status != OCO_OK) {
    oco_attributes_free(&attributes);
    return status;
  }
  oco_describe_particles(state, notes->without_particles, &attributes);

  const oco_registry *registry = &state->options.registry;
  oco_array arrays[OCO_MOST_VARIABLES + 1];
  int count = 0;
  for (int v = 0; v < registry->variable_count; v++) {
    const oco_location at = oco_locate(state, v);
    if (registry->variables[v].saved)
      arrays[count++] = oco_array_of_field(registry->variables[v].name, at.field, at.index);
  }
  if (!state->options.no_gas && oco_derives_thermal_energy(state->options.scheme)) {
    arrays[count] = oco_thermal_energy_array(fluid);
    oco_attributes_put_text(&attributes, OCO_DERIVED_FIELD, arrays[count++].name);
  }
  status = oco_writer_submit(writer, &(oco_output){.path = path, .part = {arrays, count, &attributes}}, err);
  oco_attributes_free(&attributes);
  return status;
}
