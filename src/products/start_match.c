#include "products/start_match.h"
#include "driver/packages.h"
#include "hydro/variables.h"
#include "io/format.h"
#include "io/parameters.h"
#include "io/reader.h"
#include "packages/self_gravity/settings.h"
#include "products/snapshot.h"

static const oco_stored_field *field_named(const oco_start *start, const char *name) {
  return oco_header_field(&start->file->header, name);
}

/// Whether `name` is among the words of a list that has commas or blanks between them. Either may be NULL.
static bool lists(const char *list, const char *name) {
  for (size_t length; name && list && *list; list += length + (list[length] != 0)) {
    length = strcspn(list, ", ");
    if (length == strlen(name) && strncmp(list, name, length) == 0) return true;
  }
  return false;
}

static oco_status match_grid(const oco_start *start, const int64_t cells[3], oco_match *match, oco_error *err) {
  for (int axis = 0; axis < 3; axis++) {
    const int64_t stored = start->cells[axis];
    if (stored < 1 || cells[axis] % stored != 0 || (stored == 1 && cells[axis] > 1))
      return oco_fail(err, OCO_ERR_INPUT,
                      "'%s' has a grid of %s cells, but the run's nx, ny and nz are %s. Each may only be a whole "
                      "multiple of the file's, and 1 must stay 1",
                      start->path, oco_shape_format(start->cells).text, oco_shape_format(cells).text);
    match->factor[axis] = cells[axis] / stored;
  }
  return OCO_OK;
}

// Scalars

/// NULL if the file gives it none.
static const char *scalar_name(const oco_start *start, int scalar) {
  return oco_snapshot_text(start->file, oco_scalar_name_attribute(scalar).text);
}

static bool may_drop_scalar(const oco_start *start, int scalar) {
  return lists(start->droppable, oco_own_scalar(scalar).name) || lists(start->droppable, scalar_name(start, scalar));
}

/// -1 if the file has none of that name.
static int find_scalar(const oco_start *start, const char *name) {
  for (int s = 0; name && s < start->scalars; s++)
    if (scalar_name(start, s) && strcmp(scalar_name(start, s), name) == 0) return s;
  return -1;
}

typedef struct {
  int places[OCO_MAX_SCALARS]; ///< in the file, of each of the run's scalars; -1 for one that it adds
  int left;                    ///< the first of the file's that is left over, or -1
  int added, passed;           ///< the first two that were not paired because their names differ, or -1
} pairing;

/// Scalars of one name go together, and the rest in their order, unless both have a name. Where the run `drops` any,
/// those that have no name keep their numbers if they can.
static pairing pair_scalars(const oco_start *start, const oco_problem *problem, int count, bool drops) {
  const char *const *names = problem->scalar_names;
  pairing p = {.added = -1, .passed = -1};
  bool taken[OCO_MAX_SCALARS + 1] = {false};
  for (int s = 0; drops && s < start->scalars; s++) taken[s] = may_drop_scalar(start, s);
  for (int s = 0; s < count; s++) {
    const bool stays = drops && s < start->scalars && !taken[s] && !names[s] && !scalar_name(start, s);
    p.places[s] = stays ? s : find_scalar(start, names[s]);
    if (p.places[s] >= 0) taken[p.places[s]] = true;
  }
  int next = 0;
  for (int s = 0; s < count; s++) {
    while (taken[next]) next++;
    if (p.places[s] >= 0 || next == start->scalars) continue;
    if (!names[s] || !scalar_name(start, next)) {
      p.places[s] = next++;
    } else if (p.added < 0) {
      p.added = s;
      p.passed = next;
    }
  }
  while (taken[next]) next++;
  p.left = next < start->scalars ? next : -1;
  return p;
}

