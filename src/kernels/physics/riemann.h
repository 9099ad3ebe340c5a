// The flux through a face, from the cells or the reconstructed edges on its two sides. They face its axis, and `bn` is
// the face's own field.
#pragma once
#include "kernels/physics/flux.h"
#if MHD
#include "kernels/physics/riemann_mhd.h"
#else
#include "kernels/physics/riemann_exact.h"
#include "kernels/physics/riemann_hydro.h"
#endif

FN Flux solve(oco_riemann kind, Gas gas, Side l, Side r) {
  Flux flux;
  if (kind == OCO_HLL) {
#if MHD
    l.c = fast_speed(gas, l);
    r.c = fast_speed(gas, r);
#endif
    flux = hll(l, r, lesser(l.w.v[VN] - l.c, r.w.v[VN] - r.c), greater(l.w.v[VN] + l.c, r.w.v[VN] + r.c));
  } else {
#if MHD
    flux = hlld(gas, l, r);
#else
    flux = kind == OCO_ROE ? roe(gas, l, r) : kind == OCO_EXACT ? exact_flux(gas, l, r) : hllc(gas, l, r);
#endif
  }
  if (DUAL) flux.f.v[GE] = carried(flux.weights, l.w.v[GE], r.w.v[GE]);
  return flux;
}

/// What a sound conserved state gives to all of its faces at first order.
FN Side cell_side(Gas gas, State u) {
  Side s = {primitive(gas, u), thermal_energy(u), splat(0), splat(0)};
  if (!MHD) {
    const real r = invroot(s.w.v[RHO]);
    s.weight = s.w.v[RHO] * r;
    s.c = root(gas.gamma * s.w.v[P]) * r;
  }
  return s;
}

/// A cell's Side, given its primitives facing an axis, as its two faces along it take it. With MHD the energy of its
/// normal field counts as heat for now.
FN Side offered(Side s, State faced) {
  s.w = faced;
  if (MHD) s.thermal = mad(faced.v[BN] / 2, faced.v[BN], s.thermal);
  return s;
}

/// Keeps the cell's energy but gives it the face's field, which changes its pressure.
FN Side at_face(Gas gas, Side s, real bn) {
  if (MHD) {
    s.thermal -= bn / 2 * bn;
    s.w.v[BN] = bn;
    s.w.v[P] = face_pressure(gas, s.w, s.thermal);
  } else if (!DUAL) {
    s.thermal = s.w.v[P] * gas.inv_less_one; // so that a sweep need not pass it on
  }
  return s;
}

FN Flux cell_flux(oco_riemann kind, Gas gas, Side left, Side right, real bn) {
  return solve(kind, gas, at_face(gas, left, bn), at_face(gas, right, bn));
}

FN Side edge_side(Gas gas, State w, real bn) {
  Side s = {w, w.v[P] * gas.inv_less_one, splat(0), w.v[RHO]};
  if (MHD) s.w.v[BN] = bn;
  if (DUAL) s.w.v[P] = face_pressure(gas, s.w, s.thermal);
  if (!MHD) s.c = gas.gamma * s.w.v[P] * invroot(gas.gamma * s.w.v[P] * w.v[RHO]);
  return s;
}

FN Flux edge_flux(oco_riemann kind, Gas gas, State left, State right, real bn) {
  Side r = edge_side(gas, right, bn);
  r.weight = root(left.v[RHO] * right.v[RHO]); // one root serves both weights
  return solve(kind, gas, edge_side(gas, left, bn), r);
}
