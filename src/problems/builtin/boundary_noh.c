// The inflow that feeds Noh's implosion.
#include "noh.h"

static void boundary(const oco_setup *setup, oco_point at, int face, const oco_gas *edge, const oco_gas *mirror,
                     oco_gas *ghost) {
  infall(setup->dimensions, at, ghost);
}

OCO_PROBLEM = {.boundary = boundary};
