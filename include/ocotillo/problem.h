// What a problem file sees: the hooks that it may define, and their arguments. For host and device.
#pragma once
#include <ocotillo/base.h>

enum { OCO_MAX_SCALARS = 32, OCO_MAX_TALLIES = 16, OCO_MAX_MEASURES = 16, OCO_MAX_MEMO = 512 };

/// Where and when a hook is called.
typedef struct {
  double x, y, z;
  int64_t i, j, k; ///< the global index of the cell
  double t, dt;
} oco_point;

/// The gas in one cell. Magnetic pressure is B^2 / 2, and scalars are mass fractions.
typedef struct {
  double rho, vx, vy, vz, p, bx, by, bz, scalar[OCO_MAX_SCALARS];
} oco_gas;

typedef struct {
  double x, y, z;
} oco_vector;

/// What every hook can read.
typedef struct {
  double gamma;
  int dimensions;
  int64_t cells[3];
  double lower[3], length[3], spacing[3];
  double memo[OCO_MAX_MEMO]; ///< what `each_step` last wrote; every snapshot stores it
} oco_setup;

typedef void oco_initial_hook(const oco_setup *setup, oco_point at, oco_gas *gas);
typedef oco_vector oco_potential_hook(const oco_setup *setup, oco_point at);
/// `face` is 2 * axis, plus 1 on the upper side. `ghost` starts as a copy of `edge`.
typedef void oco_boundary_hook(const oco_setup *setup, oco_point at, int face, const oco_gas *edge,
                               const oco_gas *mirror, oco_gas *ghost);
typedef oco_vector oco_gravity_hook(const oco_setup *setup, oco_point at);
/// `tally` starts at zero for each cell.
typedef void oco_update_hook(const oco_setup *setup, oco_point at, oco_gas *gas, double *tally);
typedef double oco_longest_step_hook(const oco_setup *setup, oco_point at, const oco_gas *gas);
/// `measures` start at the value that leaves each sum, minimum or maximum as it is.
typedef void oco_measure_hook(const oco_setup *setup, oco_point at, const oco_gas *gas, double *measures);
typedef void oco_each_step_hook(const oco_setup *setup, double t, double dt, const double *measures, double *memo);
