// A file that a run starts from: a snapshot of Ocotillo's or Cholla's, a plain HDF5 file, or particles alone.
#pragma once
#include "driver/fluid.h"
#include <ocotillo/snapshot.h>

/// What the file says. Its texts last until it is closed, and are NULL where it has none.
typedef struct {
  oco_snapshot *file; ///< for further attributes
  const char *path;
  int64_t cells[3];
  bool lacks_gas; ///< it has only particles
  bool had_gas;   ///< but says that the run which wrote it had gas too
  bool mhd, gas_energy;
  int scalars;
  double gamma;                         ///< 0 where it has none
  oco_clock clock;                      ///< zeros where it has none
  bool stepped;                         ///< Ocotillo wrote it after a step
  double outflow[6];                    ///< 1 for each face that was then `outflow`
  double scale_factor;                  ///< 0 where it has none
  double particles[OCO_PARTICLE_KINDS]; ///< how many lie beside it, or -1
  const char *run_id, *configuration, *problem_text;
  const char *macro_flags; ///< how Cholla was built, if Cholla wrote the file
  const char *stop_reason; ///< if a hook ended the run there
  const char *droppable;   ///< the value of the key drop_fields, or NULL. It is the caller's to set
  bool ending_is_due;      ///< of its last step
} oco_start;

/// Opens and checks the snapshot at `path`, with or without the file that marks it as whole. Collective.
oco_status oco_start_open(MPI_Comm comm, const char *path, oco_start *start, oco_error *err);

/// The same for snapshot `number` under `indir`, per rank or joined, in either folder layout. Failing that, it takes
/// the particles of that number alone. Collective.
oco_status oco_start_find(MPI_Comm comm, const char *indir, int64_t number, oco_start *start, oco_error *err);

/// The same for Cholla's start for a cube of this `length` under `indir`, with copies of which it fills the `grid`.
oco_status oco_start_find_tile(MPI_Comm comm, const char *indir, double length, const oco_grid_options *grid,
                               oco_start *start, oco_error *err);

/// Opens what `model` has open, on other ranks. Collective.
oco_status oco_start_reopen(MPI_Comm comm, const oco_start *model, oco_start *start, oco_error *err);

/// Accepts a start of zeros, or one that failed to open.
void oco_start_close(oco_start *start);

/// Reads an attribute, and leaves `*value` alone if the file has none of that name.
oco_status oco_start_optional(const oco_start *start, const char *name, oco_type type, int count, void *value,
                              oco_error *err);

/// Fails, since that `value` of an attribute is not in its `range`.
oco_status oco_start_refuse_attribute(const oco_start *start, const char *name, double value, const char *range,
                                      oco_error *err);
