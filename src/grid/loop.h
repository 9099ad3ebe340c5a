// One call of a loop, as the backends get it.
#pragma once
#include "grid/loop_reduce.h"
#include "utils/exact_sum.h"
#include <ocotillo/loop.h>

/// What a reduction has gathered: `exact` for an exact sum, and otherwise `value`.
typedef struct {
  double value;
  oco_exact_sum exact;
} oco_total;

/// What a GPU kernel is compiled for, beside its loop.
typedef struct {
  int dimensions; ///< the last axis along which the box extends
  bool unit;      ///< all views have a stride of 1 along x
  bool apart;     ///< no view that is written overlaps another
  bool striding;  ///< the launch may have fewer blocks than the box has tiles. The GPU's backend decides
} oco_loop_form;

/// Its box is not empty, and its views have been checked. Each array has one entry for each argument.
typedef struct {
  oco_loop *loop;
  oco_box box;
  oco_frame frame;
  oco_loop_form form;
  oco_operand *operands; ///< those of a checked loop point to `guards`
  oco_guard *guards;
  oco_total *totals; ///< the backend adds its terms to these
  bool reduces;
} oco_loop_call;

void oco_loop_on_cpu(const oco_loop_call *call);

/// Returns with the kernel still queued, unless the loop reduces or is checked.
oco_status oco_loop_on_gpu(const oco_loop_call *call, oco_error *err);

/// The text of the kernel "oco_loop_kernel", which the caller frees; NULL if there is no memory.
char *oco_loop_source(const oco_loop *loop, oco_loop_form form, const oco_operand *operands);
