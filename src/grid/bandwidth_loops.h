// BabelStream's five kernels, in both precisions.
#pragma once
#include <ocotillo/loop.h>

#define FACTOR 0.4

#define KERNELS(real)                                                                                                  \
  OCO_LOOP(copy_##real, (OCO_IN(real, a), OCO_OUT(real, c)), OCO_AT(c, i) = OCO_AT(a, i););                            \
  OCO_LOOP(mul_##real, (OCO_OUT(real, b), OCO_IN(real, c)), OCO_AT(b, i) = (real)FACTOR * OCO_AT(c, i););              \
  OCO_LOOP(add_##real, (OCO_IN(real, a), OCO_IN(real, b), OCO_OUT(real, c)),                                           \
           OCO_AT(c, i) = OCO_AT(a, i) + OCO_AT(b, i););                                                               \
  OCO_LOOP(triad_##real, (OCO_OUT(real, a), OCO_IN(real, b), OCO_IN(real, c)),                                         \
           OCO_AT(a, i) = OCO_AT(b, i) + (real)FACTOR * OCO_AT(c, i););                                                \
  OCO_LOOP(dot_##real, (OCO_IN(real, a), OCO_IN(real, b), OCO_SUM(sum)), *sum = OCO_AT(a, i) * OCO_AT(b, i);)
KERNELS(double);
KERNELS(float);
