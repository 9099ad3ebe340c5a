// Every field zero: a blank snapshot, for another program to fill.
#include <ocotillo/problem.h>

static const char *prepare(oco_setup *setup) {
  return setup->end_time > 0 ? "it sets every field to zero, from which no step can be taken: set tout=0" : NULL;
}

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {}

OCO_PROBLEM = {.prepare = prepare, .initial = initial};
