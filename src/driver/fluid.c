// Making and unmaking a fluid, and looking at it between steps.
#include "driver/fluid.h"
#include "core/particle_sets.h"
#include "driver/kernel_text.h"
#include "driver/limit.h"
#include "driver/packages.h"
#include "driver/parts.h"
#include "hydro/boundaries.h"
#include "hydro/diagnostics.h"
#include "kernels/sweeps.h"
#include <stdlib.h>

double oco_fluid_bytes(const oco_geometry *geometry, const oco_fluid_options *options) {
  double bytes = oco_state_bytes(geometry, options) + oco_records_bytes(geometry, options) +
                 oco_integrator_in_use(options)->bytes(geometry, options);
  for (const oco_listed_package *package = oco_packages; package->name; package++)
    if (oco_is_on(options, package) && package->hooks->bytes)
      bytes += package->hooks->bytes((const char *)&options->settings + package->settings, geometry, options);
  return bytes;
}

double oco_fluid_start_bytes(const oco_geometry *geometry, const oco_fluid_options *options) {
  double bytes = 0;
  for (const oco_listed_package *package = oco_packages; package->name; package++)
    if (oco_is_on(options, package) && package->hooks->start_bytes)
      bytes = fmax(
          bytes, package->hooks->start_bytes((const char *)&options->settings + package->settings, geometry, options));
  return bytes;
}

static oco_status check_options(const oco_geometry *geometry, const oco_fluid_options *options,
                                const oco_problem *problem, oco_error *err) {
  if (options->registry.overflowed)
    return oco_fail(err, OCO_ERR_INPUT,
                    "this run has more variables, columns, passes or faults than there is room for");
  for (int face = 0; face < 2 * geometry->dimensions; face++) {
    const oco_fluid_boundary kind = oco_face_kind(options, face);
    if ((kind == OCO_PERIODIC) != geometry->periodic[face / 2])
      return oco_fail(err, OCO_ERR_INPUT, "the fluid and its grid differ on whether %c is periodic", "xyz"[face / 2]);
    if (oco_is_custom(kind) && !problem->boundary)
      return oco_fail(err, OCO_ERR_INPUT, "%c%c_bcnd is custom, but the problem has no boundary hook", "xyz"[face / 2],
                      "lu"[face % 2]);
  }
  return OCO_OK;
}

/// Frees `text`. Collective.
static oco_status compile(MPI_Comm comm, const char *name, char *text, oco_module **out, oco_error *err) {
  oco_status status = text ? OCO_OK : oco_fail(err, OCO_ERR_MEMORY, "no memory for the text of the %s", name);
  status = oco_agree(comm, status, err);
  if (status == OCO_OK) status = oco_module_create(comm, (oco_source){.name = name, .text = text}, out, err);
  free(text);
  return status;
}

static oco_status compile_kernels(oco_fluid *fluid, oco_error *err) {
  const oco_state *state = &fluid->state;
  oco_status status = OCO_OK;
  if (!state->options.no_gas)
    status = compile(state->comm, "sweeps", oco_fluid_sweeps_text(&state->options, oco_gpu_traits_of_device()),
                     &fluid->sweep_module, err);
  if (status == OCO_OK)
    status = compile(state->comm, "passes", oco_fluid_passes_text(&state->options, state->problem), &fluid->pass_module,
                     err);
  return status;
}

static oco_status create_packages(oco_state *state, oco_error *err) {
  oco_status status = OCO_OK;
  oco_instance *instance = state->packages;
  for (const oco_listed_package *package = oco_packages; status == OCO_OK && package->name; package++) {
    if (!oco_is_on(&state->options, package)) continue;
    *instance = (oco_instance){package->hooks, oco_settings_of(&state->options, package)};
    if (package->hooks->create)
      status = oco_agree(state->comm, package->hooks->create(state, &instance->self, err), err);
    instance++;
  }
  return status;
}

static oco_status assemble(oco_fluid *fluid, oco_error *err) {
  oco_state *state = &fluid->state;
  fluid->integrator = oco_integrator_in_use(&state->options);
  fluid->coarse_field = state->options.scheme.single;
  oco_status status = state->on_gpu ? compile_kernels(fluid, err) : OCO_OK;
  if (status == OCO_OK) status = oco_records_create(state, err);
  if (status == OCO_OK) status = oco_passes_create(state, fluid->pass_module, err);
  if (status == OCO_OK) status = oco_sweeps_create(state->options.scheme, fluid->sweep_module, &state->sweeps, err);
  status = oco_agree(state->comm, status, err);
  if (status == OCO_OK) status = oco_connect_for_reductions(state, err);
  if (status == OCO_OK) status = create_packages(state, err);
  if (status == OCO_OK) status = oco_make_room_for_particles(state, err);
  if (status == OCO_OK) status = fluid->integrator->create(state, &fluid->integrator_self, err);
  return status;
}

