// The run's keys beside those of the run that wrote its start file.
#include "driver/packages.h"
#include "io/parameters.h"
#include "io/reader.h"
#include "packages/settings.h"
#include "problems/builtins.h"
#include "problems/reserved.h"
#include "products/start_match.h"
#include "run/origin.h"
#include <math.h>
#include <string.h>
#include <strings.h>

/// NULL where there is no text, or no memory.
static oco_parameters *parse(const char *configuration) {
  oco_parameters *keys = NULL;
  if (configuration) oco_parameters_parse("configuration", configuration, 0, NULL, &keys, NULL);
  return keys;
}

static void inherit_gamma(const oco_start *file, oco_parameters *parameters, oco_config *config, FILE *warnings) {
  if (config->fluid.no_gas || !oco_has_energy(config->fluid.scheme) || file->gamma == 0 ||
      file->gamma == config->fluid.gamma)
    return;
  const char *init = oco_parameters_value(parameters, "init");
  const bool adopted = init && strcasecmp(init, "Read_Grid") == 0;
  if (!adopted && file->configuration) return; // it is listed with the other changes
  fprintf(warnings, "gamma is %.15g in the keys and %.15g in '%s'; the run takes the %s\n", config->fluid.gamma,
          file->gamma, file->path, adopted ? "file's" : "key");
  if (!adopted) return;
  config->fluid.gamma = file->gamma;
  oco_parameters_record_number(parameters, "gamma", file->gamma);
}

/// Cholla's 2D disk asks for field 3 and is given field 4, which its restarts must keep.
static void inherit_gravity(const oco_start *file, oco_problem *problem, FILE *warnings) {
  oco_parameters *before = parse(file->configuration);
  const int was = before ? oco_choose_problem(before).gravity : -1;
  oco_parameters_destroy(before);
  const bool disk = was == 4 && problem->custom_grav == 3;
  if (disk) fprintf(warnings, "the disk of '%s' cannot run with custom_grav=3; it keeps field 4\n", file->path);
  if (disk || problem->custom_grav < 0) problem->custom_grav = was;
}

/// A set-up may have implied these, and the keys of a restart name no set-up.
static void inherit_implied_keys(const oco_start *file, oco_parameters *parameters, oco_config *config) {
  static const char *const keys[] = {"self_gravity", "gravitational_constant", "n_tracers"};
  if (file->particles[OCO_MASSIVE] >= 0) oco_default_package_key(parameters, &config->fluid, "particles", "1");
  for (int kind = 0; kind < OCO_PARTICLE_KINDS; kind++) config->fluid.particles[kind] = fmax(file->particles[kind], 0);
  oco_parameters *before = parse(file->configuration);
  for (size_t n = 0; before && n < sizeof keys / sizeof *keys; n++) {
    const char *was = oco_parameters_value(before, keys[n]);
    const bool can_have_it = !config->fluid.no_gas || strcmp(keys[n], "n_tracers") != 0;
    if (was && strcmp(was, "0") != 0 && can_have_it && !oco_parameter_find_claimed(parameters, keys[n]))
      oco_default_package_key(parameters, &config->fluid, keys[n], was);
  }
  oco_parameters_destroy(before);
}

void oco_origin_inherit(const oco_origin *origin, oco_parameters *parameters, oco_config *config, oco_problem *problem,
                        FILE *warnings) {
  if (origin->kind == OCO_FROM_SETUP) return;
  if (config->mhd < 0) config->mhd = origin->file.mhd;
  inherit_gravity(&origin->file, problem, warnings);
  inherit_implied_keys(&origin->file, parameters, config);
  inherit_gamma(&origin->file, parameters, config, warnings);
}

void oco_origin_keep_faces(const oco_origin *origin, oco_fluid_options *fluid) {
  for (int face = 0; face < 6 && origin->file.stepped; face++) {
    bool *undecided = &fluid->undecided[face / 2][face % 2];
    if (*undecided && origin->file.outflow[face] != 0) fluid->boundary[face / 2][face % 2] = OCO_OUTFLOW;
    *undecided = false;
  }
}

