// Division and roots that every processor rounds alike. Include lanes.h.
#pragma once

FN real quotient(real a, real b) { return a / b; }
FN real root(real x) { return ieee_root(x); }

#if SINGLE
FN real inv(real x) { return 1 / x; }
FN real invroot(real x) { return 1 / root(x); }
#else
// A CPU's one divider would set the speed of a sweep. These two keep off it: halving or negating a double's bits does
// the same to its logarithm, to within 5%, and Newton steps of third, third and second order do the rest.
FN real inv(real x) {
  real r = from_bits(0x7FDE623822FC16E6U - bits_of(x));
  UNROLL for (int n = 0; n < 2; n++) {
    const real e = mad(-x, r, splat(1));
    r = mad(r, mad(e, e, e), r);
  }
  return mad(r, mad(-x, r, splat(1)), r);
}

FN real invroot(real x) {
  real r = from_bits(0x5FE6EB50C7B537A9U - (bits_of(x) >> 1));
  UNROLL for (int n = 0; n < 2; n++) {
    const real e = mad(-x * r, r, splat(1));
    r = mad(r * e, mad(e, splat(0.375), splat(0.5)), r);
  }
  return mad(r / 2, mad(-x * r, r, splat(1)), r);
}
#endif

FN mask exceeds(real x, scalar bound) { return x > bound; }
FN real positive_quotient(real a, real b) { return pick(a > 0, a * inv(b), splat(0)); }
