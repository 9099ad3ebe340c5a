#include "hydro/boundaries.h"
#include "core/passes.h"
#include "grid/field.h"
#include "hydro/integrator.h"

static const char *const crossings[] = {"mass_out_xl", "energy_out_xl", "mass_out_xu", "energy_out_xu",
                                        "mass_out_yl", "energy_out_yl", "mass_out_yu", "energy_out_yu",
                                        "mass_out_zl", "energy_out_zl", "mass_out_zu", "energy_out_zu"};
enum { CROSSINGS = sizeof crossings / sizeof *crossings };

/// A diode, and outflow with a field to keep free of divergence, need more than the library's fills.
static bool needs_outflow_pass(const oco_fluid_options *options, int face) {
  const oco_fluid_boundary kind = oco_face_kind(options, face);
  return kind == OCO_DIODE || (kind == OCO_OUTFLOW && options->scheme.mhd);
}

void oco_declare_boundaries(oco_fluid_options *fluid) {
  oco_registry *registry = &fluid->registry;
  fluid->scheme.sealed = oco_faces_that(fluid, oco_is_sealed);
  bool outflow = false;
  for (int face = 0; face < 2 * fluid->scheme.dimensions; face++) outflow |= needs_outflow_pass(fluid, face);
  if (outflow) oco_declare_pass(registry, (oco_pass_declaration){.name = "outflow"});
  if (!oco_has_open_face(fluid)) return;
  oco_declare_pass(registry, (oco_pass_declaration){oco_integrator_of(fluid->scheme)->crossing_pass, .sums = 2});
  for (int n = 0; n < CROSSINGS; n++) {
    const bool is_shown = oco_face_is_open(fluid, n / 2) && (n % 2 == 0 || oco_has_energy(fluid->scheme));
    oco_declare_total(registry, is_shown ? crossings[n] : NULL);
  }
}

/// The gas sticks to a no-slip wall only if it is `viscous`. It always sticks to a tied one, which B goes through.
static bool is_odd_at(oco_fluid_boundary wall, int axis, const oco_variable *variable, bool viscous) {
  if (wall == OCO_TIED && variable->faces) return false;
  return variable->odd >> axis & 1 || (variable->sticks && (wall == OCO_TIED || (viscous && wall == OCO_NOSLIP)));
}

/// Mirrors the field's `variables` at a wall, and copies them at another face that is `wanted`.
static void fill_by_library(oco_state *state, oco_field *field, const oco_variable *variables, int axis,
                            const bool wanted[2], bool viscous, oco_box within) {
  oco_fill fills[2][OCO_MOST_VARIABLES];
  const oco_fill *sides[2] = {NULL, NULL};
  for (int side = 0; side < 2; side++) {
    if (!wanted[side]) continue;
    const oco_fluid_boundary kind = state->options.boundary[axis][side];
    for (int q = 0; q < oco_field_get_options(field)->variables; q++) {
      const oco_fill_kind mirror = is_odd_at(kind, axis, &variables[q], viscous) ? OCO_FILL_ODD : OCO_FILL_EVEN;
      fills[side][q] = (oco_fill){.kind = oco_is_mirror(kind) ? mirror : OCO_FILL_COPY};
    }
    sides[side] = fills[side];
  }
  if (sides[0] || sides[1]) oco_field_fill_within(field, axis, sides[0], sides[1], within, oco_trouble(state));
}

static void fill_along(oco_state *state, oco_field *field, int axis, bool viscous, oco_box within) {
  const oco_fluid_options *options = &state->options;
  oco_pass pass = state->pass;
  bool by_library[2];
  for (int side = 0; side < 2; side++) {
    const int face = 2 * axis + side;
    by_library[side] = !needs_outflow_pass(options, face) && !oco_is_custom(oco_face_kind(options, face));
    if (needs_outflow_pass(options, face))
      pass.box[face] = oco_box_intersect(oco_field_boundary(field, OCO_DENSITY, axis, side), within);
    pass.diode[face] = oco_face_kind(options, face) == OCO_DIODE;
  }
  fill_by_library(state, field, options->registry.variables, axis, by_library, viscous, within);
  oco_run_pass(state, "outflow", &pass);
}

static void fill_faces(oco_state *state, oco_field *field, bool viscous, oco_box within) {
  for (int axis = 0; axis < state->geometry->dimensions; axis++)
    if (!state->geometry->periodic[axis]) fill_along(state, field, axis, viscous, within);
  OCO_EACH_PACKAGE(state, it)
    if (it->hooks->fill_ghosts) it->hooks->fill_ghosts(state, it->self, field, within);

  // A custom face has filled the edges that it shares with a wall. Unless these are mirror images too, the wall leaks.
  const oco_fluid_options *options = &state->options;
  for (int axis = 0; axis < state->geometry->dimensions; axis++) {
    const bool mirrors[] = {oco_is_mirror(options->boundary[axis][0]), oco_is_mirror(options->boundary[axis][1])};
    if (oco_faces_that(options, oco_is_custom) & ~(3U << 2 * axis))
      fill_by_library(state, field, options->registry.variables, axis, mirrors, viscous, within);
  }
}

void oco_fill_boundaries(oco_state *state, oco_field *field, oco_box within) {
  fill_faces(state, field, false, within);
}

void oco_fill_viscous_boundaries(oco_state *state, oco_field *field) {
  fill_faces(state, field, true, oco_all_cells(state));
}

oco_status oco_fill_ghosts_between_steps(oco_state *state, bool viscous, oco_error *err) {
  oco_take_idle_slot(state, false);
  oco_field_exchange(state->now, oco_trouble(state));
  fill_faces(state, state->now, viscous, oco_all_cells(state));
  oco_fetch_records(state, 0, 1, false);
  return oco_agree_on_record(state, 0, NULL, err);
}

void oco_fill_auxiliary_ghosts(oco_state *state) {
  const oco_registry *registry = &state->options.registry;
  for (int n = registry->evolved; n < registry->variable_count; n++) {
    if (registry->variables[n].own_ghosts) continue;
    oco_field *field = oco_locate(state, n).field;
    oco_timed_exchange(state, oco_field_exchange, field);
    for (int axis = 0; axis < state->geometry->dimensions; axis++)
      if (!state->geometry->periodic[axis])
        fill_by_library(state, field, &registry->variables[n], axis, (bool[]){true, true}, false, oco_all_cells(state));
  }
}

oco_exact_sum *oco_sums_of_faces(const oco_state *state) {
  return state->pass.sums + (oco_has_open_face(&state->options) ? state->options.registry.total_count - CROSSINGS : 0);
}

oco_pass oco_over_open_faces(const oco_state *state) {
  oco_pass pass = state->pass;
  pass.sums = oco_sums_of_faces(state);
  for (int face = 0; face < 6; face++)
    if (oco_face_is_open(&state->options, face)) pass.box[face] = oco_layer_at_face(state, face, 0);
  return pass;
}

void oco_choose_faces(oco_fluid_options *options, const double *maxima) {
  for (int face = 0; face < 6; face++)
    if (options->undecided[face / 2][face % 2])
      options->boundary[face / 2][face % 2] = maxima[OCO_MOST_OUTWARD + face] < 0 ? OCO_OUTFLOW : OCO_DIODE;
}
