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

/// The first half of a solver's work, which the CPU does in a loop of its own. `roe` and `exact` have no use for it.
FN Fan fan_of(oco_riemann kind, Gas gas, Sides s) {
#if MHD
  if (kind != OCO_HLL) return widest_fan(gas, s.l, s.r);
  s.l.c = fast_speed(gas, s.l);
  s.r.c = fast_speed(gas, s.r);
#else
  if (kind == OCO_HLLC) return averaged_fan(gas, s.l, s.r);
#endif
  const real du = s.r.w.v[VN] - s.l.w.v[VN];
  const Fan fan = {lesser(-s.l.c, du - s.r.c), greater(s.l.c - du, s.r.c)};
  return fan;
}

FN Flux flux_in_fan(oco_riemann kind, Gas gas, Sides s, Fan fan) {
#if MHD
  (void)gas;
  Flux flux = kind == OCO_HLL ? hll(s.l, s.r, fan) : hlld(s.l, s.r, fan);
#else
  Flux flux = kind == OCO_HLLC  ? hllc(gas, s.l, s.r, fan)
              : kind == OCO_HLL ? hll(s.l, s.r, fan)
              : kind == OCO_ROE ? roe(gas, s.l, s.r)
                                : exact_flux(gas, s.l, s.r);
#endif
  if (DUAL) flux.f.v[GE] = carried(flux.weights, s.l.w.v[GE], s.r.w.v[GE]);
  return flux;
}

FN Flux solve(oco_riemann kind, Gas gas, Sides s) { return flux_in_fan(kind, gas, s, fan_of(kind, gas, s)); }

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

FN Sides cell_sides(Gas gas, Side left, Side right, real bn) {
  const Sides s = {at_face(gas, left, bn), at_face(gas, right, bn)};
  return s;
}

FN Flux cell_flux(oco_riemann kind, Gas gas, Side left, Side right, real bn) {
  return solve(kind, gas, cell_sides(gas, left, right, bn));
}

FN Side edge_side(Gas gas, State w, real bn) {
  Side s = {w, w.v[P] * gas.inv_less_one, splat(0), w.v[RHO]};
  if (MHD) s.w.v[BN] = bn;
  if (DUAL) s.w.v[P] = face_pressure(gas, s.w, s.thermal);
  if (!MHD) s.c = gas.gamma * s.w.v[P] * invroot(gas.gamma * s.w.v[P] * w.v[RHO]);
  return s;
}

FN Sides edge_sides(Gas gas, State left, State right, real bn) {
  Sides s = {edge_side(gas, left, bn), edge_side(gas, right, bn)};
  s.r.weight = root(left.v[RHO] * right.v[RHO]); // one root serves both weights
  return s;
}

FN Flux edge_flux(oco_riemann kind, Gas gas, State left, State right, real bn) {
  return solve(kind, gas, edge_sides(gas, left, right, bn));
}
