// The snapshots that a list of paths stands for.
#pragma once
#include <ocotillo/status.h>

/// Starts as zeros.
typedef struct {
  char **paths;
  int count;
} oco_series;

/// Adds `path`, or if it is a folder, each snapshot N.h5 and N/N.h5 in it by rising N; Cholla's, which are only parts,
/// too. Ocotillo's parts without their N.h5 are unfinished or abandoned, and count only if there is nothing else. A
/// folder with none is an error.
oco_status oco_series_add(oco_series *series, const char *path, oco_error *err);
void oco_series_free(oco_series *series);
