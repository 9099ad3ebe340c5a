// A problem's own hooks: its update, its limit on the step, its measures and derived fields, its memo, its requests and
// its custom faces.
#include "core/passes.h"
#include "hydro/boundaries.h"
#include "io/parameters.h"
#include "io/reader.h"
#include "packages/hooks/faces.h"
#include "packages/settings.h"
#include <ocotillo/ranks.h>
#include <stdlib.h>

typedef struct {
  const oco_hooks_settings *settings;
  oco_setup *device_setup;        ///< NULL on the CPU
  bool has_begun;                 ///< each_step has seen a step that is not yet accepted
  double last_good[OCO_MAX_MEMO]; ///< the memo before it did
  oco_requests asked;             ///< what it wants to follow that step
} hooks;

/// Says which member of the gas that a hook gave is at fault.
static oco_status explain(const oco_fault *fault, const char *hook, const char *where, oco_error *err) {
  static const char *const members[] = {"rho", "vx", "vy", "vz", "p", "bx", "by", "bz"};
  const int code = fault->code, first_scalar = sizeof members / sizeof *members;
  if (code == OCO_CHANGED_FIELD)
    return oco_fail(err, OCO_ERR_STATE, "%s: the %s hook changed bx, by or bz %s %s, but %s", fault->step, hook, where,
                    fault->cell,
                    fault->scheme.mhd ? "B lives on faces, and only the steps may change it" : "MHD is off");
  if (code == OCO_CHANGED_PRESSURE)
    return oco_fail(err, OCO_ERR_STATE, "%s: the %s hook changed p %s %s, but with eos=isothermal that follows rho",
                    fault->step, hook, where, fault->cell);
  if (code == OCO_SPECIES_DO_NOT_ADD_UP)
    return oco_fail(err, OCO_ERR_STATE, "%s: the %s hook gave species that do not add up to 1 %s %s", fault->step, hook,
                    where, fault->cell);
  if (code >= first_scalar)
    return oco_fail(err, OCO_ERR_STATE, "%s: the %s hook gave a scalar[%d] that is not finite %s %s", fault->step, hook,
                    code - first_scalar, where, fault->cell);
  return oco_fail(err, OCO_ERR_STATE, "%s: the %s hook gave a %s that is not %s %s %s", fault->step, hook,
                  members[code], code == OCO_DENSITY || code == OCO_ENERGY ? "positive and finite" : "finite", where,
                  fault->cell);
}

static oco_status explain_boundary(const oco_fault *fault, oco_error *err) {
  return explain(fault, "boundary", "next to", err);
}

static oco_status explain_update(const oco_fault *fault, oco_error *err) { return explain(fault, "update", "in", err); }

static void declare_columns(oco_hooks_settings *own, oco_registry *registry, const oco_problem *problem) {
  own->first_tally = registry->total_count;
  own->first_measure = registry->measure_count;
  for (int n = 0; n < problem->tallies; n++)
    registry->totals[oco_declare_total(registry, problem->tally_names[n])].is_users = true;
  for (int n = 0; n < problem->measures; n++) {
    registry->measures[oco_declare_measure(registry, problem->measure_names[n])].is_users = true;
    own->minima |= (unsigned)(problem->measure_kinds[n] == OCO_MEASURE_MIN) << n;
    own->maxima |= (unsigned)(problem->measure_kinds[n] == OCO_MEASURE_MAX) << n;
  }
}

static void declare_fields(oco_hooks_settings *own, oco_registry *registry, const oco_problem *problem) {
  own->first_field = registry->variable_count - registry->evolved;
  for (; own->fields < OCO_MAX_DERIVED && problem->field_names[own->fields]; own->fields++) {
    oco_variable field = {.saved = true, .derived = true, .shown = true, .own_ghosts = true};
    snprintf(field.name, sizeof field.name, "%s", problem->field_names[own->fields]);
    oco_declare_variable(registry, field);
  }
  oco_declare_pass(registry, (oco_pass_declaration){.name = "derive"});
}

static bool declare(void *settings, oco_fluid_options *fluid, const oco_problem *problem) {
  oco_hooks_settings *own = settings;
  oco_registry *registry = &fluid->registry;
  *own = (oco_hooks_settings){.update = problem->update,
                              .longest_step = problem->longest_step,
                              .drops_field = problem->drops_field,
                              .gradients = (unsigned char)problem->gradients,
                              .tallies = problem->tallies,
                              .measures = problem->measures};
  own->boundary_fault = oco_declare_fault(registry, explain_boundary);
  own->update_fault = oco_declare_fault(registry, explain_update);
  declare_columns(own, registry, problem);
  if (problem->measure)
    oco_declare_pass(registry, (oco_pass_declaration){"measure", .sums = own->measures, .maxima = own->measures});
  if (problem->derive) declare_fields(own, registry, problem);
  if (oco_faces_that(fluid, oco_is_custom)) oco_declare_custom_faces(fluid);
  oco_declare_cause(registry, OCO_BY_HOOK, "the longest_step hook");
  if (problem->update || problem->longest_step) registry->has_cell_work = true;
  if (problem->update) registry->can_outrun = true;
  if (problem->each_step) registry->needs_host = true;
  return true;
}

