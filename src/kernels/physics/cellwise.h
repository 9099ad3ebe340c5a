// The corrector for one face or one cell at a time, with the very bits of the sweeps. It is slow, and serves the few
// cells that need repair and the faces of the grid's boundary.
#pragma once
#include "kernels/physics/riemann.h"
#include "kernels/physics/update.h"

#ifdef __CUDACC__
#define OUT_OF_LINE static __device__ __noinline__
#else
#define OUT_OF_LINE static __attribute__((noinline, unused))
#endif

/// As facing(), for an axis that is no constant.
FN State turned_to(int axis, State s) { return axis == X ? s : axis == Y ? facing(Y, s) : facing(Z, s); }

OUT_OF_LINE Edges edges_of_cell(const oco_step *step, int axis, int64_t at) {
  const oco_reconstruction kind = scheme_of(step).reconstruction;
  return reconstruct(kind, gas_of(step), load_line(step, kind, axis, at));
}

/// The flux through the lower face along `axis` of the cell at the offset `at`: at second order from `half`, as in the
/// corrector, or else at first order from `old`. Its momenta are in the order x, y, z.
OUT_OF_LINE Flux face_flux(const oco_step *step, int axis, int64_t at, bool second) {
  const oco_riemann kind = scheme_of(step).riemann;
  const Gas gas = gas_of(step);
  const int64_t before = at - stride_along(step, axis);
  Flux flux;
  if (second) {
    flux = edge_flux(kind, gas, edges_of_cell(step, axis, before).upper, edges_of_cell(step, axis, at).lower,
                     load_face(step, step->half, at, axis));
  } else {
    const Side l = cell_side(gas, load_cell(step, step->old, before)),
               r = cell_side(gas, load_cell(step, step->old, at));
    flux = cell_flux(kind, gas, offered(l, turned_to(axis, l.w)), offered(r, turned_to(axis, r.w)),
                     load_face(step, step->old, at, axis));
  }
  flux.f = turned_to(axis, flux.f);
  return flux;
}

/// Writes a cell of `next` again, but for its B. Bit 2 * axis of `first_order` asks for a first-order flux through the
/// lower face along that axis, and the bit above it through the upper face.
FN Outcome redo_cell(const oco_step *step, Site site, unsigned first_order) {
  const Stage stage = stage_of(step, true);
  const State next = load_cell(step, step->next, site.at);
  const Vector field = {{next.v[BX], next.v[BY], next.v[BZ]}};
  State inflow = uniform_state(0);
  Faces faces = {{{{splat(0), splat(0)}}}, {{false}}};
  EACH_AXIS(axis) {
    if (axis >= scheme_of(step).dimensions) break;
    Flux flux[2];
    UNROLL for (int upper = 0; upper < 2; upper++) {
      faces.second[axis][upper] = !(first_order >> (2 * axis + upper) & 1);
      flux[upper] = face_flux(step, axis, site.at + upper * stride_along(step, axis), faces.second[axis][upper]);
      faces.weights[axis][upper] = flux[upper].weights;
    }
    inflow = add_inflows(gas_of(step), axis, inflow, flux[0].f, flux[1].f);
  }
  const Outcome outcome =
      finish_gas(step, stage, site, advanced(stage, load_cell(step, step->old, site.at), inflow), field);
  finish_scalars(step, stage, site, faces, outcome.rho);
  return outcome;
}
