// A problem that only the host can compile, because of line 10.
#include "ordinary_c.h"
#include <stdio.h>

static double longest_step(const oco_setup *setup, oco_point at, const oco_gas *gas) {
  const struct span span = {
      .to = 2,
      .from = 1,
  };
  return fflush(stdout) + span.to;
}

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) { gas->rho = gas->p = 1; }

OCO_PROBLEM = {.initial = initial, .longest_step = longest_step};