/// Whether a change of this key only says where the run goes on from.
static bool chooses_the_start(const char *key, const char *was, oco_origin_kind kind) {
  if (strcmp(key, "init") == 0) return kind == OCO_FROM_INDIR || (was && strstr(was, "Read_Grid"));
  return oco_lists_word("resume overwrite outdir indir nfile", key) || (!was && oco_is_setup_key(key));
}

/// Whether the key is at its default, and one of Ocotillo's that an earlier release may not have had.
static bool is_later_default(const oco_parameters *parameters, const char *key) {
  return !oco_is_reserved_key(key) && !oco_parameter_find_claimed(parameters, key) &&
         !oco_parameters_given(parameters, key);
}

static void list_changed_keys(const oco_origin *origin, const oco_parameters *parameters, FILE *warnings) {
  oco_parameters *before = parse(origin->file.configuration);
  const bool is_seeded = origin->file.particles[OCO_TRACERS] >= 0;
  for (int i = 0; before && i < parameters->held; i++) {
    if (!oco_parameter_is_resolved(parameters, &parameters->entries[i])) continue;
    const char *key = parameters->entries[i].name, *is = parameters->entries[i].value;
    const char *was = oco_parameters_value(before, key);
    const bool changed = was ? strcmp(was, is) != 0 : !is_later_default(parameters, key);
    if (changed && !chooses_the_start(key, was, origin->kind))
      fprintf(warnings, "%s has changed from %s to %s%s\n", key, was ? was : "nothing", is,
              is_seeded && strcmp(key, "n_tracers") == 0 && strcmp(is, "0") != 0
                  ? ", which has no effect: the file's tracers are kept"
                  : "");
  }
  oco_parameters_destroy(before);
}

static void compare_problem_texts(const oco_start *file, const oco_problem *problem, FILE *warnings) {
  if (file->problem_text && !problem->text)
    fprintf(warnings, "'%s' was written with a problem file, and this run has none\n", file->path);
  else if (file->problem_text && strcmp(file->problem_text, problem->text) != 0)
    fprintf(warnings, "the problem file has changed since '%s' was written\n", file->path);
}

static void compare_tables(const oco_start *file, const oco_problem *problem, FILE *warnings) {
  oco_parameters *digests = parse(oco_snapshot_text(file->file, "table_digests"));
  for (int i = 0; digests && i < problem->table_count; i++) {
    const oco_table_source *table = &problem->tables[i];
    const char *was = oco_parameters_value(digests, table->key);
    if (was && strcmp(was, table->digest) != 0)
      fprintf(warnings, "the table '%s' has changed since '%s' was written\n", table->path, file->path);
  }
  oco_parameters_destroy(digests);
}

static bool was_built_with(const char *flags, const char *flag) {
  return oco_lists_word(flags, flag) || oco_lists_word(flags, oco_path_of("-D%s", flag).text);
}

static void warn_if_left_off(const oco_start *file, const char *flag, const char *meaning, FILE *warnings) {
  if (was_built_with(file->macro_flags, flag))
    fprintf(warnings, "Cholla wrote '%s' with %s (%s), and this run leaves it off\n", file->path, flag, meaning);
}

static bool is_flag_of_package(const char *flag) {
  for (const oco_listed_package *package = oco_packages; package->name; package++)
    if (package->hooks->cholla_flag && strcmp(package->hooks->cholla_flag, flag) == 0) return true;
  return false;
}

