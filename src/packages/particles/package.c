// Massive particles, by kick, drift, kick. The second kick and a problem's hooks wait until the step is accepted.
#include "io/parameters.h"
#include "io/reader.h"
#include "packages/particles/mass_loops.h"
#include "packages/particles/parts.h"
#include "packages/settings.h"
#include <stdlib.h>

enum { BY_PARTICLES = 8 };

static const char *const totals[OCO_PARTICLE_TOTALS] = {"particles_out", "particle_mass_out", "particle_mass_removed",
                                                        "given_mass", "given_energy"};
static const char *const measures[OCO_PARTICLE_BINDING] = {"particles",           "particle_mass",
                                                           "particle_momentum_x", "particle_momentum_y",
                                                           "particle_momentum_z", "particle_kinetic_energy"};

static void configure(void *settings, const oco_fluid_options *fluid, oco_parameters *parameters, FILE *warnings) {
  (void)warnings;
  oco_particles_settings *own = settings;
  if (fluid->no_gas && !own->wanted && oco_parameters_given(parameters, "particles"))
    oco_parameters_reject(parameters, "particles", "cannot be 0 with gas=0, which would leave nothing");
  own->wanted |= fluid->no_gas;
}

static oco_status prepare(void *settings, oco_problem *problem, oco_parameters *parameters, oco_error *err) {
  (void)err;
  oco_particles_settings *own = settings;
  for (int axis = 0; axis < problem->setup->dimensions && problem->particle; axis++)
    if (problem->setup->cells[axis] < problem->particle_reach)
      oco_parameters_reject(parameters, (char[]){'n', (char)('x' + axis), 0},
                            "must be at least the problem's .particle_reach, %d", problem->particle_reach);
  if (oco_parameters_given(parameters, "particles")) return OCO_OK;
  own->wanted |= problem->has_own_particles ||
                 (problem->setup->cosmology.particle_density > 0 && problem->place_setup->particles > 0);
  if (own->wanted) oco_parameters_record(parameters, "particles", "1");
  return OCO_OK;
}

static oco_status explain(const oco_fault *fault, oco_error *err) {
  static const char *const causes[] = {
      [OCO_BAD_PARTICLE] = "the particle hook gave a negative mass, or a number that is not finite, to a particle in",
      [OCO_BAD_GIFT] = "the particle hook gave an amount that is not finite, from a particle in",
      [OCO_BAD_SHARE] = "the particle hook gave oco_take a share that is not in [0, 1), for a particle in",
      [OCO_OUT_OF_REACH] = "a hook went further than .particle_reach from",
      [OCO_OVERDRAWN_PARTICLE] =
          "the particle hook gave away more mass than there was, or momentum with no mass left, from a particle in",
      [OCO_BAD_FORMING] =
          "the form hook gave a number that is not finite, or a mass that is negative or no less than that of",
      [OCO_GIFT_IN_FORMING] = "the form hook may only look, but called oco_give or oco_take in"};
  return oco_fail(err, OCO_ERR_STATE, "%s: %s %s", fault->step, causes[fault->code], fault->cell);
}

static void declare_hooks(oco_particles_settings *own, oco_fluid_options *fluid, const oco_problem *problem) {
  oco_registry *registry = &fluid->registry;
  const int sums = registry->total_count;
  own->forms = problem->form;
  own->acts = problem->particle;
  own->reach = problem->particle_reach;
  own->fault = oco_declare_fault(registry, explain);
  oco_need_ghosts(fluid, own->reach);
  if (own->forms) {
    oco_declare_pass(registry, (oco_pass_declaration){"form", .sums = 1, .maxima = OCO_FRACTIONS});
    oco_declare_pass(registry, (oco_pass_declaration){"formed", sums, .maxima = OCO_FAULTS});
  }
  if (!own->acts) return;
  if (own->has_gas) own->claims = oco_declare_variable(registry, (oco_variable){"claims", .own_ghosts = true});
  oco_declare_pass(registry, (oco_pass_declaration){"particle_hook", sums > OCO_GIFT_SUMS ? sums : OCO_GIFT_SUMS,
                                                    .maxima = OCO_FRACTIONS});
  oco_declare_pass(registry, (oco_pass_declaration){"gifts", sums, .maxima = OCO_FAULTS});
}

static bool is_a_bound(oco_fluid_boundary kind) { return kind != OCO_PERIODIC; }

