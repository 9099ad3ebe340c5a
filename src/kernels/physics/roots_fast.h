// Division and roots from the GPU's own seeds: good to about an ulp, with no slow path to branch to. Include lanes.h.
#pragma once

#if SINGLE
FN real inv(real x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

FN real invroot(real x) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

FN real root(real x) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
#else
// A double's seed has 20 bits, and takes one correction of third order.
FN real inv(real x) {
  real r;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(r) : "d"(x));
  const real e = mad(-x, r, 1);
  return mad(r, mad(e, e, e), r);
}

FN real corrected_root(real x, bool inverse) {
  real r;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(r) : "d"(x));
  const real s = x * r, e = mad(-s, r, 1), seed = inverse ? r : s;
  return mad(seed * e, mad(e, 0.375, 0.5), seed);
}

FN real invroot(real x) { return corrected_root(x, true); }
FN real root(real x) { return corrected_root(x, false); }
#endif

FN real quotient(real a, real b) { return a * inv(b); }
