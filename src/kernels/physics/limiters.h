// Profiles of one quantity across a cell, from its means in that cell and its neighbours.
#pragma once
#include "kernels/physics/state.h"

enum { STENCIL = 5, CENTRE = 2 };

typedef struct {
  real q[STENCIL];
} Means;

/// How far the mean lies above the value at the lower face, and below that at the upper face.
typedef struct {
  real lower, upper;
} Rises;

/// Half of van Leer's slope, from the left and right differences.
FN real half_harmonic(real l, real r) { return positive_quotient(l * r, l + r); }

/// Half the slope of a wave, no steeper than its central difference, twice a one-sided one, or twice `harmonic`.
FN real half_limited(real l, real r, real harmonic) {
  const real least = smaller(smaller(l, r), smaller((l + r) / 4, harmonic));
  return pick(same_sign(l, r), with_sign(least, l), splat(0));
}

FN real between(real x, real a, real b) { return greater(lesser(a, b), lesser(greater(a, b), x)); }

/// The monotonic parabola of Colella & Woodward (1984), without steepening or flattening.
FN Rises monotonic_parabola(Means m) {
  real d[4], slope[3];
  UNROLL for (int n = 0; n < 4; n++) d[n] = m.q[n + 1] - m.q[n];
  UNROLL for (int n = 0; n < 3; n++) slope[n] = half_harmonic(d[n], d[n + 1]);
  const real l = mad(slope[1] - slope[0], splat(1.0 / 3), d[1] / 2);
  const real r = mad(slope[1] - slope[2], splat(1.0 / 3), d[2] / 2);
  const mask monotonic = l * r > 0;
  const Rises rises = {pick(monotonic, between(with_sign(smaller(l, 2 * r), l), splat(0), d[1]), splat(0)),
                       pick(monotonic, between(with_sign(smaller(r, 2 * l), r), splat(0), d[2]), splat(0))};
  return rises;
}

/// The one of less magnitude if both have one sign, else 0.
FN real minmod(real a, real b) { return pick(same_sign(a, b), with_sign(smaller(a, b), a), splat(0)); }

/// The rise from a cell to a face at fourth order. `d` is the difference across the face, `near` and `far` are the
/// second differences of this cell and the next, and `bend` is the most that the two allow. A face outside the range
/// of its cells is held to that.
FN real rise_to_face(real d, real near, real far, real bend) {
  const real curvature = (near + far) / 2, rise = mad(curvature, splat(-1.0 / 6), d / 2);
  const mask outside = magnitude(curvature) > 3 * magnitude(d);
  return pick(outside, mad(minmod(curvature, bend), splat(-1.0 / 6), d / 2), rise);
}

/// The parabola of Colella & Sekora (2008), which keeps smooth extrema.
FN Rises smooth_parabola(Means m) {
  real d[4], second[3], scale = m.q[0];
  UNROLL for (int n = 0; n < 4; n++) d[n] = m.q[n + 1] - m.q[n];
  UNROLL for (int n = 0; n < 3; n++) second[n] = d[n + 1] - d[n];
  UNROLL for (int n = 1; n < STENCIL; n++) scale = pick(magnitude(scale) < magnitude(m.q[n]), m.q[n], scale);
  const real bend_below = splat(1.25) * minmod(second[0], second[1]);
  const real bend_above = splat(1.25) * minmod(second[1], second[2]);
  const real l = -rise_to_face(-d[1], second[1], second[0], bend_below);
  const real r = rise_to_face(d[2], second[1], second[2], bend_above);

  const real curvature = 6 * (r - l);
  const mask curved = magnitude(curvature) > splat(1e-12) * magnitude(scale);
  const real share = pick(curved, minmod(curvature, minmod(bend_below, bend_above)) * inv(curvature), splat(0));
  // A cell and its image in a wall differ by round-off, whose sign must not set their profiles apart.
  const real noise = splat(SINGLE ? 5e-7 : 1e-12) * magnitude(scale);
  const mask extremum = (l * r <= 0) | is_not(same_sign(d[1], d[2])) | (magnitude(smaller(d[1], d[2])) <= noise);
  const Rises rises = {pick(extremum, share * l, with_sign(smaller(l, 2 * r), l)),
                       pick(extremum, share * r, with_sign(smaller(r, 2 * l), r))};
  return rises;
}

/// The profile of a quantity that is limited as it stands.
FN Rises profile(oco_reconstruction kind, Means m) {
  if (kind == OCO_PPMP) return monotonic_parabola(m);
  if (kind == OCO_PPMC) return smooth_parabola(m);
  const real *q = m.q + CENTRE, half = kind == OCO_PCM ? splat(0) : half_harmonic(q[0] - q[-1], q[1] - q[0]);
  const Rises rises = {half, half};
  return rises;
}
