// A fluid's snapshot in Cholla's form, and the names and attributes that the other products share with it.
#pragma once
#include "driver/fluid.h"
#include "io/paths.h"
#include "io/writer.h"

/// Each entry of the ledger is an attribute, with this before its name.
#define OCO_LEDGER_PREFIX "ledger_"

/// Among the `Macro Flags` of a run with no gas.
#define OCO_NO_GAS_FLAG "ONLY_PARTICLES"

/// Attributes: 1 for each of the six faces that is `outflow`, else 0; the largest B^2 so far; a scalar's range.
#define OCO_OUTFLOW_FACES "outflow_faces"
#define OCO_LARGEST_FIELD "largest_b_squared"
oco_path oco_range_attribute(const char *scalar);

/// Attributes: the longest step so far; the names of the variables that are only `shown`, between blanks; and where a
/// hook asked for them after the last step, 1 for an output and the reason for the run's end.
#define OCO_LONGEST_DT "longest_dt"
#define OCO_SHOWN_FIELDS "shown_fields"
#define OCO_ASKED_FOR_OUTPUT "asked_for_output"
#define OCO_STOP_REASON "stop_reason"

/// An attribute of a checkpoint whose last step failed after it was accepted.
#define OCO_ENDING_IS_DUE "ending_is_due"

/// `outdir`/N/N`kind`.h5, or if `flat`, `outdir`N`kind`.h5.
oco_path oco_product_path(const char *outdir, bool flat, int64_t number, const char *kind);

/// Adds the attributes that every product has: the clock, gamma, the units and the physics.
void oco_describe_fluid(oco_fluid *fluid, oco_attributes *list);

/// The attribute that holds the problem's name for a scalar, whose datasets go by its number.
oco_path oco_scalar_name_attribute(int scalar);

/// Adds those attributes.
void oco_describe_scalars(const oco_problem *problem, oco_attributes *list);

/// What a snapshot records beside the fluid. Any may be NULL.
typedef struct {
  const char *configuration;
  const char *problem_text;
  const oco_attributes *more;
  bool without_particles;
} oco_snapshot_notes;

/// Submits the saved variables, the clock, the totals and what the packages add to the writer. Collective.
oco_status oco_fluid_save(oco_writer *writer, oco_fluid *fluid, const char *path, const oco_snapshot_notes *notes,
                          oco_error *err);

/// Writes only the particles of such a snapshot, and has finished on return. Collective.
oco_status oco_save_particles(const oco_writer *writer, oco_fluid *fluid, const char *snapshot,
                              const oco_snapshot_notes *notes, oco_error *err);
