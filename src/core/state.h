// The state of a fluid on one rank: its variables and its clock, as the hydro and the packages see them.
#pragma once
#include "core/package.h"
#include "core/waits.h"
#include <ocotillo/particles.h>

enum { OCO_MOST_PACKAGES = 16 };

typedef struct {
  double t, dt; ///< dt is the last step taken
  int64_t step;
} oco_clock;

/// The furthest that the run has gone so far.
typedef struct {
  double field; ///< the largest B^2, whose round-off stays in div B when the field has gone; NaN if not known
  double step;  ///< the longest
  oco_bounds fractions[OCO_MAX_SCALARS];
} oco_extremes;

/// All are 1 in a box that does not expand.
typedef struct {
  double scale_factor; ///< of the latest density
  double drag[2];      ///< the share of a peculiar velocity that each half of the step in hand leaves
} oco_expansion;

/// A package that is on.
typedef struct {
  const oco_package *hooks;
  void *self;
} oco_instance;

struct oco_state {
  const oco_grid *grid;
  const oco_geometry *geometry;
  MPI_Comm comm;
  bool on_gpu, alone;     ///< `alone` if there is no other rank
  bool queues_reductions; ///< the ranks agree on a record within the GPU's queue
  oco_box real;
  oco_fluid_options options;
  oco_problem *problem;
  oco_instance packages[OCO_MOST_PACKAGES + 1]; ///< up to one with no hooks

  oco_field *now, *next; ///< the evolved variables: the last good state, and room for the one after it
  oco_field *start;      ///< what the integrator starts from: `now`, unless a package has worked on that first
  oco_field *auxiliary[OCO_MOST_AUXILIARY];
  oco_field *mass_fluxes;                       ///< if the scheme stores them
  oco_particles *particles[OCO_PARTICLE_KINDS]; ///< NULL unless a package has made them
  oco_clock clock;
  oco_expansion expansion;
  oco_extremes extremes;
  double step_limits[OCO_MOST_CAUSES], longest_step; ///< by oco_limit_step: that of each cause, and the least

  /// What was asked to follow the last step. A package that `needs_host` may add to it in `commit`.
  oco_requests requests;
  bool ending_is_due; ///< the last step was accepted, but a package's `end_step` has failed

  oco_pass pass;               ///< what all kernels are given, as it stands for the step in hand
  struct oco_records *records; ///< see records.h
  struct oco_passes *passes;   ///< see passes.h
  struct oco_sweeps *sweeps;   ///< see kernels/sweeps.h
  int queued_rounds;           ///< of flux correction, behind the sweeps of each step that is being queued

  oco_waits waits;
  oco_error trouble; ///< this rank's first failure since the ranks last agreed
};

/// The `err` for queued work. A rank that fails there goes on, so that no other waits for it, until they next agree.
static inline oco_error *oco_trouble(oco_state *state) { return state->trouble.code ? NULL : &state->trouble; }

/// Whether a hook has ended the run.
static inline bool oco_is_stopped(const oco_state *state) { return *state->requests.stop; }

/// Loops the pointer `it` over the packages that are on.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `it` is declared here
#define OCO_EACH_PACKAGE(state, it) for (const oco_instance *it = (state)->packages; it->hooks; it++)

/// Given zeros: makes the fields, which start as zeros, and describes the pass. Borrows `grid` and `problem`.
/// Collective. Free it after a failure too.
oco_status oco_state_create(oco_state *state, const oco_grid *grid, const oco_fluid_options *options,
                            oco_problem *problem, oco_error *err);
void oco_state_free(oco_state *state);

/// What that takes on the rank with this geometry, messages included. A double, so that it cannot overflow.
double oco_state_bytes(const oco_geometry *geometry, const oco_fluid_options *options);

/// One more field of the shape of `now`, for stages, and its size. One that is `exchanged` can take the place of `now`.
/// Collective.
oco_status oco_state_create_copy(const oco_state *state, bool exchanged, oco_field **out, oco_error *err);
double oco_state_copy_bytes(const oco_geometry *geometry, const oco_fluid_options *options, bool exchanged);

/// Sets a limit on the steps that no cell is to blame for, in place of the last of that `cause`. INFINITY is none. All
/// ranks must give the same, from `create`, `derive` or `load`, or if the package `needs_host` from `commit`.
void oco_limit_step(oco_state *state, int cause, double longest);

/// Where a variable of the registry lies, until the next step.
typedef struct {
  oco_field *field;
  int index;
} oco_location;
oco_location oco_locate(const oco_state *state, int variable);

/// The real cells and all their ghosts.
oco_box oco_all_cells(const oco_state *state);

/// The cells just above a face of the whole grid, or with `shift` -1 just below it, if this rank has them.
oco_box oco_layer_at_face(const oco_state *state, int face, int shift);

/// Calls an exchange or one of its halves, and counts the time.
void oco_timed_exchange(oco_state *state, oco_status (*part)(oco_field *, oco_error *), oco_field *field);

oco_extremes oco_no_extremes(void);
