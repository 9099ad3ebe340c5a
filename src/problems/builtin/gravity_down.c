// A unit pull against y.
#include <ocotillo/problem.h>

static oco_vector gravity(const oco_setup *setup, oco_point at) { return (oco_vector){0, -1, 0}; }

OCO_PROBLEM = {.gravity = gravity};
