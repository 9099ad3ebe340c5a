// A complex number, laid out as FFTW's and cuFFT's are. For host and device, where C's own type is missing.
#pragma once
#include <ocotillo/base.h>

typedef struct __attribute__((aligned(16))) {
  double re, im;
} oco_complex;

OCO_INLINE oco_complex oco_complex_of(double re, double im) {
  const oco_complex c = {re, im};
  return c;
}