static oco_status prepare(void *settings, oco_problem *problem, oco_parameters *parameters, oco_error *err) {
  (void)settings, (void)err;
  const bool on_gas = problem->update || problem->longest_step || problem->measure || problem->derive || problem->form;
  if (on_gas && strcmp(oco_parameters_value(parameters, "gas"), "0") == 0)
    oco_parameters_reject(parameters, "gas",
                          "cannot be 0 with a hook that works on cells: update, longest_step, measure, derive or form");
  return OCO_OK;
}

/// A derived field must not take the name of another dataset, in a snapshot or an image.
static void check(const void *settings, const oco_fluid_options *fluid, oco_parameters *parameters) {
  const oco_hooks_settings *own = settings;
  const oco_registry *registry = &fluid->registry;
  for (int n = 0; n < own->fields; n++) {
    const char *name = registry->variables[registry->evolved + own->first_field + n].name;
    int uses = oco_lists_word(
        "Energy GasEnergy magnetic_x magnetic_y magnetic_z d mx my mz vx vy vz E GE T scalar ocotillo", name);
    for (int v = 0; v < registry->variable_count; v++) uses += strcmp(registry->variables[v].name, name) == 0;
    if (uses > 1)
      oco_parameters_reject(parameters, "problem", "the outputs have a field '%s' already: rename the problem's", name);
  }
}

static oco_status create(oco_state *state, void **self, oco_error *err) {
  const oco_problem *problem = state->problem;
  const oco_hooks_settings *settings = *self;
  hooks *h = *self = calloc(1, sizeof *h);
  if (!h) return oco_fail(err, OCO_ERR_MEMORY, "no memory for the problem's hooks");
  h->settings = settings;
  state->pass.step.setup = problem->setup;
  if (!state->on_gpu) return OCO_OK;
  oco_status status = oco_allocate(OCO_DEVICE, problem->setup_bytes, (void **)&h->device_setup, err);
  if (status == OCO_OK) status = oco_copy(h->device_setup, problem->setup, problem->setup_bytes, err);
  state->pass.step.setup = h->device_setup;
  return status;
}

static void destroy(void *self) {
  hooks *h = self;
  if (h) oco_free(h->device_setup);
  free(h);
}

static bool is_noslip(oco_fluid_boundary kind) { return kind == OCO_NOSLIP; }

/// Whether gradients must see that the gas sticks to a wall.
static bool sticks(const oco_state *state) {
  const oco_settings *all = oco_all_settings(&state->options);
  return (all->diffusion.keys.viscosity > 0 || state->problem->diffusion) && oco_faces_that(&state->options, is_noslip);
}

// NOLINTNEXTLINE(readability-non-const-parameter): a hook's signature
static oco_status ready_update(oco_state *state, void *self, oco_tick tick, bool *changed, oco_error *err) {
  (void)self, (void)changed, (void)err;
  if (!(state->problem->gradients & OCO_IN_UPDATE) || !sticks(state)) return OCO_OK;
  oco_take_side_slot(state, tick, state->now, state->now);
  oco_fill_viscous_boundaries(state, state->now);
  return OCO_OK;
}

/// Runs the pass that calls the `hook` of that OCO_IN_ flag.
static oco_status inspect(oco_state *state, const char *name, int hook, oco_error *err) {
  const oco_status status =
      state->problem->gradients & hook ? oco_fill_ghosts_between_steps(state, sticks(state), err) : OCO_OK;
  return status == OCO_OK ? oco_inspect(state, name, err) : status;
}

static oco_status derive_fields(oco_state *state, void *self, oco_error *err) {
  (void)self;
  return state->problem->derive ? inspect(state, "derive", OCO_IN_DERIVE, err) : OCO_OK;
}

