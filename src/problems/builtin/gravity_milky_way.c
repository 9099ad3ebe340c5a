// The Milky Way.
#include "galaxy.h"

static oco_vector gravity(const oco_setup *setup, oco_point at) { return galaxy_pull(milky_way(), at.x, at.y, at.z); }

OCO_PROBLEM = {.gravity = gravity};