static bool declare(void *settings, oco_fluid_options *fluid, const oco_problem *problem) {
  oco_particles_settings *own = settings;
  oco_registry *registry = &fluid->registry;
  if (!own->wanted) return false;
  own->has_gas = !fluid->no_gas;
  own->is_bounded = oco_faces_that(fluid, is_a_bound);
  for (own->attributes = 0;
       own->attributes < OCO_MAX_PARTICLE_ATTRIBUTES && problem->particle_attributes[own->attributes];)
    own->attributes++;
  if (fluid->particles[OCO_MASSIVE] == 0 && problem->place_setup)
    fluid->particles[OCO_MASSIVE] = (double)problem->place_setup->particles;

  own->first_total = registry->total_count;
  own->first_measure = registry->measure_count;
  for (int n = 0; n < OCO_PARTICLE_TOTALS; n++) {
    const bool is_shown = n <= OCO_PARTICLE_MASS_OUT ? oco_has_open_face(fluid) : problem->form || problem->particle;
    oco_declare_total(registry, is_shown ? totals[n] : NULL);
  }
  for (int n = 0; n < OCO_PARTICLE_BINDING; n++) oco_declare_measure(registry, measures[n]);
  own->arguments = oco_declare_arguments(registry, sizeof(oco_particle_arguments));
  const int blocks = own->window ? 0 : 3; // the wider cloud needs all the registers that a thread can have
  oco_declare_pass(registry, (oco_pass_declaration){"drift", .blocks = blocks});
  oco_declare_pass(registry, (oco_pass_declaration){"particle_kick", registry->total_count,
                                                    .maxima = OCO_PARTICLE_RATE + 1, .blocks = blocks});
  oco_declare_pass(registry, (oco_pass_declaration){"particle_totals", .sums = OCO_PARTICLE_SUMS});
  oco_declare_cause(registry, BY_PARTICLES, "particles");
  declare_hooks(own, fluid, problem);

  // With differences of second order, the force ten cells from a particle would be wrong by over 1%.
  fluid->scheme.wide_gradient = oco_all_settings(fluid)->is_on.self_gravity;
  oco_need_ghosts(fluid, fluid->scheme.wide_gradient ? 3 : 1);
  registry->splits_step = true;
  return true;
}

static oco_particles_options options_of(const oco_fluid_options *fluid, const oco_particles_settings *own,
                                        const char *const *own_names, const char **names) {
  memcpy(names, (const char *[]){"vel_x", "vel_y", "vel_z", "mass"}, OCO_PARTICLE_OWN * sizeof *names);
  memcpy(names + OCO_PARTICLE_OWN, own_names, own->attributes * sizeof *names);
  return oco_particle_options_of(fluid, names, OCO_PARTICLE_OWN + own->attributes);
}

/// A cloud's part past a face is mirrored back, unless that is periodic.
static oco_deposit_options mass_options(const oco_fluid_options *fluid) {
  oco_deposit_options options = {0};
  for (int face = 0; face < 2 * fluid->scheme.dimensions; face++)
    options.mirrors[face / 2][face % 2] = oco_face_kind(fluid, face) != OCO_PERIODIC;
  return options;
}

/// `amounts` is NULL where they may be of any size.
static double deposit_bytes(const oco_geometry *geometry, oco_deposit_options options, const oco_amounts *amounts) {
  oco_particle_memory memory = {0};
  oco_deposit_forecast(geometry, &options, amounts, &memory, NULL);
  return memory.bytes + memory.message_bytes;
}

static double bytes(const void *settings, const oco_geometry *geometry, const oco_fluid_options *fluid) {
  static const char *const any_names[OCO_MAX_PARTICLE_ATTRIBUTES] = {"a", "b", "c", "d", "e", "f", "g", "h"};
  const oco_particles_settings *own = settings;
  const char *names[OCO_PARTICLE_OWN + OCO_MAX_PARTICLE_ATTRIBUTES];
  const oco_amounts equal_masses = {fmax(fluid->particles[OCO_MASSIVE], 1), 1};
  return oco_particle_bytes(geometry, fluid, OCO_MASSIVE, options_of(fluid, own, any_names, names)) +
         deposit_bytes(geometry, mass_options(fluid), own->forms || own->acts ? NULL : &equal_masses) +
         (own->acts && own->has_gas ? deposit_bytes(geometry, oco_gift_options(fluid, own), NULL) : 0);
}

