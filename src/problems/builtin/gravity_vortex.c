// The pull that would hold Gresho's vortex if its pressure were uniform.
#include "geometry.h"

static oco_vector gravity(const oco_setup *setup, oco_point at) {
  const double r = length_of(at.x, at.y, 0), speed = r < 0.2 ? 5 * r : fmax(2 - 5 * r, 0);
  return outward(r > 0 ? -speed * speed / r : 0, at.x, at.y, 0);
}

OCO_PROBLEM = {.gravity = gravity};
