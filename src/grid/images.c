#include "grid/images.h"
#include "grid/decomposition.h"

/// How many parts lie, whole or not, in the ghosts on one side: several where the axis is shorter than they are.
static int64_t reach(const oco_geometry *geometry, int ghosts, int axis) {
  const int64_t cells = geometry->cells[axis];
  return axis < geometry->dimensions ? (ghosts + cells - 1) / cells : 0;
}

int64_t oco_image_count(const oco_geometry *geometry, int ghosts) {
  int64_t count = 1;
  for (int axis = 0; axis < 3; axis++) count *= 2 * reach(geometry, ghosts, axis) + 1;
  return count;
}

bool oco_image_find(const oco_geometry *geometry, int ghosts, int faces, int64_t number, oco_image *out) {
  int64_t steps[3], source[3]; // steps: how many parts away the source lies
  out->rank = 0;
  for (int axis = 0, rank_stride = 1; axis < 3; rank_stride *= geometry->ranks[axis++]) {
    const int64_t most = reach(geometry, ghosts, axis), ranks = geometry->ranks[axis];
    steps[axis] = number % (2 * most + 1) - most;
    number /= 2 * most + 1;
    if (steps[axis] && oco_geometry_at_boundary(geometry, axis, steps[axis] > 0)) return false;
    const int64_t place = oco_geometry_owner(geometry, axis, geometry->part.lo[axis]) + steps[axis];
    out->rank += rank_stride * (int)((place % ranks + ranks) % ranks);
  }
  if (!steps[0] && !steps[1] && !steps[2]) return false;

  const oco_box other = oco_geometry_of_rank(geometry, out->rank).part;
  for (int axis = 0; axis < 3; axis++) {
    const int64_t own = oco_box_extent(geometry->part, axis), theirs = oco_box_extent(other, axis), step = steps[axis];
    const int on_faces = faces >> axis & 1; // a face that two parts share is real in both
    const int64_t start = step > 0 ? own + (step - 1) * theirs : step * theirs; // of their part, in our indices
    const int64_t lo = start + (step > 0 ? on_faces : 0), hi = start + theirs + (step >= 0 ? on_faces : 0);
    const int64_t end = own + on_faces + ghosts;
    out->ghosts.lo[axis] = lo > -ghosts ? lo : -ghosts;
    out->ghosts.hi[axis] = hi < end ? hi : end;
    source[axis] = out->ghosts.lo[axis] - start;
  }
  out->source = (oco_index){source[0], source[1], source[2]};
  return true;
}
