// Uniform gas.
#include "state.h"

typedef struct {
  state gas;
} settings;

static const oco_key keys[] = {FLOW_KEYS(gas, "", ""), FIELD_KEYS(gas, "", "")};

static const char *prepare(oco_setup *setup) {
  const settings *key = oco_keys(setup);
  return admit_background(setup, &key->gas);
}

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
  take_state(gas, &key->gas);
}

OCO_PROBLEM = {.keys = OCO_KEYS(settings, keys), .prepare = prepare, .initial = initial};