static oco_status create(oco_state *state, void **self, oco_error *err) {
  const oco_particles_settings *settings = *self;
  oco_massive *own = *self = calloc(1, sizeof *own);
  oco_status status =
      oco_agree(state->comm, own ? OCO_OK : oco_fail(err, OCO_ERR_MEMORY, "no memory for particles"), err);
  if (!own || status != OCO_OK) return status;
  *own = (oco_massive){settings, .next_id = OCO_FIRST_FORMED_ID};
  if (state->options.is_sample) return OCO_OK;
  const char *names[OCO_PARTICLE_OWN + OCO_MAX_PARTICLE_ATTRIBUTES];
  const oco_particles_options options =
      options_of(&state->options, settings, state->problem->particle_attributes, names);
  const oco_deposit_options mass = mass_options(&state->options), gifts = oco_gift_options(&state->options, settings);
  status = oco_particles_create(state->grid, &options, &state->particles[OCO_MASSIVE], err);
  if (status == OCO_OK) status = oco_deposit_create(state->grid, &mass, &own->mass, err);
  if (status == OCO_OK && settings->acts && settings->has_gas)
    status = oco_deposit_create(state->grid, &gifts, &own->gifts, err);
  return status;
}

static void destroy(void *self) {
  oco_massive *own = self;
  if (!own) return;
  oco_deposit_destroy(own->mass);
  oco_deposit_destroy(own->gifts);
  free(own);
}

static oco_status start(oco_state *state, void *self, unsigned loaded, oco_error *err) {
  (void)self;
  return state->problem->place && !(loaded >> OCO_MASSIVE & 1) ? oco_place_particles(state, err) : OCO_OK;
}

/// Outside a step, a caller may have written to the particles.
static oco_status take_stock(oco_state *state, oco_massive *own, oco_error *err) {
  oco_particles *particles = state->particles[OCO_MASSIVE];
  double least;
  oco_status status = oco_migrate_massive(state, own, OCO_ALL_PARTICLES, err);
  if (status == OCO_OK)
    status =
        find_least(oco_each_particle(particles), oco_particles_attribute(particles, OCO_PARTICLE_MASS), &least, err);
  if (status == OCO_OK && !(least >= 0)) return oco_fail(err, OCO_ERR_STATE, "a particle has a mass of %g", least);
  return status == OCO_OK ? oco_particles_amounts(particles, OCO_PARTICLE_MASS, &own->masses, err) : status;
}

static oco_status add_mass(oco_state *state, void *self, oco_view density, oco_error *err) {
  oco_massive *own = self;
  const oco_particles *particles = state->particles[OCO_MASSIVE];
  const double *spacing = state->geometry->spacing;
  oco_status status = own->drifted > 0 ? OCO_OK : take_stock(state, own, err);
  if (status == OCO_OK) status = oco_deposit_begin(own->mass, &own->masses, err);
  if (status == OCO_OK)
    status = oco_agree(state->comm,
                       weigh(oco_each_particle(particles), oco_particles_table(particles),
                             oco_deposit_target_of(own->mass), OCO_PARTICLE_MASS, own->settings->window, err),
                       err);
  if (status == OCO_OK) status = oco_deposit_end(own->mass, err);
  return status == OCO_OK
             ? oco_agree(state->comm,
                         oco_deposit_add(own->mass, 0, 1 / (spacing[0] * spacing[1] * spacing[2]), density, err), err)
             : status;
}

/// Runs one of the passes that move them, at the clock's time.
static oco_status move(oco_state *state, oco_massive *own, const char *pass, double span, double drag, oco_error *err) {
  oco_ready_particle_pass(state, own, state->clock.t, state->now, state->now,
                          (oco_particle_arguments){.span = span, .drag = drag});
  return oco_run_on_particles(state, OCO_MASSIVE, pass, err);
}

static oco_status kick_and_limit(oco_state *state, oco_massive *own, double span, double drag, oco_error *err) {
  const oco_status status = move(state, own, "particle_kick", span, drag, err);
  oco_limit_step(state, BY_PARTICLES, 1 / fmax(oco_record_in(state, OCO_SIDE_SLOT)->maxima[OCO_PARTICLE_RATE], 0));
  return status;
}

/// With no gas the one variable shows their density, which self-gravity would have found.
static oco_status show(oco_state *state, oco_error *err) {
  return state->options.no_gas && !state->pass.step.potential ? oco_find_particle_density(state, err) : OCO_OK;
}

static oco_status derive(oco_state *state, void *self, oco_error *err) {
  oco_status status = state->pass.step.potential ? OCO_OK : take_stock(state, self, err);
  if (status == OCO_OK) status = show(state, err);
  return status == OCO_OK ? kick_and_limit(state, self, 0, 1, err) : status;
}

