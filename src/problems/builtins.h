// The problem files that are built into the library.
#pragma once
#include <ocotillo/problem.h>

typedef struct {
  const char *name;             ///< the value of `init` or `custom_bcnd` that chooses it
  const char *source;           ///< its name among the embedded files
  const oco_problem_file *file; ///< NULL for a set-up that is known by name only
  const char *lacks;            ///< physics that it needs to take a step, and that Ocotillo does not have; or NULL
} oco_builtin;

/// The set-ups, which end with a NULL name.
extern const oco_builtin oco_builtin_setups[];

/// Whether any set-up has this key, in any letter case.
bool oco_is_setup_key(const char *name);
