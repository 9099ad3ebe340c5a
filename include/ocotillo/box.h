// Index ranges, and maps between one index and three. For host and device.
#pragma once
#include <ocotillo/base.h>

typedef struct {
  int64_t i, j, k;
} oco_index;

/// The indices from `lo` up to, but without, `hi`. A collapsed axis is 0 to 1.
typedef struct {
  int64_t lo[3], hi[3];
} oco_box;

/// The box of the given extents that starts at 0.
OCO_INLINE oco_box oco_box_of(int64_t nx, int64_t ny, int64_t nz) {
  const oco_box box = {{0, 0, 0}, {nx, ny, nz}};
  return box;
}

OCO_INLINE int64_t oco_box_extent(oco_box box, int axis) {
  return box.hi[axis] > box.lo[axis] ? box.hi[axis] - box.lo[axis] : 0;
}

OCO_INLINE int64_t oco_box_count(oco_box box) {
  return oco_box_extent(box, 0) * oco_box_extent(box, 1) * oco_box_extent(box, 2);
}

/// Moves both ends of each of the first `dimensions` axes out by `width`, or in if it is negative.
OCO_INLINE oco_box oco_box_grow(oco_box box, int dimensions, int64_t width) {
  for (int axis = 0; axis < dimensions; axis++) {
    box.lo[axis] -= width;
    box.hi[axis] += width;
  }
  return box;
}

OCO_INLINE oco_box oco_box_intersect(oco_box a, oco_box b) {
  for (int axis = 0; axis < 3; axis++) {
    if (b.lo[axis] > a.lo[axis]) a.lo[axis] = b.lo[axis];
    if (b.hi[axis] < a.hi[axis]) a.hi[axis] = b.hi[axis];
  }
  return a;
}

OCO_INLINE bool oco_box_contains(oco_box box, oco_index at) {
  return at.i >= box.lo[0] && at.i < box.hi[0] && at.j >= box.lo[1] && at.j < box.hi[1] && at.k >= box.lo[2] &&
         at.k < box.hi[2];
}

/// Whether every index of `inner` is in `outer`.
OCO_INLINE bool oco_box_covers(oco_box outer, oco_box inner) {
  return oco_box_count(oco_box_intersect(outer, inner)) == oco_box_count(inner);
}

/// The place of `at` among the box's indices, counted from 0 with i fastest.
OCO_INLINE int64_t oco_box_flatten(oco_box box, oco_index at) {
  return at.i - box.lo[0] + oco_box_extent(box, 0) * (at.j - box.lo[1] + oco_box_extent(box, 1) * (at.k - box.lo[2]));
}

/// The inverse of oco_box_flatten. The box must not be empty.
OCO_INLINE oco_index oco_box_unflatten(oco_box box, int64_t place) {
  const int64_t nx = box.hi[0] - box.lo[0], ny = box.hi[1] - box.lo[1], row = place / nx;
  const oco_index at = {box.lo[0] + place % nx, box.lo[1] + row % ny, box.lo[2] + row / ny};
  return at;
}
