// What an output folder holds. `config` says where it is. One rank calls these.
#pragma once
#include "io/paths.h"
#include "run/config.h"

/// A snapshot or a checkpoint.
typedef struct {
  int64_t number; ///< of the snapshot, or of the last output before the checkpoint; -1 if there is no such thing
  int64_t step;   ///< of a checkpoint; -1 for a snapshot
} oco_saved;

typedef struct {
  oco_saved newest;  ///< of Ocotillo's that are marked as whole
  oco_saved foreign; ///< if there is none: the last snapshot that Cholla or another program wrote
  oco_saved start;   ///< the one that the run's start file is, by whatever path or link
  bool occupied;     ///< by an output of any kind
} oco_inventory;

/// A folder that does not exist is empty. `start` may be NULL.
oco_status oco_outdir_survey(const oco_config *config, const char *start, oco_inventory *inventory, oco_error *err);

/// Whether outdir can be written to, or made.
oco_status oco_outdir_check_writable(const oco_config *config, oco_error *err);

/// The file that marks `saved` as whole.
oco_path oco_saved_path(const oco_config *config, oco_saved saved);

// These remove only files that Ocotillo wrote. Where an output's folder is a link, they remove the link instead.

/// Removes the outputs from `number` on.
oco_status oco_outdir_remove_outputs(const oco_config *config, int64_t number, oco_error *err);

/// Takes the marks from the snapshots from `number` on, so that no run resumes from them. Their parts stay, and one
/// that was joined in its place is renamed to N.h5.abandoned.
oco_status oco_outdir_unmark_snapshots(const oco_config *config, int64_t number, oco_error *err);

/// Removes every checkpoint but the newest two whole ones up to `step`, and the drafts that a kill has left. Nothing
/// may be under way.
oco_status oco_outdir_prune_checkpoints(const oco_config *config, int64_t step, oco_error *err);
