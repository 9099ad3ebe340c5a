#include "products/start_ends.h"
#include "core/state.h"
#include "io/reader.h"
#include <ocotillo/memory.h>
#include <ocotillo/ranks.h>

/// Of a layer of a stored field, within `box`, to `values`.
static oco_status read_layer(const oco_start *start, const char *name, oco_box box, int axis, int64_t layer,
                             double *values, oco_error *err) {
  box.lo[axis] = layer;
  box.hi[axis] = layer + 1;
  return oco_snapshot_read_box(start->file, oco_header_field(&start->file->header, name), box, OCO_DOUBLE, values, err);
}

/// `box` has one layer of the file's cells. B may be mere round-off there, so the gas's energy counts in its scale.
static oco_status check_axis(const oco_start *start, const oco_fluid_options *fluid, oco_box box, int axis,
                             oco_error *err) {
  const char *name = (const char *[]){"magnetic_x", "magnetic_y", "magnetic_z"}[axis];
  const bool has_energy = oco_has_energy(fluid->scheme);
  const int64_t count = oco_box_count(box);
  double *lower;
  if (oco_allocate(OCO_HOST, 3 * count * sizeof *lower, (void **)&lower, err) != OCO_OK) return OCO_ERR_MEMORY;
  double *upper = lower + count, *gas = upper + count;
  oco_status status = read_layer(start, name, box, axis, 0, lower, err);
  if (status == OCO_OK) status = read_layer(start, name, box, axis, start->cells[axis], upper, err);
  if (status == OCO_OK) status = read_layer(start, has_energy ? "Energy" : "density", box, axis, 0, gas, err);
  for (int64_t n = 0; n < count && status == OCO_OK; n++) {
    const double energy = has_energy ? gas[n] : gas[n] * fluid->sound_speed * fluid->sound_speed;
    if (fabs(upper[n] - lower[n]) > 1e-5 * (fabs(lower[n]) + sqrt(energy)))
      status = oco_fail(err, OCO_ERR_INPUT, "%c is periodic, but '%s' in '%s' is %g at one end and %g at the other",
                        'x' + axis, name, start->path, lower[n], upper[n]);
  }
  oco_free(lower);
  return status;
}

oco_status oco_check_periodic_ends(const oco_start *start, const oco_match *match, const oco_state *state,
                                   oco_error *err) {
  if (!start->mhd || !state->options.scheme.mhd) return OCO_OK;
  const oco_geometry *geometry = state->geometry;
  oco_status status = OCO_OK;
  for (int axis = 0; axis < geometry->dimensions && status == OCO_OK; axis++) {
    if (!geometry->periodic[axis] || geometry->part.lo[axis] > 0) continue;
    oco_box box;
    for (int along = 0; along < 3; along++) {
      box.lo[along] = geometry->part.lo[along] / match->factor[along];
      box.hi[along] = along == axis ? 1 : (geometry->part.hi[along] - 1) / match->factor[along] + 1;
    }
    status = check_axis(start, &state->options, box, axis, err);
  }
  return oco_agree(state->comm, status, err);
}
