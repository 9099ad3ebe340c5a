#pragma once
#include "utils/complex.h"
#include <ocotillo/box.h>
#include <ocotillo/key.h>

typedef struct {
  double power, k_min, k_max, solenoidal, time;
  int seed;
  int waves[3]; ///< the most that any mode has across the box, along each axis
  int arguments, driving_work;
} oco_driving_settings;

enum { OCO_BY_DRIVING = 11 }; ///< its number among the causes of a step's limit

static const oco_key oco_driving_keys[] = {
    {"driving_power", OCO_KEY_REAL, OCO_MEMBER(oco_driving_settings, power), "0", "[0, inf)",
     "The energy that a random force adds to each unit of mass in a unit of time; 0 for no such force"},
    {"driving_time", OCO_KEY_REAL, OCO_MEMBER(oco_driving_settings, time), "", "(0, inf)",
     "Its correlation time; required with driving_power"},
    {"driving_k_min", OCO_KEY_REAL, OCO_MEMBER(oco_driving_settings, k_min), "1", "(0, inf)",
     "Its least wavenumber, in waves across the box's shortest side"},
    {"driving_k_max", OCO_KEY_REAL, OCO_MEMBER(oco_driving_settings, k_max), "2", "(0, inf)", "Its greatest"},
    {"driving_solenoidal", OCO_KEY_REAL, OCO_MEMBER(oco_driving_settings, solenoidal), "1", "[0, 1]",
     "The share of its mean square that has no divergence; the rest has no curl"},
    {"driving_seed", OCO_KEY_INTEGER, OCO_MEMBER(oco_driving_settings, seed), "1", NULL, "Chooses the force"},
};

/// A mode's amplitude along each axis.
typedef struct {
  oco_complex along[3];
} oco_mode;

/// A step adds `scale` times the force less its `mean` to the velocity.
typedef struct {
  double scale, mean[3];
} oco_kick;

/// The sums of the pass `driving_sums`, with f for the force.
enum {
  OCO_SUM_RHO,
  OCO_SUM_RHO_F2,
  OCO_SUM_M_F,
  OCO_SUM_RHO_F,
  OCO_SUM_M = OCO_SUM_RHO_F + 3,
  OCO_DRIVING_SUMS = OCO_SUM_M + 3
};

/// The numbers of waves of all modes, within the band or not. Those with fewer than none along x are the others' mirror
/// images.
OCO_INLINE oco_box oco_box_of_modes(oco_driving_settings own) {
  const oco_box modes = {{0, -own.waves[1], -own.waves[2]}, {own.waves[0] + 1, own.waves[1] + 1, own.waves[2] + 1}};
  return modes;
}

/// What its kernels are given. The arrays are in the backend's memory.
typedef struct {
  oco_kick kick;
  oco_mode *modes; ///< one for each of that box

  /// For each number of waves from 0 along an axis, and each of the rank's cells along it: exp(i k x).
  oco_complex *phases[3];
  oco_mode *rows; ///< for each row of cells, and each number of waves along x: the sum of those modes there
} oco_driving_arguments;
