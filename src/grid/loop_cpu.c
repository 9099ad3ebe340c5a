// Runs a loop on the CPU. Each thread takes an equal run of the box's indices, as it does of a new array's pages.
#include "grid/loop.h"
#include <omp.h>

enum {
  BATCH = 256,            ///< terms of a reduction that a row writes at once, so that they stay in the nearest cache
  LANES = 16,             ///< independent results, which fill vectors and hide the latency of an addition
  WORTH_THREADING = 2048, ///< iterations
};

/// One thread's part in one reduction.
typedef struct {
  _Alignas(64) double terms[BATCH];
  double lanes[LANES];
  oco_exact_window window;
  oco_exact_sum exact;
} reducer;

static void start(reducer *part, oco_role role) {
  *part = (reducer){0};
  for (int n = 0; n < BATCH; n++) part->terms[n] = oco_identity(role);
  for (int lane = 0; lane < LANES; lane++) part->lanes[lane] = oco_identity(role);
}

/// Terms past `count` hold the identity, so whole vectors can be taken.
static inline __attribute__((always_inline)) void fold_lanes(reducer *part, oco_role role, int64_t count) {
  double lanes[LANES];
  memcpy(lanes, part->lanes, sizeof lanes);
  for (int64_t first = 0; first < count; first += LANES)
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
      lanes[lane] = oco_combine(role, lanes[lane], part->terms[first + lane]);
      part->terms[first + lane] = oco_identity(role);
    }
  memcpy(part->lanes, lanes, sizeof lanes);
}

static void fold_exactly(reducer *part, int64_t count) {
  oco_exact_window window = part->window;
  for (int64_t n = 0; n < count; n++) {
    oco_exact_gather(&window, &part->exact, part->terms[n]);
    part->terms[n] = 0;
  }
  part->window = window;
}

/// Takes in the first `count` terms, and clears them for the next batch.
OCO_CLONED_ static void fold(reducer *part, oco_role role, int64_t count) {
  switch (role) {
  case OCO_ROLE_SUM: fold_lanes(part, OCO_ROLE_SUM, count); break;
  case OCO_ROLE_MIN: fold_lanes(part, OCO_ROLE_MIN, count); break;
  case OCO_ROLE_MAX: fold_lanes(part, OCO_ROLE_MAX, count); break;
  case OCO_ROLE_EXACT_SUM: fold_exactly(part, count); break;
  default: break;
  }
}

static void finish(reducer *part, oco_role role, oco_total *total) {
  for (int lane = 0; lane < LANES; lane++) total->value = oco_combine(role, total->value, part->lanes[lane]);
  if (role != OCO_ROLE_EXACT_SUM) return;
  oco_exact_flush(&part->window, &part->exact);
  oco_exact_merge(&total->exact, &part->exact);
}

/// Runs the iterations from place `first` in the box up to place `end`. `parts` is NULL if nothing is reduced.
static void run_rows(const oco_loop_call *call, const oco_operand *operands, reducer *parts, int64_t first,
                     int64_t end) {
  const oco_loop *loop = call->loop;
  const oco_box box = call->box;
  const oco_index at = oco_box_unflatten(box, first);
  oco_loop_row row = {at.i, at.i, at.j, at.k, call->form.unit, &call->frame, operands};
  for (int64_t left = end - first; left > 0; left -= row.end - row.first) {
    row.first = row.end;
    if (row.first == box.hi[0]) {
      row.first = box.lo[0];
      if (++row.j == box.hi[1]) row.j = box.lo[1], row.k++;
    }
    const int64_t most = parts && left > BATCH ? BATCH : left;
    row.end = box.hi[0] - row.first < most ? box.hi[0] : row.first + most;
    loop->run_row(&row);
    for (int n = 0; parts && n < loop->count; n++)
      if (oco_role_reduces(loop->arguments[n].role)) fold(&parts[n], loop->arguments[n].role, row.end - row.first);
  }
}

/// All threads of the team must call it.
static void run_and_reduce(const oco_loop_call *call, int64_t first, int64_t end) {
  const oco_loop *loop = call->loop;
  reducer parts[loop->count];
  oco_operand operands[loop->count];
  for (int n = 0; n < loop->count; n++) {
    operands[n] = call->operands[n];
    if (!oco_role_reduces(loop->arguments[n].role)) continue;
    start(&parts[n], loop->arguments[n].role);
    operands[n].data = parts[n].terms;
  }
  run_rows(call, operands, parts, first, end);

  const int threads = omp_get_num_threads();
#pragma omp for ordered schedule(static, 1) // so that a plain sum repeats from one call to the next
  for (int thread = 0; thread < threads; thread++)
#pragma omp ordered
    for (int n = 0; n < loop->count; n++)
      if (oco_role_reduces(loop->arguments[n].role)) finish(&parts[n], loop->arguments[n].role, &call->totals[n]);
}

void oco_loop_on_cpu(const oco_loop_call *call) {
  const int64_t count = oco_box_count(call->box);
#pragma omp parallel if (count >= WORTH_THREADING)
  {
    // Shares are whole cache lines, so that a thread's vectors are aligned if the array's are.
    const int64_t share = (count / omp_get_num_threads() / LANES + 1) * LANES, first = share * omp_get_thread_num();
    const int64_t end = first + share < count ? first + share : count;
    if (call->reduces)
      run_and_reduce(call, first, end);
    else
      run_rows(call, call->operands, NULL, first, end);
  }
}
