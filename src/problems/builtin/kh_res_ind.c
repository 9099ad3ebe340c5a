// The Kelvin-Helmholtz instability of a dense stream whose edges have a width of their own, so that the flow
// converges with resolution. The stream is a slab about y = 0.5 in 2D, and a cylinder about the x axis in 3D.
#include "geometry.h"

/// A Gaussian that is 1/2 at 0, and peaks at a small negative `d`.
static double flank(double d) {
  const double width = 0.05, from_peak = d + width * sqrt(2 * M_LN2);
  return exp(-from_peak * from_peak / (2 * width * width));
}

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const bool round = setup->dimensions == 3;
  const double d = (round ? length_of(0, at.y, at.z) : fabs(at.y - 0.5)) - 0.25; // beyond the stream's edge
  const double mixed = flank(fabs(d)), wave = 0.1 * sin(4 * M_PI * at.x);
  if (round)
    set_velocity(gas, outward(wave * (d < 0 ? flank(d) : 1 - mixed), 0, at.y, at.z));
  else
    gas->vy = wave * mixed;
  gas->rho = d < 0 ? 100 - 99 * mixed : 1 + 99 * mixed;
  gas->vx = d < 0 ? 0.5 - mixed : mixed - 0.5;
  gas->p = 2.5;
}

OCO_PROBLEM = {.dimensions = 2, .initial = initial};
