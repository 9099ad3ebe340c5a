// Divides a cell into finer ones, so that they hold what it did, lie within the range of its neighbours, and have its
// divergence of B. It works on the host, in doubles.
#pragma once
#include "core/registry.h"

/// A cell's content. Those of a file that has no such field are 0.
typedef struct {
  double rho, momentum[3], energy;
  double heat;                       ///< the thermal energy
  double field[3][2];                ///< through its lower and upper faces, which are one along a collapsed axis
  double others[OCO_MOST_VARIABLES]; ///< the scalars' densities, and then the auxiliary variables
} oco_content;

typedef struct {
  int dimensions;
  int64_t factor[3];
  double spacing[3];
  bool has_energy;
  int species, scalars, others;  ///< how many of the first `others` are species, are scalars, and there are
  const oco_variable *variables; ///< of the `others`
} oco_refinement;

/// A coarse cell, and those below and above it along each axis. Past a face of the grid it is its own neighbour.
typedef struct {
  const oco_content *own, *beside[3][2];
} oco_stencil;

/// A value that is linear across a cell: its mean, and its change across the cell along each axis.
typedef struct {
  double mean, slope[3];
} oco_linear;

typedef struct {
  oco_linear rho, heat, velocity[3], others[OCO_MOST_VARIABLES]; ///< a scalar is here a fraction
  double centre_of_mass[3]; ///< where the velocity and the fractions have their means
  oco_linear field[3][2];
  double bulge[3]; ///< of each component of B along its own axis
} oco_profile;

void oco_find_profile(const oco_refinement *refinement, oco_stencil stencil, oco_profile *profile);

/// The fine cell that is `place` cells from the coarse one's first. Its `energy` is the sum of its parts. That of B is
/// more, on the whole, than the coarse cell had, and the caller must take the excess from the heat.
void oco_fine_cell(const oco_refinement *refinement, const oco_profile *profile, const int64_t place[3],
                   oco_content *cell);

/// By the field at the cell's centre, as the solver counts it.
double oco_magnetic_energy(const oco_content *cell);
