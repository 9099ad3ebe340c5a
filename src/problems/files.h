// The files that a problem names: its C text and its tables.
#pragma once
#include <ocotillo/problem.h>
#include <ocotillo/status.h>

/// Where a relative path is sought, in order. The list ends with NULL, and the working folder follows it.
typedef const char *const *oco_folders;

/// The text of a problem file. Its holder frees each member.
typedef struct {
  char *code;   ///< with the files that it includes between quotes in their places, and #line marks
  char *record; ///< those files as they are, one after another
  char *folder; ///< where it was found
} oco_problem_text;

/// Reads a user's file on rank 0 for all. Collective.
oco_status oco_problem_text_read(MPI_Comm comm, oco_folders folders, const char *name, oco_problem_text *text,
                                 oco_error *err);

/// The code of a file in builtin/, or NULL if memory is short. The caller frees it.
char *oco_builtin_code(const char *name);

/// Reads `table->file` on rank 0 for all, and fills in the table but for its offset. The caller frees `*numbers`.
/// Collective.
oco_status oco_table_read(MPI_Comm comm, oco_folders folders, oco_table *table, double **numbers, oco_error *err);

/// Finds and reads a text file, on this rank alone. `what` says in messages what it is for. The caller frees `*text`
/// and `*path`.
oco_status oco_text_find(oco_folders folders, const char *name, const char *what, char **text, char **path,
                         oco_error *err);

/// Agrees on `status`, then gives every rank a copy of rank 0's string. Collective.
oco_status oco_text_share(MPI_Comm comm, oco_status status, char **text, oco_error *err);