/// Scalars are dropped only if the run has no place for all, since their numbers then change: the same keys must lose
/// no more when the run resumes.
static oco_status match_scalars(const oco_start *start, const oco_fluid_options *fluid, const oco_problem *problem,
                                oco_match *match, oco_error *err) {
  pairing p = pair_scalars(start, problem, fluid->own_scalars, false);
  if (p.left >= 0 && start->droppable && *start->droppable) p = pair_scalars(start, problem, fluid->own_scalars, true);
  for (int s = 0; s < fluid->own_scalars; s++)
    match->sources[oco_scalar_index(fluid->scheme) + s] =
        p.places[s] < 0 ? NULL : field_named(start, oco_own_scalar(p.places[s]).name);
  if (p.left < 0) return OCO_OK;
  if (p.added >= 0)
    return oco_fail(err, OCO_ERR_INPUT,
                    "'%s' has no scalar '%s', but one named '%s'. If they are the same, change its attribute '%s'; if "
                    "not, give drop_fields=%s",
                    start->path, problem->scalar_names[p.added], scalar_name(start, p.passed),
                    oco_scalar_name_attribute(p.passed).text, scalar_name(start, p.passed));
  return oco_fail(err, OCO_ERR_INPUT,
                  "'%s' has %d scalar%s, but the run has n_scalars=%d. To lose one, name it, as in drop_fields=%s",
                  start->path, start->scalars, start->scalars == 1 ? "" : "s", fluid->own_scalars,
                  oco_own_scalar(p.left).name);
}

static bool is_scalar(const oco_start *start, const char *name) {
  for (int s = 0; s < start->scalars; s++)
    if (strcmp(oco_own_scalar(s).name, name) == 0) return true;
  return false;
}

// All fields

static oco_status check_shape(const oco_start *start, const char *name, int faces, oco_error *err) {
  const oco_stored_field *field = field_named(start, name);
  if (!field) return oco_fail(err, OCO_ERR_INPUT, "'%s' has no field '%s'", start->path, name);
  int64_t shape[3];
  for (int axis = 0; axis < 3; axis++)
    shape[axis] = start->cells[axis] + (faces >> axis & 1 && axis < start->file->geometry.dimensions);
  if (memcmp(shape, field->shape, sizeof shape) == 0) return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT, "'%s' in '%s' is %s, but the grid needs %s", name, start->path,
                  oco_shape_format(field->shape).text, oco_shape_format(shape).text);
}

/// The file must have the whole of the gas that it was written with, whatever the run makes of that.
static oco_status check_gas(const oco_start *start, const oco_fluid_options *fluid, oco_error *err) {
  const bool has_energy = oco_has_energy(fluid->scheme);
  if (!field_named(start, "Energy") == has_energy)
    return oco_fail(err, OCO_ERR_INPUT, "'%s' has %s field 'Energy', but the run has eos=%s", start->path,
                    has_energy ? "no" : "the", oco_equations_of_state[fluid->scheme.eos].stem);
  oco_fluid_options stored = {
      .scheme = {.eos = fluid->scheme.eos, .mhd = start->mhd, .dual_energy = start->gas_energy}};
  oco_declare_gas(&stored);
  oco_status status = OCO_OK;
  for (int v = 0; v < stored.registry.evolved && status == OCO_OK; v++)
    status = check_shape(start, stored.registry.variables[v].name, stored.registry.variables[v].faces, err);
  return status;
}

/// Whether the run neither loads the file's field of that name, nor could work it out from the others.
static bool is_lost(const oco_start *start, const oco_match *match, const char *name) {
  for (int v = 0; v < OCO_MOST_VARIABLES; v++)
    if (match->sources[v] && strcmp(match->sources[v]->name, name) == 0) return false;
  return !oco_snapshot_derives(start->file, name) && strcmp(name, OCO_POTENTIAL_NAME) != 0 &&
         !lists(oco_snapshot_text(start->file, OCO_SHOWN_FIELDS), name);
}

