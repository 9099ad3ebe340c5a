// The starburst galaxy M82.
#include "galaxy.h"

static oco_vector gravity(const oco_setup *setup, oco_point at) {
  const galaxy m82 = {5e10, 1e10, 0.8 / 0.015, 10, 0.8, 0.15};
  return galaxy_pull(m82, at.x, at.y, at.z);
}

OCO_PROBLEM = {.gravity = gravity};
