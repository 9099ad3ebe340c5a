// A thread marches through its tile row by row. Each pass solves the lower faces of one row, which completes the row
// that lies one step back along y and z. Arithmetic sets the speed, so stages are not fused: that would repeat a sixth
// of the predictor in the halos, to save at most 5%.
#include "kernels/cpu/emf_rows.h"
#include "kernels/split/cpu_rows.h"
#include <string.h>

typedef struct {
  const oco_step *step;
  Stage stage;
  oco_box box, tile;
  int width; ///< of the tile, along x
  Rings rings;
  real rate, field;
  mask failed, strayed;
} Sweep;

static bool in_tile(const Sweep *sweep, Site row, int axis) {
  return row.index[axis] >= sweep->tile.lo[axis] && row.index[axis] < sweep->tile.hi[axis];
}

/// Whether the lower faces of a row along `axis` bound the tile's cells.
static bool has_face(const Sweep *sweep, Site row, int axis) { return row.index[axis] >= sweep->tile.lo[axis]; }

/// What the next pass will miss in the cache. The x faces ask for the row that it will finish, and the faces across the
/// march for the furthest row that it will read.
static void plan_prefetch(const Sweep *sweep, Row *faces) {
  const oco_step *step = sweep->step;
  const bool reconstructs = sweep->stage.reconstructs;
  const int march = step->scheme.dimensions - 1, reach = reconstructs ? oco_reach(step->scheme.reconstruction) : 0;
  if (faces->axis == X) {
    const int64_t at = faces->first.at - MHD * stride_along(step, Z);
    faces->wanted[0] = variable(step, step->stage.output, 0) + at;
    faces->wanted[1] = variable(step, step->old, 0) + at;
  } else if (faces->axis == march) {
    faces->wanted[1] = variable(step, input_of(step, reconstructs), 0) + faces->first.at + stride_along(step, Y) +
                       reach * stride_along(step, march);
  }
}

/// The lower faces along `axis`. The electric fields need those of the halo too.
static void solve_faces(Sweep *sweep, int axis, Spot spot, Site row) {
  if (!MHD && ((axis != Y && !in_tile(sweep, row, Y)) || (axis != Z && !in_tile(sweep, row, Z)))) return;
  const Rings *rings = &sweep->rings;
  const int halo = MHD || axis == X;
  Row cells = {sweep->step, axis, site_along(sweep->step, row, X, -halo), .count = sweep->width + 2 * halo};
  spot.cell = -halo;
  if (sweep->stage.reconstructs) face_state_row(cells, in_ring(rings->lower, spot), in_ring(rings->upper[axis], spot));
  if (!has_face(sweep, row, axis)) return;

  if (axis == X) {
    spot.cell++;
    cells.first = site_in(cells, 1);
    cells.count--;
  }
  const bool reconstructs = sweep->stage.reconstructs;
  plan_prefetch(sweep, &cells);
  flux_row(reconstructs, cells, in_ring(reconstructs ? rings->upper[axis] : rings->sides, moved(rings, spot, axis, -1)),
           in_ring(reconstructs ? rings->lower : rings->sides, spot), in_ring(rings->fluxes[axis], spot));
}

static void find_edge_emfs(Sweep *sweep, Spot spot, Site row) {
  const Row cells = {sweep->step, X, site_along(sweep->step, row, X, -1), .count = sweep->width + 2};
  cell_emf_row(sweep->stage.reconstructs, cells, in_ring(sweep->rings.cell_emfs, spot) - 1);
  EACH_AXIS(axis) {
    if (has_face(sweep, row, next_axis(axis, 1)) && has_face(sweep, row, next_axis(axis, 2)))
      edge_emf_row(sweep->step, &sweep->rings, axis, spot, row, sweep->width + 1);
  }
}

/// Writes the new field through the faces of a row of cells, and gives their centred field.
static void finish_field(const Sweep *sweep, Spot spot, Site row, real_t centred[3][PITCH]) {
  const oco_step *step = sweep->step;
  EACH_AXIS(axis) {
    real_t lower[PITCH], upper[PITCH], *out = step->stage.output;
    const int64_t stride = stride_along(step, axis);
    induce_row(step, &sweep->rings, sweep->stage, axis, spot, row.at, sweep->width, lower);
    induce_row(step, &sweep->rings, sweep->stage, axis, moved(&sweep->rings, spot, axis, 1), row.at + stride,
               sweep->width, upper);
    EACH_VECTOR(i, sweep->width) store(centred[axis] + i, mean_of_faces(load(lower + i), load(upper + i)));
    out += (BX + axis) * step->variable_stride + row.at;
    memcpy(out, lower, sweep->width * sizeof(real_t));
    if (row.index[axis] + (axis == X ? sweep->width : 1) == sweep->box.hi[axis])
      memcpy(out + stride, upper, sweep->width * sizeof(real_t));
  }
}