oco_status oco_fluid_create(const oco_grid *grid, const oco_fluid_options *options, oco_problem *problem,
                            oco_fluid **out, oco_error *err) {
  oco_fluid *fluid = calloc(1, sizeof *fluid);
  oco_status status = fluid ? check_options(oco_grid_geometry(grid), options, problem, err)
                            : oco_fail(err, OCO_ERR_MEMORY, "no memory for the fluid");
  status = oco_agree(oco_grid_comm(grid), status, err);
  if (fluid && status == OCO_OK) status = oco_state_create(&fluid->state, grid, options, problem, err);
  if (fluid && status == OCO_OK) status = assemble(fluid, err);
  if (status != OCO_OK) oco_fluid_destroy(fluid);
  *out = status == OCO_OK ? fluid : NULL;
  return status;
}

void oco_fluid_destroy(oco_fluid *fluid) {
  if (!fluid) return;
  oco_state *state = &fluid->state;
  if (fluid->integrator) fluid->integrator->destroy(fluid->integrator_self);
  OCO_EACH_PACKAGE(state, it)
    if (it->hooks->destroy) it->hooks->destroy(it->self);
  oco_sweeps_destroy(state->sweeps);
  oco_passes_destroy(state);
  oco_records_destroy(state);
  oco_state_free(state);
  oco_module_destroy(fluid->sweep_module);
  oco_module_destroy(fluid->pass_module);
  free(fluid);
}

oco_state *oco_fluid_state(oco_fluid *fluid) { return &fluid->state; }
const char *oco_fluid_kernels(const oco_fluid *fluid) {
  return fluid->state.options.no_gas ? "no gas" : oco_sweeps_name(fluid->state.sweeps);
}
oco_fluid_times oco_fluid_get_times(const oco_fluid *fluid) {
  return (oco_fluid_times){fluid->computing, fluid->state.waits.seconds};
}
oco_status oco_fluid_complete_start(oco_fluid *fluid, unsigned loaded, oco_error *err) {
  oco_status status = OCO_OK;
  OCO_EACH_PACKAGE(&fluid->state, it)
    if (status == OCO_OK && it->hooks->start) status = it->hooks->start(&fluid->state, it->self, loaded, err);
  if (status == OCO_OK) status = oco_fluid_choose_faces(fluid, err);
  return status == OCO_OK ? oco_fluid_derive(fluid, err) : status;
}

void oco_fluid_prove(oco_fluid *fluid) { fluid->proven = true; }

oco_status oco_fluid_fill_ghosts(oco_fluid *fluid, oco_error *err) {
  return oco_fill_ghosts_between_steps(&fluid->state, false, err);
}

oco_status oco_fluid_before_output(oco_fluid *fluid, oco_error *err) {
  oco_status status = OCO_OK;
  OCO_EACH_PACKAGE(&fluid->state, it)
    if (status == OCO_OK && it->hooks->before_output) status = it->hooks->before_output(&fluid->state, it->self, err);
  return status;
}

oco_status oco_fluid_totals(oco_fluid *fluid, const oco_entry **entries, int *count, oco_error *err) {
  (void)err;
  *entries = fluid->totals;
  *count = oco_ledger_read(&fluid->ledger, &fluid->state, fluid->totals);
  return OCO_OK;
}

oco_status oco_fluid_measures(oco_fluid *fluid, const oco_entry **entries, int *count, oco_error *err) {
  oco_state *state = &fluid->state;
  const oco_registry *registry = &state->options.registry;
  double values[OCO_MOST_MEASURES] = {0};
  oco_status status = state->options.no_gas ? OCO_OK : oco_find_diagnostics(state, values, err);
  if (status == OCO_OK) status = oco_measure_limit(fluid, values, err);
  OCO_EACH_PACKAGE(state, it)
    if (status == OCO_OK && it->hooks->measure) status = it->hooks->measure(state, it->self, values, err);
  *entries = fluid->measures;
  *count = 0;
  for (int n = 0; n < registry->measure_count; n++)
    if (*registry->measures[n].name) fluid->measures[(*count)++] = (oco_entry){registry->measures[n].name, {values[n]}};
  return status;
}

void oco_fluid_restore(oco_fluid *fluid, const oco_entry *entry) {
  fluid->coarse_field = true; // the saved run may have started from single-precision data
  oco_ledger_restore(&fluid->ledger, &fluid->state, entry);
}
