// The fluid solver, driven by the caller's own program. It writes files only in oco_solver_run and oco_solver_save.
#pragma once
#include <ocotillo/grid.h>
#include <ocotillo/view.h>

typedef struct oco_solver oco_solver;

/// Creates a solver and its start state on the ranks of `comm`. Collective. On failure `*out` is NULL.
/// `path` names a parameter file. `keys` holds lines as in such a file, which override it and earlier lines. Either
/// may be NULL. Files named in `keys` are found as those on the program's command line are. The keys are the program's,
/// but those of output, `n_steps_limit` and `wall_limit` act only in oco_solver_run. Nothing else needs `tout`, which
/// also gives a problem its `end_time`; that is 1e300 without it.
OCO_API oco_status oco_solver_create(MPI_Comm comm, const char *path, const char *keys, oco_solver **out,
                                     oco_error *err);

/// The same, but the keys need name no start. The state is then zeros, for oco_solver_set to fill.
OCO_API oco_status oco_solver_create_blank(MPI_Comm comm, const char *path, const char *keys, oco_solver **out,
                                           oco_error *err);

/// Accepts NULL. Collective.
OCO_API void oco_solver_destroy(oco_solver *solver);

/// What the program would warn of in these keys and their problem, one a line; empty if nothing. Lasts as long as the
/// solver.
OCO_API const char *oco_solver_warnings(const oco_solver *solver);

/// Every key with the value that the solver took, as a parameter file. Lasts as long as the solver.
OCO_API const char *oco_solver_configuration(const oco_solver *solver);

/// This rank's values of one primitive variable, as doubles or floats, in any layout and space.
typedef struct {
  const char *name;
  oco_view view;
} oco_primitive;

/// Replaces the gas with the one that `count` arrays describe, and checks it as any start is. The clock and the totals
/// go on. Collective. On failure the state is as it was. What is not given is 0. The names are:
///
///   density, pressure    required, but an isothermal gas takes no pressure
///   velocity_x, ...
///   NAME_fraction        a scalar's mass fraction, by its field's name or by the problem's for it
///   magnetic_x, ...      on the faces across that axis, so with one more value along it
///   potential_x, ...     on the edges along that axis, so with one more along the two others. Its curl is added to B
///
/// A collapsed axis always has one value. A face that two ranks share, or the two ends of a periodic axis, takes the B
/// that it has as a cell's lower face. The values that a problem's hooks give lead to the same bits here.
OCO_API oco_status oco_solver_set(oco_solver *solver, const oco_primitive *arrays, int count, oco_error *err);

/// Takes `steps` steps, each as long as stability allows. Collective. On failure the state is the last good one.
OCO_API oco_status oco_solver_step(oco_solver *solver, int64_t steps, oco_error *err);

/// Takes steps until the time is exactly `time`. Collective. On failure the state is the last good one.
OCO_API oco_status oco_solver_advance(oco_solver *solver, double time, oco_error *err);

/// Goes on to `tout` and writes the program's outputs, of which the first is of the present state. Where `wall_limit`
/// or a callback stops it sooner, it writes a checkpoint and `*finished` is false. It then keeps the lock on `outdir`,
/// as after a failed step, and a further call goes on. Collective.
OCO_API oco_status oco_solver_run(oco_solver *solver, bool *finished, oco_error *err);

/// What the three calls above do between steps, on every rank. Either function may be NULL, and neither may take steps.
/// If one returns true on any rank, the call ends there on all, with OCO_OK.
typedef struct {
  void *context;

  /// After each step whose count is a multiple of `every`, and before any output of that step. It may change the state,
  /// through views that last until it returns; one that it leaves unphysical ends the call with OCO_ERR_INPUT.
  bool (*steer)(void *context);
  int64_t every; ///< 1 unless it is positive

  /// After each batch of steps that suits the backend, which is brief. It must not touch the fields.
  bool (*watch)(void *context);
} oco_solver_callbacks;

/// Copies `callbacks`, in place of any earlier ones. NULL stands for none. All ranks must give the same.
OCO_API void oco_solver_set_callbacks(oco_solver *solver, const oco_solver_callbacks *callbacks);

/// Checks the state, and writes a snapshot of it to `path` and its parts beside that, as the program does. Makes the
/// folders. Unless it may `overwrite`, it fails where there is such a file already. Collective.
OCO_API oco_status oco_solver_save(oco_solver *solver, const char *path, bool overwrite, oco_error *err);

/// The reason for which a problem's hook has ended the run, or NULL. The call that was taking steps then returns OCO_OK
/// early, and oco_solver_run has finished. Further steps are refused. Lasts as long as the solver.
OCO_API const char *oco_solver_stop_reason(const oco_solver *solver);

OCO_API double oco_solver_time(const oco_solver *solver);

/// The time at which oco_solver_run ends: `tout`, or in an expanding box that of the last scale factor.
OCO_API double oco_solver_end_time(const oco_solver *solver);

/// How many steps have been taken since time 0.
OCO_API int64_t oco_solver_step_count(const oco_solver *solver);

/// Lasts as long as the solver.
OCO_API const oco_grid *oco_solver_grid(const oco_solver *solver);

/// The name of field number `n`, from 0, or NULL if there are fewer. Lasts as long as the solver.
OCO_API const char *oco_solver_field_name(const oco_solver *solver, int n);

/// The same for the columns of the `kind` "particles" or "tracers": particle_IDs, pos_x and so on.
OCO_API const char *oco_solver_column_name(const oco_solver *solver, const char *kind, int n);

/// This rank's real values of one field, under its name in a snapshot: density, momentum_x, Energy, magnetic_x,
/// GasEnergy, scalar0 and so on. The view has rank 3, is in the backend's memory and the run's precision, and lasts
/// until the next step, which starts from whatever was written to it. With dual energy, heat must be added to both
/// Energy and GasEnergy. Not collective.
///
/// A name such as particles/pos_x or tracers/particle_IDs gives a view of rank 1 over this rank's particles. It cannot
/// be held: it lasts until the next collective call.
OCO_API oco_status oco_solver_view(oco_solver *solver, const char *name, oco_view *out, oco_error *err);

/// The same, for a view that will not be written to. This spares the next step a pass over the cells to check them.
OCO_API oco_status oco_solver_read(const oco_solver *solver, const char *name, oco_view *out, oco_error *err);

/// Whether a field follows from the others, as the potential does. What is written to it is lost.
OCO_API bool oco_solver_is_derived(const oco_solver *solver, const char *name);

/// Brings those up to date with what has been written to the others. Steps, measures and saves do so too. Collective.
OCO_API oco_status oco_solver_derive(oco_solver *solver, oco_error *err);

typedef enum { OCO_HOLD_NONE, OCO_HOLD_TO_READ, OCO_HOLD_TO_WRITE } oco_hold;

/// While any rank holds its views, they outlast steps, and show the present state after each call and within `steer`.
/// Each time that follows an odd number of steps, it costs a copy of the state. Not collective.
OCO_API void oco_solver_hold(oco_solver *solver, oco_hold hold);

/// The present value of a column of the history after `dt`: a total, an extreme, a count, or a problem's tally or
/// measure. Collective.
OCO_API oco_status oco_solver_measure(oco_solver *solver, const char *name, double *out, oco_error *err);
