// Piecewise parabolic, limited in the characteristic variables so as to keep smooth extrema (Colella & Sekora 2008).
#pragma once
#include "kernels/reconstruction/plmp.h"

/// The change from a cell to a face at fourth order. `d` is the difference across the face, `near` and `far` are the
/// second differences of this cell and the next, and `bend` is the most that the two allow. A face outside the range
/// of its cells is held to that (eq. 18 and 19).
FN real change_to_face(real d, real near, real far, real bend) {
  const real curvature = (near + far) / 2, change = mad(curvature, splat(-1.0 / 6), d / 2);
  const mask outside = magnitude(curvature) > 3 * magnitude(d);
  return pick(outside, mad(minmod(curvature, bend), splat(-1.0 / 6), d / 2), change);
}

/// At an extremum the parabola keeps as much of its curvature as the neighbours' allow (eq. 22 and 23); elsewhere it is
/// made monotonic.
FN Slopes ppmc_profile(Means m) {
  real d[4], second[3], scale = m.q[0];
  UNROLL for (int n = 0; n < 4; n++) d[n] = m.q[n + 1] - m.q[n];
  UNROLL for (int n = 0; n < 3; n++) second[n] = d[n + 1] - d[n];
  UNROLL for (int n = 1; n < STENCIL; n++) scale = pick(magnitude(scale) < magnitude(m.q[n]), m.q[n], scale);
  const real bend_below = splat(1.25) * minmod(second[0], second[1]);
  const real bend_above = splat(1.25) * minmod(second[1], second[2]);
  const real l = -change_to_face(-d[1], second[1], second[0], bend_below);
  const real r = change_to_face(d[2], second[1], second[2], bend_above);

  const real curvature = 6 * (r - l);
  const mask curved = magnitude(curvature) > splat(1e-12) * magnitude(scale);
  const real share = pick(curved, minmod(curvature, minmod(bend_below, bend_above)) * inv(curvature), splat(0));
  // A cell and its image in a wall differ by round-off, whose sign must not set their profiles apart.
  const real noise = splat(SINGLE ? 5e-7 : 1e-12) * magnitude(scale);
  const mask extremum = (l * r <= 0) | is_not(same_sign(d[1], d[2])) | (magnitude(smaller(d[1], d[2])) <= noise);
  const Slopes slopes = {pick(extremum, share * l, with_sign(smaller(l, 2 * r), l)),
                         pick(extremum, share * r, with_sign(smaller(r, 2 * l), r))};
  return slopes;
}

/// At a plasma beta below about 1e-8, as in a cell that a floor has raised, the fast and slow waves nearly cancel, and
/// limiting them apart gives huge velocities. Such a cell takes the linear slopes of the primitives.
FN FaceStates ppmc_slopes(Eigenvectors e, Line line) {
  Line projected = line;
  UNROLL for (int n = 0; n < STENCIL; n++) projected.w[n] = to_waves(e, line.w[n]);
  FaceStates waves = no_slopes();
  PROFILE_EACH_VARIABLE(ppmc_profile, projected, waves)
  FaceStates slopes = {from_waves(e, waves.lower), from_waves(e, waves.upper)};
  if (!MHD || !ENERGY) return slopes;
  const State w = line.w[CENTRE];
  const mask is_cold = w.v[P] < splat(5e-9) * dot3(&w.v[BX], &w.v[BX]);
  if (anywhere(is_cold)) {
    const State linear = plmp_slopes(e, line).upper;
    slopes.lower = pick_state(is_cold, linear, slopes.lower);
    slopes.upper = pick_state(is_cold, linear, slopes.upper);
  }
  return slopes;
}