static oco_status drift(oco_state *state, void *self, oco_tick tick, oco_error *err) {
  oco_massive *own = self;
  own->drifted = tick.dt;
  own->hooks_done = 0;
  const oco_status status = move(state, own, "drift", tick.dt / 2, state->expansion.drag[0], err);
  return status == OCO_OK ? oco_settle_particles(state, OCO_MASSIVE, NULL, err) : status;
}

static void undo(oco_state *state, void *self) {
  oco_massive *own = self;
  if (own->drifted == 0) return;
  if (move(state, own, "drift", -own->drifted / 2, 1, NULL) == OCO_OK &&
      oco_particles_migrate(state->particles[OCO_MASSIVE], OCO_FLAGGED_PARTICLES, NULL, NULL) == OCO_OK)
    move(state, own, "particle_kick", -own->drifted / 2, 1 / state->expansion.drag[0], NULL);
  own->drifted = 0;
}

static oco_status end_step(oco_state *state, void *self, bool *changed, oco_error *err) {
  oco_massive *own = self;
  const double span = own->drifted / 2;
  own->drifted = 0;
  oco_status status = kick_and_limit(state, own, span, state->expansion.drag[1], err);
  oco_keep_side_sums(state);
  oco_particle_losses losses = {0};
  if (status == OCO_OK && oco_has_open_face(&state->options))
    status = oco_particles_migrate(state->particles[OCO_MASSIVE], OCO_FLAGGED_PARTICLES, &losses, err);
  *changed |= losses.removed.count > 0; // the deposit's quantum follows the masses that are left
  if (status == OCO_OK) status = oco_call_particle_hooks(state, own, changed, err);
  return status == OCO_OK ? show(state, err) : status;
}

static oco_status measure(oco_state *state, void *self, double *values, oco_error *err) {
  const oco_massive *own = self;
  oco_ready_particle_pass(state, own, state->clock.t, state->now, state->now, (oco_particle_arguments){0});
  const oco_status status = oco_run_on_particles(state, OCO_MASSIVE, "particle_totals", err);
  oco_exact_sum *sums = oco_sums_in(state, OCO_SIDE_SLOT);
  oco_exact_reduce(state->comm, sums, OCO_PARTICLE_SUMS);
  for (int n = 0; n < OCO_PARTICLE_BINDING; n++) values[own->settings->first_measure + n] = oco_exact_round(&sums[n]);
  if (state->pass.step.potential)
    values[oco_all_settings(&state->options)->self_gravity.energy] += oco_exact_round(&sums[OCO_PARTICLE_BINDING]);
  return status;
}

static void save(const oco_state *state, const void *self, oco_attributes *attributes) {
  const oco_massive *own = self;
  if (own->settings->forms) oco_attributes_put_integer(attributes, "next_formed_id", own->next_id);
  if (state->ending_is_due) oco_attributes_put_integer(attributes, "particle_hooks_done", own->hooks_done);
}

static oco_status load(oco_state *state, void *self, const oco_snapshot *file, oco_error *err) {
  oco_massive *own = self;
  const oco_particles *particles = state->particles[OCO_MASSIVE];
  int64_t done = 0;
  oco_attributes_get(&file->header.attributes, "particle_hooks_done", OCO_INT64, 1, &done);
  oco_attributes_get(&file->header.attributes, "next_formed_id", OCO_INT64, 1, &own->next_id);
  own->hooks_done = done > 0 ? 1 + (done > 1) : 0;
  if (!particles || !own->settings->forms) return OCO_OK;

  double most = 0;
  const oco_status status = find_last_id(oco_each_particle(particles), oco_particles_ids(particles), &most, err);
  if (status == OCO_OK && fmax(most, (double)own->next_id) > 0x1p62)
    return oco_fail(err, OCO_ERR_INPUT, "the ids of the particles of '%s' pass 2^62, which leaves the form hook none",
                    file->path.text);
  if (status == OCO_OK && fmax(most, 0) >= (double)own->next_id)
    own->next_id = (int64_t)nextafter(fmax(most, 0), INFINITY) + 1;
  return status;
}

const oco_package oco_package_particles = {
    .title = "Massive particles",
    .cholla_flag = "PARTICLES",
    .turned_on_by = "particles=1",
    .needs_no_gas = true,
    .keys = OCO_KEYS(oco_particles_settings, oco_particles_keys),
    .configure = configure,
    .prepare = prepare,
    .declare = declare,
    .bytes = bytes,
    .create = create,
    .destroy = destroy,
    .start = start,
    .derive = derive,
    .before_integrator = drift,
    .undo = undo,
    .end_step = end_step,
    .add_mass = add_mass,
    .measure = measure,
    .save = save,
    .load = load,
};
