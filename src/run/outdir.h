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
  oco_saved newest;   ///< of those that are marked as whole
  oco_saved unmarked; ///< the last snapshot that has parts, as Cholla's have, whether or not it is marked
  bool occupied;      ///< by an output of any kind
} oco_inventory;

/// A folder that does not exist is empty.
oco_status oco_outdir_survey(const oco_config *config, oco_inventory *inventory, oco_error *err);

/// The file that marks `saved` as whole.
oco_path oco_saved_path(const oco_config *config, oco_saved saved);

/// Removes the files of the outputs from `number` on.
oco_status oco_outdir_remove_outputs(const oco_config *config, int64_t number, oco_error *err);

/// Removes every checkpoint but the newest two whole ones up to `step`.
oco_status oco_outdir_prune_checkpoints(const oco_config *config, int64_t step, oco_error *err);
