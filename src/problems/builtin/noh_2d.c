// Noh's implosion onto the z axis.
#include "noh.h"

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) { infall(2, at, gas); }

OCO_PROBLEM = {.dimensions = 2, .initial = initial};
