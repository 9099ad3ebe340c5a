// The Milky Way's pull towards its plane, in a column 13.9 kpc from its axis. The height is x.
#include "galaxy.h"

static oco_vector gravity(const oco_setup *setup, oco_point at) {
  return (oco_vector){galaxy_pull(milky_way(), 13.9211647546, 0, at.x).z, 0, 0};
}

OCO_PROBLEM = {.gravity = gravity};
