// A rough flow, and no more.
#include "rough.h"

OCO_PROBLEM = {.keys = OCO_KEYS(settings, keys), .prepare = prepare, .initial = initial};
