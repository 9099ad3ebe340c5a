// The source terms that belong to every stage of a step.
#pragma once
#include "kernels/physics/gravity.h"
#include "kernels/physics/shocks.h"
#include "kernels/stage/mesh.h"

/// The step's stage, as the formulas take it.
typedef struct {
  bool reconstructs, ends_step;
  real_t span, h; ///< the time that it advances the old state by; that over the cell size along x
} Stage;

/// `kind` is the stage's own, given apart so that it can be a constant.
FN Stage stage_of(const oco_step *step, oco_sweep_kind kind) {
  const real_t span = (real_t)(step->tick->dt * step->stage.share);
  const Stage stage = {oco_reconstructs(kind), oco_ends_step(kind), span, span * gas_of(step).inv_spacing[X]};
  return stage;
}

/// The array that a stage takes its fluxes from.
FN const void *input_of(const oco_step *step, bool reconstructs) {
  return reconstructs ? step->stage.primitives : step->old;
}

/// Whether this rank's cell `index` is a ghost that shows its image reversed.
FN bool is_reversed(const oco_mesh *mesh, int axis, int64_t index) {
  const unsigned global = (unsigned)(mesh->offset[axis] + index), *ghosts = mesh->reversed[axis];
  return (-1 - global < ghosts[0]) | (global - (unsigned)mesh->cells[axis] < ghosts[1]);
}

/// Gravity along an axis in the middle of the step. A ghost feels what its image does, mirrored, or mass would cross
/// a wall.
FN real acceleration_along(const oco_step *step, Site site, int axis) {
  if (scheme_of(step).accelerations) return load((const real_t *)step->acceleration[axis] + site.at);
  const real_t g = (real_t)step->gravity[axis];
  const int64_t index = index_along(site, axis);
  if (LANES == 1 || axis != X) return splat(is_reversed(&step->mesh, axis, index) ? -g : g);
  const int64_t global = step->mesh.offset[X] + index;
  real lanes = splat(g);
  for (int l = 0; l < LANES && (global < 0 || global + LANES > step->mesh.cells[X]); l++)
    if (is_reversed(&step->mesh, X, index + l)) lanes = with_lane(lanes, l, -g);
  return lanes;
}

FN Vector acceleration(const oco_step *step, Site site) {
  Vector g = {{splat(0), splat(0), splat(0)}};
  EACH_AXIS(axis)
    if (oco_has_gravity_along(scheme_of(step), axis)) g.v[axis] = acceleration_along(step, site, axis);
  return g;
}

/// The line through the cell at `site`, in its hydrostatic balance if there is gravity.
FN Line balanced_line(const oco_step *step, oco_reconstruction kind, int axis, Site site, Line line) {
  if (!oco_has_gravity_along(scheme_of(step), axis) || kind == OCO_PCM) return line;
  Means g;
  UNROLL for (int n = -CENTRE; n <= CENTRE; n++) {
    const int distance = n * n > oco_reach(kind) * oco_reach(kind) ? 0 : n;
    g.q[CENTRE + n] = acceleration_along(step, site_along(step, site, axis, distance), axis);
  }
  return stratified(gas_of(step), axis, oco_reach(kind), line, g);
}

/// The same for the sides of the lower face of that cell, where they have no profile.
FN Sides balanced_sides(const oco_step *step, bool reconstructs, int axis, Site site, Sides s) {
  const oco_scheme scheme = scheme_of(step);
  if (!oco_has_gravity_along(scheme, axis) || (reconstructs && scheme.reconstruction != OCO_PCM)) return s;
  return stratified_sides(gas_of(step), axis, s, acceleration_along(step, site_along(step, site, axis, -1), axis),
                          acceleration_along(step, site, axis));
}

/// Whether a strong shock crosses the input's cell at `at` along another axis than `axis`.
FN mask is_shocked_across(const oco_step *step, int axis, int64_t at) {
  const State w = load_cell(step, step->stage.primitives, at);
  mask shocked = nowhere();
  UNROLL for (int turns = 1; turns < 3; turns++) {
    const int across = (axis + turns) % 3;
    const real_t *v = variable(step, step->stage.primitives, VX + across) + at;
    const int64_t s = stride_along(step, across);
    shocked |= is_compressed(gas_of(step), w, load(v - s) - load(v + s), (real_t)CARBUNCLE_STRENGTH);
  }
  return shocked;
}

/// Adds what enters along a further axis to what enters along those before it. With equal cell sizes this is a plain
/// sum, so x and y may trade places.
FN real add_inflow(Gas gas, int axis, real so_far, real more) {
  return axis == X ? more : mad(more, splat(gas.aspect[axis]), so_far);
}

/// The old velocity along an axis, of the cell that lies `distance` along it from the one at `at`.
FN real old_velocity(const oco_step *step, int64_t at, int axis, int distance) {
  at += distance * stride_along(step, axis);
  return quotient(load(variable(step, step->old, VX + axis) + at), load(variable(step, step->old, RHO) + at));
}

FN State old_primitives(const oco_step *step, int64_t at) {
  return primitive(gas_of(step), load_cell(step, step->old, at));
}

/// What a cell's sources take from the old state.
typedef struct {
  State u;        ///< with B centred
  Vector closing; ///< for dual energy: how fast the cells on either side close in, along each axis
} OldCell;

/// The cell at `at`, whose own state is `u`.
FN OldCell old_cell(const oco_step *step, int64_t at, State u) {
  OldCell old = {u, {{splat(0), splat(0), splat(0)}}};
  EACH_AXIS(axis)
    if (DUAL && axis < scheme_of(step).dimensions)
      old.closing.v[axis] = old_velocity(step, at, axis, -1) - old_velocity(step, at, axis, 1);
  return old;
}

/// The work of compression that the thermal energy gains, from the old primitives `w` in every stage.
FN real compression_work(const oco_step *step, Stage stage, State w, Vector closing) {
  real sum = splat(0);
  EACH_AXIS(axis)
    if (axis < scheme_of(step).dimensions) sum = add_inflow(gas_of(step), axis, sum, closing.v[axis]);
  return stage.h / 2 * w.v[P] * sum;
}

/// Whether the old cell at `at` lies in a shock along `axis`. It is seldom asked, and inlined it would crowd a sweep.
OUT_OF_LINE mask is_in_shock_along(const oco_step *step, int64_t at, int axis) {
  const int64_t s = stride_along(step, axis);
  Means v;
  UNROLL for (int n = -CENTRE; n <= CENTRE; n++) v.q[CENTRE + n] = old_velocity(step, at, axis, n);
  const real jump = old_primitives(step, at + s).v[P] - old_primitives(step, at - s).v[P];
  return is_shock(old_primitives(step, at), v, jump);
}

/// The same along any axis. Only the lanes that are `asked` are worked out.
FN mask is_in_shock(const oco_step *step, int64_t at, State w, Vector closing, mask asked) {
  mask compressed[3], shocked = nowhere();
  if (!anywhere(asked)) return shocked;
  EACH_AXIS(axis) compressed[axis] = asked & is_compressed(gas_of(step), w, closing.v[axis], (real_t)HEATING_STRENGTH);
  EACH_AXIS(axis) {
    if (axis < scheme_of(step).dimensions && anywhere(compressed[axis]))
      shocked |= compressed[axis] & is_in_shock_along(step, at, axis);
  }
  return shocked;
}
