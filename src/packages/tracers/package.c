// Tracers, which follow the gas once its step is accepted.
#include "core/particle_sets.h"
#include "hydro/boundaries.h"
#include "packages/tracers/settings.h"
#include <ocotillo/ranks.h>

static const char *const names[OCO_TRACED] = {"vel_x", "vel_y", "vel_z", "density", "temperature"};

static bool declare(void *settings, oco_fluid_options *fluid, const oco_problem *problem) {
  (void)problem;
  oco_tracers_settings *own = settings;
  oco_registry *registry = &fluid->registry;
  if (own->count == 0) return false;
  if (fluid->particles[OCO_TRACERS] == 0) fluid->particles[OCO_TRACERS] = (double)own->count;
  own->present = oco_declare_measure(registry, "tracers");
  own->left = oco_declare_total(registry, oco_has_open_face(fluid) ? "tracers_out" : NULL);
  own->arguments = oco_declare_arguments(registry, sizeof(oco_tracer_arguments));
  oco_declare_pass(registry, (oco_pass_declaration){.name = "trace"});
  oco_declare_pass(registry, (oco_pass_declaration){"seed_tracers", .sums = 1});
  oco_need_ghosts(fluid, 3); // one that it may move to, one to interpolate from, and the faces of that
  registry->splits_step = true;
  return true;
}

static double bytes(const void *settings, const oco_geometry *geometry, const oco_fluid_options *fluid) {
  (void)settings;
  return oco_particle_bytes(geometry, fluid, OCO_TRACERS, oco_particle_options_of(fluid, names, OCO_TRACED));
}

static oco_status create(oco_state *state, void **self, oco_error *err) {
  (void)self;
  const oco_particles_options options = oco_particle_options_of(&state->options, names, OCO_TRACED);
  return state->options.is_sample ? OCO_OK
                                  : oco_particles_create(state->grid, &options, &state->particles[OCO_TRACERS], err);
}

/// Takes the side slot, and fills the gas's ghosts.
static void ready(oco_state *state, const oco_tracers_settings *own, oco_tracer_arguments arguments) {
  const oco_tick tick = {state->clock.t, state->clock.dt, 0};
  oco_take_side_slot(state, tick, state->now, state->now);
  oco_timed_exchange(state, oco_field_exchange, state->now);
  oco_fill_boundaries(state, state->now, oco_all_cells(state));
  arguments.table = oco_particles_table(state->particles[OCO_TRACERS]);
  memcpy(state->pass.arguments[own->arguments], &arguments, sizeof arguments);
}

/// Gives the pass's sum on this rank, and on all.
static oco_status seed(oco_state *state, const oco_tracers_settings *own, oco_tracer_arguments arguments,
                       double sums[2], oco_error *err) {
  ready(state, own, arguments);
  oco_run_on_cells(state, "seed_tracers", state->pass);
  const oco_status status = oco_await_side_slot(state, err);
  oco_exact_sum *sum = oco_sums_in(state, OCO_SIDE_SLOT);
  sums[0] = oco_exact_round(sum);
  oco_exact_reduce(state->comm, sum, 1);
  sums[1] = oco_exact_round(sum);
  return status;
}

static oco_status start(oco_state *state, void *self, unsigned loaded, oco_error *err) {
  const oco_tracers_settings *own = self;
  if (loaded >> OCO_TRACERS & 1) return OCO_OK;
  double sums[2];
  oco_status status = seed(state, own, (oco_tracer_arguments){0}, sums, err);
  const double per_weight = (double)own->count / sums[1];
  if (status != OCO_OK || !isnormal(per_weight)) return status; // such gas is refused before its first step
  status = seed(state, own, (oco_tracer_arguments){.per_weight = per_weight}, sums, err);
  if (status == OCO_OK) status = oco_particles_reserve(state->particles[OCO_TRACERS], (int64_t)sums[0], err);
  if (status == OCO_OK)
    status = seed(state, own, (oco_tracer_arguments){.per_weight = per_weight, .makes = true}, sums, err);
  return status == OCO_OK ? oco_settle_particles(state, OCO_TRACERS, NULL, err) : status;
}

static void tally(oco_state *state, const oco_tracers_settings *own, const oco_particle_losses *losses) {
  if (oco_rank(state->comm) == 0) oco_exact_add(&oco_kept_sums(state)[own->left], (double)losses->escaped.count);
}

static oco_status derive(oco_state *state, void *self, oco_error *err) {
  oco_particle_losses losses = {0};
  const oco_status status = oco_particles_migrate(state->particles[OCO_TRACERS], OCO_ALL_PARTICLES, &losses, err);
  tally(state, self, &losses);
  return status;
}

// NOLINTNEXTLINE(readability-non-const-parameter): a hook's signature
static oco_status follow(oco_state *state, void *self, bool *changed, oco_error *err) {
  (void)changed;
  const oco_tracers_settings *own = self;
  oco_particle_losses losses = {0};
  ready(state, own, (oco_tracer_arguments){0});
  oco_status status = oco_run_on_particles(state, OCO_TRACERS, "trace", err);
  if (status == OCO_OK) status = oco_settle_particles(state, OCO_TRACERS, &losses, err);
  tally(state, own, &losses);
  return status;
}

static oco_status measure(oco_state *state, void *self, double *values, oco_error *err) {
  (void)err;
  values[((const oco_tracers_settings *)self)->present] = (double)oco_particles_total(state->particles[OCO_TRACERS]);
  return OCO_OK;
}

const oco_package oco_package_tracers = {
    .title = "Tracers",
    .turned_on_by = "n_tracers",
    .keys = OCO_KEYS(oco_tracers_settings, oco_tracers_keys),
    .declare = declare,
    .bytes = bytes,
    .create = create,
    .start = start,
    .derive = derive,
    .end_step = follow,
    .measure = measure,
};
