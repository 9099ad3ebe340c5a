// The two kinds of work that fill ghosts: moves of boxes, and continuation past a boundary. For host and device.
#pragma once
#include <ocotillo/view.h>

enum { OCO_GHOST_THREADS = 256, OCO_FILLS_PER_BATCH = 20 };

/// Where a box starts, and its strides in elements. Rows are contiguous.
typedef struct {
  char *first;
  int64_t row, plane, variable;
} oco_move_end;

/// A copy of one box of several variables.
typedef struct {
  oco_move_end to, from;
  int64_t extent[3];
  int variables;
} oco_move;

/// What one block of GPU threads does: the `chunk`th OCO_GHOST_THREADS indices of a move.
typedef struct {
  uint32_t move, chunk;
} oco_move_block;

OCO_INLINE int64_t oco_move_offset(oco_move_end end, oco_index at, int variable) {
  return at.i + at.j * end.row + at.k * end.plane + variable * end.variable;
}

/// Ghosts of one variable at one end of an axis. Each is its source, negated or not, plus a line in their distance.
typedef struct {
  void *origin;
  oco_box box;
  int64_t pivot; ///< along the axis, the source is this index, less the ghost's own if it is `mirrored`
  double offset, slope;
  bool mirrored, negated, shifted;
} oco_ghost_fill;

/// Fills of one field along one axis, none of which reads what another writes.
typedef struct {
  oco_type type;
  int axis, count;
  int64_t row, plane;
  oco_ghost_fill fills[OCO_FILLS_PER_BATCH];
} oco_fill_batch;

OCO_INLINE double oco_continued(const oco_ghost_fill *fill, double source, int64_t distance) {
  const double image = fill->negated ? -source : source;
  return fill->shifted ? image + (fill->offset + fill->slope * (double)distance) : image;
}

OCO_INLINE void oco_fill_ghost(const oco_fill_batch *batch, const oco_ghost_fill *fill, oco_index at) {
  const int64_t along = batch->axis == 0 ? at.i : batch->axis == 1 ? at.j : at.k;
  const int64_t stride = batch->axis == 0 ? 1 : batch->axis == 1 ? batch->row : batch->plane;
  const int64_t distance = along - (fill->mirrored ? fill->pivot - along : fill->pivot);
  const int64_t to = at.i + at.j * batch->row + at.k * batch->plane, from = to - distance * stride;
  if (batch->type == OCO_DOUBLE) {
    double *u = (double *)fill->origin;
    u[to] = oco_continued(fill, u[from], distance);
  } else if (batch->type == OCO_FLOAT) {
    float *u = (float *)fill->origin;
    u[to] = (float)oco_continued(fill, u[from], distance);
  } else if (batch->type == OCO_INT32) {
    uint32_t *u = (uint32_t *)fill->origin;
    u[to] = fill->negated ? -u[from] : u[from];
  } else {
    uint64_t *u = (uint64_t *)fill->origin;
    u[to] = fill->negated ? -u[from] : u[from];
  }
}