static oco_status find_measures(oco_state *state, double *values, oco_error *err) {
  const oco_problem *problem = state->problem;
  if (!problem->measure) return OCO_OK;
  const oco_status status = inspect(state, "measure", OCO_IN_MEASURE, err);
  for (int n = 0; status == OCO_OK && n < problem->measures; n++) {
    const double maximum = oco_record_in(state, 0)->maxima[n], sum = oco_exact_round(&oco_sums_in(state, 0)[n]);
    switch (problem->measure_kinds[n]) {
    case OCO_MEASURE_SUM: values[n] = sum; break;
    case OCO_MEASURE_MIN: values[n] = 0 - maximum; break;
    case OCO_MEASURE_MAX: values[n] = 0 + maximum; break; // no -0, whose place beside +0 depends on the order
    }
    if (isnan(sum)) values[n] = NAN;
  }
  return status;
}

static oco_status measure(oco_state *state, void *self, double *values, oco_error *err) {
  const hooks *h = self;
  return find_measures(state, values + h->settings->first_measure, err);
}

static size_t memo_bytes(const oco_state *state) { return state->problem->memos * sizeof(double); }

/// Hands the host's memo to the GPU.
static void publish_memo(oco_state *state, const hooks *h) {
  if (h->device_setup && memo_bytes(state) > 0)
    oco_gpu_copy_async(h->device_setup->memo, state->problem->setup->memo, memo_bytes(state), oco_trouble(state));
}

/// The hook may have read a clock or a file, and so have asked on some ranks only.
static void share_requests(const oco_state *state, oco_requests *requests) {
  int asked[] = {requests->output, *requests->stop != 0};
  MPI_Allreduce(MPI_IN_PLACE, asked, 2, MPI_INT, MPI_LOR, state->comm);
  requests->output = asked[0];
  if (!asked[1]) return;
  oco_error reason;
  oco_agree(state->comm, *requests->stop ? oco_fail(&reason, OCO_ERR_STATE, "%s", requests->stop) : OCO_OK, &reason);
  snprintf(requests->stop, sizeof requests->stop, "%.*s", OCO_MAX_REASON, reason.message);
}

static oco_status call_each_step(oco_state *state, void *self, oco_tick tick, oco_error *err) {
  hooks *h = self;
  oco_setup *setup = state->problem->setup;
  if (!state->problem->each_step) return OCO_OK;
  double values[OCO_MAX_MEASURES] = {0};
  const oco_status status = find_measures(state, values, err);
  if (status != OCO_OK) return status;
  memcpy(h->last_good, setup->memo, memo_bytes(state));
  h->has_begun = true;
  setup->requests_ = (oco_requests){0};
  state->problem->each_step(setup, tick.t, tick.dt, values, setup->memo);
  h->asked = setup->requests_;
  if (!state->alone) share_requests(state, &h->asked);
  publish_memo(state, h);
  return OCO_OK;
}

static void commit(oco_state *state, void *self) {
  hooks *h = self;
  h->has_begun = false;
  state->requests.output |= h->asked.output;
  if (*h->asked.stop) memcpy(state->requests.stop, h->asked.stop, sizeof h->asked.stop);
}

static void restore_memo(oco_state *state, void *self) {
  hooks *h = self;
  if (!h->has_begun) return;
  h->has_begun = false;
  memcpy(state->problem->setup->memo, h->last_good, memo_bytes(state));
  publish_memo(state, h);
}

static void save(const oco_state *state, const void *self, oco_attributes *attributes) {
  (void)self;
  const oco_problem *problem = state->problem;
  oco_attributes_put_reals(attributes, "memo", problem->memos, problem->setup->memo);
  oco_attributes_put_text(attributes, "table_digests", problem->table_digests);
}

/// An edited problem may keep more numbers than were saved, or fewer.
static oco_status load(oco_state *state, void *self, const oco_snapshot *file, oco_error *err) {
  oco_attribute memo;
  if (!oco_attributes_find(&file->header.attributes, "memo", &memo)) return OCO_OK;
  if (memo.text) return oco_fail(err, OCO_ERR_INPUT, "the attribute 'memo' of '%s' is not numbers", file->path.text);
  for (int m = 0; m < memo.count && m < state->problem->memos; m++)
    state->problem->setup->memo[m] = (double)oco_number_at(memo.values, memo.type, m);
  publish_memo(state, self);
  return OCO_OK;
}

const oco_package oco_package_hooks = {
    .needs_no_gas = true,
    .prepare = prepare,
    .declare = declare,
    .check = check,
    .create = create,
    .destroy = destroy,
    .begin_step = call_each_step,
    .fill_ghosts = oco_fill_custom_faces,
    .after_integrator = ready_update,
    .after_step = oco_probe_inflow,
    .commit = commit,
    .undo = restore_memo,
    .measure = measure,
    .before_output = derive_fields,
    .save = save,
    .load = load,
};
