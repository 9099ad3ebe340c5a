// A fluid on a grid, and its steps. Every call that takes `err` is collective, and fails on all ranks or none.
#pragma once
#include "core/ledger.h"

typedef struct oco_fluid oco_fluid;

/// Where this rank's steps have spent their time, in seconds.
typedef struct {
  double compute, exchange; ///< see core/waits.h
} oco_fluid_times;

/// `options` must have been declared for `problem`. Borrows that and `grid`, whose ghosts must be the options' at
/// least. The state starts as zeros.
oco_status oco_fluid_create(const oco_grid *grid, const oco_fluid_options *options, oco_problem *problem,
                            oco_fluid **out, oco_error *err);
void oco_fluid_destroy(oco_fluid *fluid);

/// The most that a fluid keeps on the rank with this geometry. A double, so that it cannot overflow.
double oco_fluid_bytes(const oco_geometry *geometry, const oco_fluid_options *options);

/// What more it takes while it makes a start.
double oco_fluid_start_bytes(const oco_geometry *geometry, const oco_fluid_options *options);

/// Its fields, options, clock and extremes. A start may write to these, and oco_fluid_prepare must then follow.
oco_state *oco_fluid_state(oco_fluid *fluid);

/// The instruction set or the form of the GPU kernels, for the banner.
const char *oco_fluid_kernels(const oco_fluid *fluid);
oco_fluid_times oco_fluid_get_times(const oco_fluid *fluid);

/// Says that the state comes from steps in single precision, whose range it need then not be checked against.
void oco_fluid_prove(oco_fluid *fluid);

/// Makes each face that is `undecided` an outflow face if the gas flows in through all of it, and else a diode. Until
/// the first step, oco_fluid_prepare does so again.
oco_status oco_fluid_choose_faces(oco_fluid *fluid, oco_error *err);

/// Once the gas and the clock are set: has the packages add their part of the start, chooses the faces, and derives.
/// See core/package.h for `loaded`.
oco_status oco_fluid_complete_start(oco_fluid *fluid, unsigned loaded, oco_error *err);

/// Works out what follows from gas that was set from outside, such as its potential. oco_fluid_prepare does so too.
oco_status oco_fluid_derive(oco_fluid *fluid, oco_error *err);

/// Checks a state that was set or changed from outside, and finds its time step. It must precede the next step.
oco_status oco_fluid_prepare(oco_fluid *fluid, oco_error *err);

/// Takes one to `most` steps, as many as suit one brief call, and never passes the time `until`. `*request` rides on
/// the step's reduction, and returns as the largest that any rank gave. On failure the state is the last good one.
oco_status oco_fluid_advance(oco_fluid *fluid, double until, int64_t most, int *request, oco_error *err);

/// If the last step failed after it was accepted, as in a hook on particles, does the rest of it. So does
/// oco_fluid_advance, in place of new steps. Collective.
oco_status oco_fluid_end_step(oco_fluid *fluid, oco_error *err);

/// Fills the state's ghosts, for whoever would read them between steps. It changes no later result.
oco_status oco_fluid_fill_ghosts(oco_fluid *fluid, oco_error *err);

/// Brings the variables that are only `shown` up to date.
oco_status oco_fluid_before_output(oco_fluid *fluid, oco_error *err);

/// The history's columns, in the order of their declaration: the totals since time 0, and the measures of the present
/// state. The entries last until the next call of the same function.
oco_status oco_fluid_totals(oco_fluid *fluid, const oco_entry **entries, int *count, oco_error *err);
oco_status oco_fluid_measures(oco_fluid *fluid, const oco_entry **entries, int *count, oco_error *err);

/// Starts the total of that name from a saved value, and ignores a name that it does not keep.
void oco_fluid_restore(oco_fluid *fluid, const oco_entry *entry);
