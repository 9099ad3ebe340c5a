// Noh's implosion onto the origin.
#include "noh.h"

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) { infall(3, at, gas); }

OCO_PROBLEM = {.dimensions = 3, .initial = initial};
