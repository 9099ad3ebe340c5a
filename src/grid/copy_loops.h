// The loops that copy one view to another.
#pragma once
#include <ocotillo/loop.h>

#define COPY_LOOP(name, to_type, from_type)                                                                            \
  OCO_LOOP(name, (OCO_OUT(to_type, to), OCO_IN(from_type, from)), OCO_AT(to, i, j, k) = OCO_AT(from, i, j, k);)
COPY_LOOP(copy_doubles, double, double);
COPY_LOOP(copy_floats, float, float);
COPY_LOOP(copy_int32s, int32_t, int32_t);
COPY_LOOP(copy_int64s, int64_t, int64_t);
COPY_LOOP(narrow, float, double);
COPY_LOOP(widen, double, float);
