// The record of one step: when it starts and ends, and what its kernels learn. For host and device.
#pragma once
#include "kernels/step.h"
#ifndef __CUDACC_RTC__
#include <math.h>
#endif

/// The exact sums of a step. Each face has two at OCO_SUM_CROSSED, for the mass and the energy that leave through it.
enum {
  OCO_SUM_REPAIRS,
  OCO_SUM_FLOORS,
  OCO_SUM_CEILINGS,
  OCO_SUM_FLOOR_MASS,
  OCO_SUM_FLOOR_ENERGY,
  OCO_SUM_CEILING_ENERGY,
  OCO_SUM_COOLED,
  OCO_SUM_TALLIES,
  OCO_SUM_CROSSED = OCO_SUM_TALLIES + OCO_MAX_TALLIES,
  OCO_SUMS = OCO_SUM_CROSSED + 12
};

/// The maxima of a step. A minimum is kept negated, and a cell is named by its negated place in the whole grid.
enum {
  OCO_PEAK_RATE,      ///< as the verdict's, but of the settled state
  OCO_PEAK_LONGEST,   ///< the problem's limit on the next step
  OCO_PEAK_UNSOUND,   ///< the first cell that is not physical
  OCO_PEAK_SPOILED,   ///< the first that the update hook made so
  OCO_PEAK_BAD_GHOST, ///< the first beside a ghost that the boundary hook made so
  OCO_PEAK_LIMITING,  ///< the first that allows a step no longer than a given one
  OCO_PEAK_ROUND,     ///< the last round of repair that has a flag to answer
  OCO_PEAKS = OCO_MAX_MEASURES
};

/// Why a step is not taken.
enum { OCO_HALT_ARRIVED = 1, OCO_HALT_COLLAPSED, OCO_HALT_FAILED };

typedef struct {
  oco_tick tick;
  double end;     ///< the time when it is over
  double allowed; ///< the longest that it could have been
  oco_verdict verdict;
  double peak[OCO_PEAKS]; ///< each starts at minus infinity
} oco_record;

/// The factor by which the allowed step may fall at once.
#define OCO_COLLAPSE 1e6

/// The longest step that may start from the state that `record` describes.
OCO_INLINE double oco_allowed_step(const oco_record *record, double cfl) {
  const double rate = record->peak[OCO_PEAK_RATE] > 0 ? record->peak[OCO_PEAK_RATE] : record->verdict.rate;
  const double stable = cfl / rate, longest = -record->peak[OCO_PEAK_LONGEST];
  return longest < stable ? longest : stable;
}

/// Plans a step from `t` towards `until`. `before` is what the last step was allowed, or 0.
OCO_INLINE void oco_plan_step(oco_record *record, double t, double until, double allowed, double before) {
  const bool arrives = t + allowed * (1 + 1e-9) >= until; // rounding leaves no sliver for one more step
  record->allowed = allowed;
  record->end = arrives ? until : t + allowed;
  record->tick.t = t;
  record->tick.dt = arrives ? until - t : allowed;
  if (t >= until)
    record->tick.halted = OCO_HALT_ARRIVED;
  else if (allowed * OCO_COLLAPSE < before || record->end == t)
    record->tick.halted = OCO_HALT_COLLAPSED;
}

/// Whether a cell is left that is not physical.
OCO_INLINE bool oco_step_failed(const oco_record *record) {
  return record->verdict.failed || record->peak[OCO_PEAK_UNSOUND] > -INFINITY ||
         record->peak[OCO_PEAK_SPOILED] > -INFINITY || record->peak[OCO_PEAK_BAD_GHOST] > -INFINITY;
}
