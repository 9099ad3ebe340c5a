// What the host and a loop's GPU kernel agree on.
#pragma once
#include "grid/loop_reduce.h"
#include "utils/exact_sum.h"

enum {
  OCO_LOOP_THREADS = 256,
  OCO_LOOP_DEPTH = 4, ///< iterations that a thread has in flight, along the box's last axis
};

/// The kernel's first parameter. The arrays have an entry for each argument of the loop.
typedef struct {
  oco_box box;
  oco_frame frame;
  double *partials; ///< what each block has reduced, an argument's blocks side by side
  oco_exact_sum *exact;
} oco_loop_launch;
