// A loaded problem: a set-up or a user's file, with any built-in boundary and gravity field that the keys add.
#pragma once
#include <ocotillo/problem.h>

typedef enum { OCO_MEASURE_SUM, OCO_MEASURE_MIN, OCO_MEASURE_MAX } oco_measure_kind;

typedef struct {
  /// For the host; NULL where the problem has none.
  oco_initial_hook *initial;
  oco_potential_hook *potential;
  oco_boundary_hook *boundary;
  oco_gravity_hook *gravity;
  oco_update_hook *update;
  oco_longest_step_hook *longest_step;
  oco_measure_hook *measure;
  oco_each_step_hook *each_step;

  /// To follow a kernel's text. It defines the device function oco_hook_NAME for each of boundary, gravity, update,
  /// longest_step and measure that is not NULL above.
  char *device_text;

  /// The start of a block that holds no pointers, so that a copy serves the GPU. Keys and tables lie in it too.
  oco_setup *setup;
  size_t setup_bytes;

  int tallies, measures, memos; ///< `memos` is how much of the memo is in use
  const char *tally_names[OCO_MAX_TALLIES], *measure_names[OCO_MAX_MEASURES];
  oco_measure_kind measure_kinds[OCO_MAX_MEASURES];
} oco_problem;