static void compare_macro_flags(const oco_start *file, const oco_fluid_options *fluid, const oco_problem *problem,
                                FILE *warnings) {
  if (!file->macro_flags) return;
  for (const oco_listed_package *package = oco_packages; package->name; package++)
    if (package->hooks->cholla_flag && !oco_is_on(fluid, package))
      warn_if_left_off(file, package->hooks->cholla_flag, package->hooks->turned_on_by, warnings);
  const struct {
    const char *flag, *meaning;
    bool on;
  } others[] = {
      {"DE", "dual_energy=1", fluid->scheme.dual_energy},
      {"MHD", "mhd=1", fluid->scheme.mhd},
      {"SCALAR", "n_scalars", fluid->scheme.scalars > 0},
      {"COOLING_GRACKLE", "chemistry=primordial, which has no metals",
       oco_find_variable(&fluid->registry, "HI_density") >= 0},
      {"CLOUDY_COOL", "cooling=table, or a problem file's own", problem->update || problem->table_count > 0},
  };
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    if (!others[i].on && !is_flag_of_package(others[i].flag))
      warn_if_left_off(file, others[i].flag, others[i].meaning, warnings);
}

static bool loads_own_particles(const oco_start *file, const oco_fluid_options *fluid) {
  const oco_settings *settings = oco_all_settings(fluid);
  return file->configuration && ((settings->is_on.particles && file->particles[OCO_MASSIVE] > 0) ||
                                 (settings->is_on.tracers && file->particles[OCO_TRACERS] > 0));
}

/// A resumed run must keep its box. Read_Grid may move or scale it, as in Cholla, unless it has particles of
/// our own, which would stay where they were.
static oco_status compare_boxes(const oco_origin *origin, const oco_config *config, FILE *warnings, oco_error *err) {
  const struct {
    const char *attribute, *key;
    const double *values;
  } sides[] = {{"bounds", "min", config->grid.lower}, {"domain", "len", config->grid.length}};
  for (int side = 0; side < 2; side++) {
    double saved[3];
    if (oco_snapshot_numbers(origin->file.file, sides[side].attribute, OCO_DOUBLE, 3, saved, NULL) != OCO_OK) continue;
    for (int axis = 0; axis < oco_config_dimensions(config); axis++) {
      if (fabs(saved[axis] - sides[side].values[axis]) <= 1e-12 * config->grid.length[axis]) continue;
      oco_error change;
      oco_fail(&change, OCO_ERR_INPUT, "the grid has changed: %c%s is %.15g, but %.15g in '%s'", "xyz"[axis],
               sides[side].key, sides[side].values[axis], saved[axis], origin->file.path);
      if (origin->kind == OCO_FROM_OUTDIR) return oco_fail(err, change.code, "cannot resume: %s", change.message);
      if (loads_own_particles(&origin->file, &config->fluid))
        return oco_fail(err, change.code,
                        "%s, whose particles would not follow it; particles=0 and n_tracers=0 drop them",
                        change.message);
      fprintf(warnings, "%s\n", change.message);
    }
  }
  return OCO_OK;
}

oco_status oco_origin_compare(const oco_origin *origin, const oco_parameters *parameters, const oco_config *config,
                              const oco_problem *problem, FILE *warnings, oco_error *err) {
  const oco_start *file = &origin->file;
  if (origin->kind == OCO_FROM_SETUP) return OCO_OK;
  oco_match match;
  oco_status status = oco_start_match(file, config->grid.cells, &config->fluid, problem, &match, err);
  if (status == OCO_OK && origin->kind == OCO_FROM_OUTDIR && oco_is_refined(&match))
    status =
        oco_fail(err, OCO_ERR_INPUT,
                 "cannot resume: '%s' has a coarser grid than nx, ny and nz give. To refine it, start from it with "
                 "init=Read_Grid, in another outdir",
                 file->path);
  if (status == OCO_OK) oco_warn_of_changes(file, &match, &config->fluid, problem, warnings);
  if (status == OCO_OK && file->file->tiling.length == 0) status = compare_boxes(origin, config, warnings, err);
  if (status == OCO_OK && origin->kind == OCO_FROM_INDIR && config->tout > 0 && file->clock.t > config->tout)
    return oco_fail(err, OCO_ERR_INPUT, "tout is %.15g, but '%s' is already at t = %.15g", config->tout, file->path,
                    file->clock.t);
  list_changed_keys(origin, parameters, warnings);
  compare_problem_texts(file, problem, warnings);
  compare_tables(file, problem, warnings);
  compare_macro_flags(file, &config->fluid, problem, warnings);
  return status;
}
