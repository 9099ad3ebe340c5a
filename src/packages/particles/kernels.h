#pragma once
#include "packages/particles/gifts.h"

#define OCO_particles_KERNELS(CELL, PASS, PATCH_PASS)                                                                  \
  PASS(drift) PASS(particle_kick) PASS(particle_totals) PASS(particle_hook) PASS(gifts) PASS(form) PASS(formed)
