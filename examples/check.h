// How the examples end on an error. The library itself never prints or exits.
#pragma once
#include <ocotillo/status.h>
#include <stdio.h>
#include <stdlib.h>

static oco_error err;

static inline void check(oco_status status) {
  if (status == OCO_OK) return;
  fprintf(stderr, "error: %s\n", err.message);
  exit(1);
}
