// A call that waits on the host for other ranks, and would wait for ever for one that has failed. It runs on a thread
// that can be left behind.
#pragma once
#include "grid/transport/alarm.h"

/// The first member of a block from malloc, which holds all that the call uses.
typedef struct oco_errand oco_errand;
struct oco_errand {
  oco_status (*call)(oco_errand *self, oco_error *err);
  void (*undo)(oco_errand *self); ///< on its thread, if it ends after it was left behind
  oco_error failure;
  _Atomic int released; ///< by so many of its two threads
};

/// Makes the call, with the GPU current, and listens for the alarm meanwhile. If that comes first, `*heard` is set,
/// `err` has its message, and the block is no longer the caller's.
oco_status oco_errand_run(oco_errand *errand, oco_alarm *alarm, bool *heard, oco_error *err);
