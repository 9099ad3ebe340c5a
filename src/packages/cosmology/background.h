// The universe of a run, and its clock. That shows conformal time, so the gas obeys its usual equations but for a drag.
#pragma once
#include "core/package.h"
#include "packages/cosmology/settings.h"

/// In centimetres.
#define OCO_MEGAPARSEC (1000 * OCO_LENGTH_UNIT)

/// Zeros unless the keys give one.
oco_cosmology oco_cosmology_of(const oco_fluid_options *fluid);

/// A time whose scale factor is known exactly: the start, an output or the end.
typedef struct {
  double t, scale_factor;
  bool is_output; ///< which the start is only if the keys list it
} oco_landmark;

/// Reads the outputs that lie after a start at this scale factor, and attaches the landmarks to the problem. `t` is
/// the clock of the start, which is kept if it agrees. Collective.
oco_status oco_set_landmarks(oco_fluid_options *fluid, oco_problem *problem, oco_parameters *parameters,
                             oco_landmark start, oco_error *err);

/// In order, from the start to the end. They last until more is attached to the problem.
const oco_landmark *oco_landmarks(const oco_fluid_options *fluid, const oco_problem *problem, int *count);

double oco_scale_factor_at(const oco_fluid_options *fluid, const oco_problem *problem, double t);

/// With a cosmological constant, conformal time has an end.
bool oco_is_ever_reached(const oco_fluid_options *fluid, double t);

/// The proper values of the code's comoving units.
oco_units oco_proper_units(const oco_fluid_options *fluid, double scale_factor);
