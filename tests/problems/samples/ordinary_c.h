// A header beside a problem file.
#pragma once
#include <ocotillo/problem.h>

struct span {
  int from, to;
};

static inline oco_vector other_vector(void) { return (oco_vector){.z = 3, .y = 100, .x = 2}; }
