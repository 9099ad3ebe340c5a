// history.csv: a header, then rows of the time, the step, the fluid's survey and its ledger. Rank 0 writes it.
#pragma once
#include "solver/fluid.h"

/// Makes the file at `path` ready to go on from the fluid's step: rows from that step on are dropped, or all of them
/// unless the fluid `continues` them. Then its row is written, if it is `due` or would be the first. Earlier rows with
/// other columns, or a file that is no history, are moved to a name that ends in .until-STEP. Creates folders.
/// Collective.
oco_status oco_history_begin(MPI_Comm comm, const char *path, oco_fluid *fluid, bool continues, bool due,
                             oco_error *err);

/// Adds a row. Collective.
oco_status oco_history_add(MPI_Comm comm, const char *path, oco_fluid *fluid, oco_error *err);

/// The value that a row would now have in one column, other than the clock's. Collective.
oco_status oco_history_value(oco_fluid *fluid, const char *name, double *out, oco_error *err);

/// NULL if there is none of that name.
const oco_entry *oco_entry_named(const oco_entry *entries, int count, const char *name);

/// The time and step of the last whole row; -1 for both if there is none. Collective.
oco_clock oco_history_end(MPI_Comm comm, const char *path);
