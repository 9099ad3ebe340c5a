// An empty working folder for a test.
#pragma once
#include "utils/files.h"
#include <libgen.h>
#include <limits.h>
#include <ocotillo/ranks.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char scratch_folder[PATH_MAX];

static inline int world_rank(void) { return oco_rank(MPI_COMM_WORLD); }

static inline bool scratch_is_shared(void) {
  int started, ended;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started && !ended;
}

/// Makes the folder and enters it. While MPI runs, all ranks share one, and the call is collective.
static inline void enter_scratch(void) {
  snprintf(scratch_folder, sizeof scratch_folder, "%s/ocotillo-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  if ((!scratch_is_shared() || world_rank() == 0) && !mkdtemp(scratch_folder)) abort();
  if (scratch_is_shared()) MPI_Bcast(scratch_folder, sizeof scratch_folder, MPI_CHAR, 0, MPI_COMM_WORLD);
  if (chdir(scratch_folder) != 0) abort();
}

/// The same, with a cache of the test's own in it.
static inline void enter_scratch_with_cache(void) {
  enter_scratch();
  setenv("OCOTILLO_CACHE", "cache", 1);
}

/// Removes it with all that it holds. Collective likewise.
static inline void remove_scratch(void) {
  if (scratch_is_shared()) MPI_Barrier(MPI_COMM_WORLD);
  if (!scratch_is_shared() || world_rank() == 0) oco_remove_tree(scratch_folder);
}

/// Makes the file's folders too.
static inline void write_text(const char *path, const char *text) {
  char parent[PATH_MAX];
  snprintf(parent, sizeof parent, "%s", path);
  FILE *file = oco_make_folders(dirname(parent), 0700) ? fopen(path, "w") : NULL;
  if (!file || fputs(text, file) < 0 || fclose(file) != 0) abort();
}