static void finish_row(Sweep *sweep, Spot spot, Site row) {
  const oco_step *step = sweep->step;
  const Stage stage = sweep->stage;
  const Gas gas = gas_of(step);
  const int width = sweep->width;
  _Alignas(real) real_t centred[3][PITCH];
  if (MHD) finish_field(sweep, spot, row, centred);
  const real_t *lower[3] = {NULL}, *upper[3] = {NULL};
  for (int axis = X; axis <= last_axis(step->scheme); axis++) {
    lower[axis] = in_ring(sweep->rings.fluxes[axis], spot);
    upper[axis] = in_ring(sweep->rings.fluxes[axis], moved(&sweep->rings, spot, axis, 1));
  }
  EACH_VECTOR(i, width) {
    const Site site = {{row.index[X] + i, row.index[Y], row.index[Z]}, row.at + i, width - i};
    State inflow = uniform_state(0);
    Vector field;
    MassFluxes mass = no_mass_fluxes();
    EACH_AXIS(axis) {
      field.v[axis] = MHD ? load(centred[axis] + i) : splat(0);
      if (!lower[axis]) continue;
      const State below = load_state(lower[axis] + i, X), above = load_state(upper[axis] + i, X);
      inflow = add_inflows(gas, axis, inflow, below, above);
      set_mass_fluxes(&mass, axis, below.v[RHO], above.v[RHO]);
    }
    const State old = load_cell(step, step->old, site.at), u = advanced(stage, old, inflow);
    const Outcome outcome = finish_gas(step, stage, site, old_cell(step, site.at, old), u, field, mass);
    const mask counts = first_lanes(site.count);
    if (stage.ends_step) {
      sweep->rate = greater(sweep->rate, pick(counts, outcome.rate, splat(0)));
      if (MHD) sweep->field = greater(pick(counts, outcome.field, splat(0)), sweep->field);
      sweep->failed |= counts & outcome.failed;
    }
    for (int n = 0; n < step->scheme.scalars; n++) {
      const int slot = (FLUX_SCALARS + n) * PITCH + i;
      real sum = splat(0);
      EACH_AXIS(axis)
        if (lower[axis]) sum = add_inflow(gas, axis, sum, load(lower[axis] + slot) - load(upper[axis] + slot));
      sweep->strayed |= counts & finish_scalar(step, stage, site, n, sum, u.v[RHO]);
    }
  }
}

static void take_pass(Sweep *sweep, Spot spot, Site row) {
  const int dimensions = sweep->step->scheme.dimensions;
  if (!sweep->stage.reconstructs && (MHD || in_tile(sweep, row, Y) || in_tile(sweep, row, Z)))
    side_row((Row){sweep->step, X, site_along(sweep->step, row, X, -1), .count = sweep->width + 2},
             in_ring(sweep->rings.sides, spot) - 1);
  // Hydro puts off the x and y faces by a plane, until their fluxes are needed, so that these stay in the nearest
  // cache.
  const int delay = !MHD && dimensions > Z;
  const Site level = site_at(sweep->step, row.index[X], row.index[Y], row.index[Z] - delay);
  if (dimensions > Z) solve_faces(sweep, Z, spot, row);
  for (int axis = X; axis < Z && axis < dimensions; axis++)
    solve_faces(sweep, axis, moved(&sweep->rings, spot, Z, -delay), level);
  if (MHD) find_edge_emfs(sweep, spot, row);

  const Site behind =
      site_at(sweep->step, row.index[X], row.index[Y] - (dimensions > Y), row.index[Z] - (dimensions > Z));
  if (in_tile(sweep, behind, Y) && in_tile(sweep, behind, Z))
    finish_row(sweep, moved(&sweep->rings, moved(&sweep->rings, spot, Y, -1), Z, -1), behind);
}

static oco_verdict run(const oco_step *step, oco_box box, oco_box tile, void *scratch) {
  Sweep sweep = {
      .step = step,
      .stage = stage_of(step, step->stage.kind),
      .box = box,
      .tile = tile,
      .width = (int)oco_box_extent(tile, X),
      .rings = lay_out_rings(step->scheme, oco_reconstructs(step->stage.kind), (int)oco_box_extent(tile, Y), scratch)};
  const oco_box rows = oco_box_grow(tile, step->scheme.dimensions, 1);
  Spot spot = {0, 0};
  for (int64_t k = rows.lo[Z]; k < rows.hi[Z]; k++)
    for (int64_t j = rows.lo[Y]; j < rows.hi[Y]; j++, spot.pass++)
      take_pass(&sweep, spot, site_at(step, tile.lo[X], j, k));

  oco_verdict verdict = {.failed = anywhere(sweep.failed), .strayed = anywhere(sweep.strayed)};
  for (int l = 0; l < LANES; l++) {
    verdict.rate = fmax(verdict.rate, lane(sweep.rate, l));
    verdict.field = fmax(verdict.field, lane(sweep.field, l));
  }
  return verdict;
}

static size_t scratch_bytes(oco_scheme scheme) {
  if (oco_is_split(scheme)) return SPLIT_ROWS * split_row_values(scheme) * sizeof(real_t);
  const size_t donor_cell = lay_out_rings(scheme, false, OCO_TILE_Y, NULL).size;
  const size_t reconstructed = lay_out_rings(scheme, true, OCO_TILE_Y, NULL).size;
  return ((donor_cell > reconstructed ? donor_cell : reconstructed) + PITCH) * sizeof(real_t);
}

const oco_cpu_sweep VARIANT_SYMBOL = {INSTRUCTION_SET, {VARIANT_EOS, SINGLE, MHD, DUAL}, scratch_bytes, run, run_split};
