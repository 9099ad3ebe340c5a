// Where cells lie, in memory and in space.
#pragma once
#include "kernels/physics/reconstruction.h"

/// Cells that follow each other along x, by the first one's indices on this rank.
typedef struct {
  int64_t index[3];
  int64_t at; ///< its offset in each array
  int count;  ///< how many lanes hold cells
} Site;

FN Site site_at(const oco_step *step, int64_t i, int64_t j, int64_t k) {
  const Site site = {{i, j, k}, i + j * step->stride[Y] + k * step->stride[Z], LANES};
  return site;
}

/// The offset of the next cell along `axis`. Along a collapsed axis a cell is its own neighbour.
FN int64_t stride_along(const oco_step *step, int axis) {
  if (axis == X) return 1;
  return axis < scheme_of(step).dimensions ? step->stride[axis] : 0;
}

/// The cell that lies `distance` further along `axis`.
FN Site site_along(const oco_step *step, Site site, int axis, int64_t distance) {
  EACH_AXIS(a) site.index[a] += a == axis ? distance : 0;
  site.at += distance * stride_along(step, axis);
  return site;
}

FN int64_t index_along(Site site, int axis) {
  if (axis == X) return site.index[X]; // an index that is no constant would keep the site out of registers
  return axis == Y ? site.index[Y] : site.index[Z];
}

FN const real_t *variable(const oco_step *step, const void *array, int q) {
  return (const real_t *)array + q * step->variable_stride;
}

/// Has a GPU start to bring a value to its cache.
FN void prefetch(const real_t *p) {
#ifdef __CUDACC__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(p));
#else
  (void)p;
#endif
}

/// The same for a cell of the gas, from variable `first` on.
FN void prefetch_gas(const oco_step *step, const void *array, int64_t at, int first) {
  UNROLL for (int q = first; q < NVAR; q++) prefetch(variable(step, array, q) + at);
}

FN real mean_of_faces(real lower, real upper) { return (lower + upper) / 2; }

/// One variable at the centre of a cell.
FN real load_centred(const oco_step *step, const void *array, int64_t at, int q) {
  const real_t *p = variable(step, array, q) + at;
  return is_magnetic(q) ? mean_of_faces(load(p), load(p + stride_along(step, q - BX))) : load(p);
}

/// A cell of any array, with B centred.
FN State load_cell(const oco_step *step, const void *array, int64_t at) {
  State s = uniform_state(0);
  EACH(q) s.v[q] = load_centred(step, array, at, q);
  return s;
}

/// The field through a cell's lower face.
FN real load_face(const oco_step *step, const void *array, int64_t at, int axis) {
  return MHD ? load(variable(step, array, BX + axis) + at) : splat(0);
}

FN void store_variable(const oco_step *step, void *array, Site site, int q, real x) {
  store_first((real_t *)array + q * step->variable_stride + site.at, x, site.count);
}

/// Writes all of a state but B.
FN void store_gas(const oco_step *step, void *array, Site site, State s) {
  EACH(q)
    if (!is_magnetic(q)) store_variable(step, array, site, q, s.v[q]);
}

/// Without dual energy, an unsplit step's own error keeps such gas warm enough.
FN bool minds_cold(const oco_step *step) { return DUAL && !MHD && scheme_of(step).shock_fix; }

/// The stage's input primitives around a cell, as far as `kind` reads them.
FN Line load_line(const oco_step *step, oco_reconstruction kind, int axis, int64_t at) {
  Line line;
  line.minds_cold = minds_cold(step);
  line.stratified = false;
  line.increase = splat(0);
  UNROLL for (int n = -CENTRE; n <= CENTRE; n++) {
    const int64_t from = n * n > oco_reach(kind) * oco_reach(kind) ? at : at + n * stride_along(step, axis);
    line.w[CENTRE + n] = uniform_state(0);
    EACH(q) line.w[CENTRE + n].v[q] = load_centred(step, step->stage.primitives, from, turned(axis, q));
  }
  return line;
}

/// The global index of the cell that a ghost stands for across periodic faces, and with `walls` across mirrors too.
/// Each mirror negates `*sign`.
FN int64_t image_index(const oco_mesh *mesh, int axis, int64_t index, bool walls, int *sign) {
  const int64_t n = mesh->cells[axis];
  int64_t global = mesh->offset[axis] + index;
  while ((uint64_t)global >= (uint64_t)n) {
    const bool upper = global >= n;
    if (mesh->periodic[axis]) {
      global += upper ? -n : n;
    } else if (walls && mesh->mirror[axis][upper]) {
      global = (upper ? 2 * n : 0) - 1 - global;
      *sign = -*sign;
    } else {
      break;
    }
  }
  return global;
}

FN oco_point global_point(const oco_mesh *mesh, const int64_t *global, double t, double dt) {
  double x[3];
  EACH_AXIS(axis) x[axis] = oco_centre_(mesh->lower[axis], mesh->spacing[axis], global[axis]);
  const oco_point point = {x[X], x[Y], x[Z], global[X], global[Y], global[Z], t, dt};
  return point;
}

/// The centre of one of this rank's cells, for a hook. A ghost across a periodic face is at the place of its image.
FN oco_point point_at(const oco_step *step, Site site, double t, double dt) {
  int64_t global[3];
  int sign = 1;
  EACH_AXIS(axis) global[axis] = image_index(&step->mesh, axis, site.index[axis], false, &sign);
  return global_point(&step->mesh, global, t, dt);
}
