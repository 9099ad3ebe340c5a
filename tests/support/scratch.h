// An empty working folder for a test, which all its ranks share.
#pragma once
#include <ftw.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *where) {
  (void)about, (void)kind, (void)where;
  return remove(path);
}

static inline int world_rank(void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static char scratch_folder[4096];

/// Makes the folder and enters it. Collective.
static inline void enter_scratch(void) {
  snprintf(scratch_folder, sizeof scratch_folder, "%s/ocotillo-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  if (world_rank() == 0 && !mkdtemp(scratch_folder)) abort();
  MPI_Bcast(scratch_folder, sizeof scratch_folder, MPI_CHAR, 0, MPI_COMM_WORLD);
  if (chdir(scratch_folder) != 0) abort();
}

/// Removes it with all that it holds. Collective.
static inline void remove_scratch(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (world_rank() == 0) nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