static oco_path cause_of_loss(const char *name) {
  if (lists("magnetic_x magnetic_y magnetic_z", name)) return oco_path_of(" with mhd=0");
  if (lists("GasEnergy", name)) return oco_path_of(" with dual_energy=0");
  for (const oco_listed_package *package = oco_packages; package->name; package++)
    for (const oco_variable *v = package->hooks->variables; v && *v->name; v++)
      if (strcmp(v->name, name) == 0) return oco_path_of(" without %s", package->hooks->turned_on_by);
  return (oco_path){0};
}

static bool is_lost_unasked(const oco_start *start, const oco_match *match, const oco_registry *registry,
                            const char *name) {
  const int variable = oco_find_variable(registry, name);
  const bool is_derived = variable >= 0 && registry->variables[variable].derived;
  return is_lost(start, match, name) && !is_derived && !is_scalar(start, name) && !lists(start->droppable, name);
}

static oco_status refuse_losses(const oco_start *start, const oco_match *match, const oco_registry *registry,
                                oco_error *err) {
  oco_path all = oco_path_of("%s", start->droppable ? start->droppable : "");
  const char *name, *first = NULL;
  for (int f = 0; (name = oco_snapshot_field_name(start->file, f)); f++) {
    if (!is_lost_unasked(start, match, registry, name)) continue;
    all = oco_path_of("%s%s%s", all.text, *all.text ? "," : "", name);
    if (!first) first = name;
  }
  if (!first) return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT,
                  "'%s' has a field '%s', which the run would lose%s. To let it, give drop_fields=%s", start->path,
                  first, cause_of_loss(first).text, all.text);
}

static bool is_loaded(const oco_variable *variable) { return variable->saved && !variable->derived; }

oco_status oco_start_match(const oco_start *start, const int64_t cells[3], const oco_fluid_options *fluid,
                           const oco_problem *problem, oco_match *match, oco_error *err) {
  const oco_registry *registry = &fluid->registry;
  *match = (oco_match){0};
  for (int v = 0; v < registry->variable_count; v++)
    if (is_loaded(&registry->variables[v])) match->sources[v] = field_named(start, registry->variables[v].name);
  oco_status status = start->file->is_of_particles ? OCO_OK : match_grid(start, cells, match, err);
  if (status == OCO_OK && !fluid->no_gas) status = check_gas(start, fluid, err);
  if (status == OCO_OK && !fluid->no_gas) status = match_scalars(start, fluid, problem, match, err);
  for (int v = oco_scalar_index(fluid->scheme); v < registry->variable_count && status == OCO_OK; v++)
    if (match->sources[v]) status = check_shape(start, match->sources[v]->name, registry->variables[v].faces, err);
  for (int v = registry->evolved; v < registry->variable_count && status == OCO_OK; v++)
    if (match->sources[v] && registry->variables[v].faces && oco_is_refined(match))
      status = oco_fail(err, OCO_ERR_INPUT, "'%s' in '%s' lies on faces, and cannot be refined",
                        match->sources[v]->name, start->path);
  return status == OCO_OK ? refuse_losses(start, match, registry, err) : status;
}

void oco_warn_of_changes(const oco_start *start, const oco_match *match, const oco_fluid_options *fluid,
                         const oco_problem *problem, FILE *warnings) {
  const oco_registry *registry = &fluid->registry;
  if (fluid->scheme.mhd && !start->mhd)
    fprintf(warnings, "'%s' has no magnetic field, so that starts as %s\n", start->path,
            problem->initial ? "the set-up gives it, and adds its energy"
                             : "zero: a problem's hook .initial can give one");
  for (int v = oco_scalar_index(fluid->scheme); v < registry->variable_count; v++)
    if (is_loaded(&registry->variables[v]) && !match->sources[v])
      fprintf(warnings, "the run adds the field '%s' to those of '%s'\n", registry->variables[v].name, start->path);
  const char *name;
  for (int f = 0; (name = oco_snapshot_field_name(start->file, f)); f++)
    if (is_lost(start, match, name) && (is_scalar(start, name) || lists(start->droppable, name)))
      fprintf(warnings, "the run drops the field '%s' of '%s'\n", name, start->path);
}
