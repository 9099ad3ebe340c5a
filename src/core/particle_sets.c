#include "core/particle_sets.h"
#include "grid/field.h"

OCO_LOOP(add_up, (OCO_IN(double, values), OCO_EXACT_SUM(sum)), { *sum = OCO_AT(values, i); });

/// A sort takes less time than a step, and a particle needs three steps or more to cross a cell.
enum { STEPS_A_SORT = 16 };

oco_particles_options oco_particle_options_of(const oco_fluid_options *fluid, const char *const *attributes,
                                              int count) {
  oco_particles_options options = {attributes, count, .velocity = {attributes[0], attributes[1], attributes[2]}};
  for (int face = 0; face < 2 * fluid->scheme.dimensions; face++)
    options.reflects[face / 2][face % 2] = oco_is_wall(oco_face_kind(fluid, face));
  return options;
}

static double share_of(const oco_geometry *geometry, const oco_fluid_options *fluid, oco_particle_kind kind) {
  double share = fluid->particles[kind];
  for (int axis = 0; axis < 3; axis++)
    share *= (double)oco_box_extent(geometry->part, axis) / (double)geometry->cells[axis];
  return share;
}

oco_status oco_check_particle_counts(const oco_geometry *geometry, const oco_fluid_options *fluid, oco_error *err) {
  for (int kind = 0; kind < OCO_PARTICLE_KINDS; kind++)
    if (share_of(geometry, fluid, kind) > INT32_MAX)
      return oco_fail(err, OCO_ERR_INPUT, "a rank would have %.4g %s, and can hold 2^31 - 1: use more ranks",
                      share_of(geometry, fluid, kind), kind == OCO_TRACERS ? "tracers" : "particles");
  return OCO_OK;
}

static bool is_divided(const oco_geometry *geometry) {
  return geometry->ranks[0] > 1 || geometry->ranks[1] > 1 || geometry->ranks[2] > 1;
}

/// A set that grows holds two copies for a moment. So it starts with room for chance, and for some that form or arrive.
static double room_for(const oco_geometry *geometry, double share) {
  return fmin(ceil(share + share / (is_divided(geometry) ? 8 : 64) + 4 * sqrt(share)), INT32_MAX);
}

double oco_particle_bytes(const oco_geometry *geometry, const oco_fluid_options *fluid, oco_particle_kind kind,
                          oco_particles_options options) {
  const double share = share_of(geometry, fluid, kind), migrants = is_divided(geometry) ? share / 100 : 0;
  oco_particle_memory memory = {0};
  oco_particles_forecast(geometry, &options, room_for(geometry, share), migrants, &memory, NULL);
  return memory.bytes + memory.message_bytes;
}

double oco_particle_sort_bytes(const oco_geometry *geometry, const oco_fluid_options *fluid) {
  const double most = fmax(share_of(geometry, fluid, OCO_MASSIVE), share_of(geometry, fluid, OCO_TRACERS));
  oco_particle_memory memory = {0};
  if (most > 0) oco_particles_forecast(geometry, NULL, most, 0, &memory, NULL);
  return memory.scratch_bytes;
}

oco_status oco_make_room_for_particles(oco_state *state, oco_error *err) {
  oco_status status = OCO_OK;
  for (int kind = 0; kind < OCO_PARTICLE_KINDS && status == OCO_OK; kind++) {
    const double room = room_for(state->geometry, share_of(state->geometry, &state->options, kind));
    if (state->particles[kind]) status = oco_particles_reserve(state->particles[kind], (int64_t)room, err);
  }
  return status;
}

oco_status oco_run_on_particles(oco_state *state, oco_particle_kind kind, const char *name, oco_error *err) {
  oco_pass pass = state->pass;
  pass.box[0] = oco_box_of(oco_particles_count(state->particles[kind]), 1, 1);
  oco_run_pass(state, name, &pass);
  return oco_await_side_slot(state, err);
}

oco_status oco_settle_particles(oco_state *state, oco_particle_kind kind, oco_particle_losses *losses, oco_error *err) {
  const oco_status status = oco_particles_migrate(state->particles[kind], OCO_FLAGGED_PARTICLES, losses, err);
  return status == OCO_OK && state->clock.step % STEPS_A_SORT == 1 ? oco_particles_sort(state->particles[kind], err)
                                                                   : status;
}

oco_status oco_sum_attribute(const oco_particles *particles, int attribute, double *sum, oco_error *err) {
  return add_up(oco_each_particle(particles), oco_particles_attribute(particles, attribute), sum, err);
}

oco_status oco_add_mass_of_packages(oco_state *state, oco_view density, oco_error *err) {
  oco_status status = OCO_OK;
  OCO_EACH_PACKAGE(state, it)
    if (status == OCO_OK && it->hooks->add_mass) status = it->hooks->add_mass(state, it->self, density, err);
  return status;
}

oco_status oco_find_particle_density(oco_state *state, oco_error *err) {
  const size_t bytes = state->next->variable_stride * oco_type_size(state->next->cells.type);
  if (state->on_gpu)
    oco_gpu_zero_async(state->next->memory, bytes, oco_trouble(state));
  else
    memset(state->next->memory, 0, bytes);
  return oco_add_mass_of_packages(state, oco_field_view(state->next, 0), err);
}
