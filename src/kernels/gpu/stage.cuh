// What the kinds of sweep do differently, so that one march serves them all.
#pragma once
#include "kernels/atomics.h"
#include "kernels/gpu/window.cuh"

template <oco_sweep_kind KIND> struct Offers { Offer<KIND> lower, upper; };

/// The cell of a stage's input that lies `rows` along y from a thread's own.
template <oco_sweep_kind KIND, bool RECONSTRUCTS = oco_reconstructs(KIND)> struct Cell;

template <oco_sweep_kind KIND> struct Cell<KIND, false> {
  Side side;

  METHOD Cell(const Window<KIND> &window, int rows = 0)
      : side(cell_side(gas_of(window.step), cell_in(window, X, 0, rows))) {}
  METHOD State primitives() const { return side.w; }
  METHOD Offers<KIND> offers(const Window<KIND> &, int axis) const {
    const Side offer = offered(side, facing(axis, side.w));
    return {offer, offer};
  }
};

template <oco_sweep_kind KIND> struct Cell<KIND, true> {
  State w;
  int rows;
  mask compressed[3] = {}; // by a strong shock, along each axis

  METHOD Cell(const Window<KIND> &window, int away = 0) : w(cell_in(window, X, 0, away)), rows(away) {
    EACH_AXIS(axis) {
      if (!oco_cures_carbuncle(chosen) || axis >= DIMENSIONS) break;
      const real closing = cell_in(window, axis, -1, rows).v[VX + axis] - cell_in(window, axis, 1, rows).v[VX + axis];
      compressed[axis] = is_compressed(gas_of(window.step), w, closing, (real_t)CARBUNCLE_STRENGTH);
    }
  }
  METHOD State primitives() const { return w; }
  METHOD Offers<KIND> offers(const Window<KIND> &window, int axis) const {
    constexpr int reach = oco_reach(chosen.reconstruction);
    const oco_step *step = window.step;
    Line line = {};
    line.minds_cold = minds_cold(step);
    UNROLL for (int n = -CENTRE; n <= CENTRE; n++) {
      line.w[CENTRE + n] = facing(axis, n && n * n <= reach * reach ? cell_in(window, axis, n, rows) : w);
    }
    line = balanced_line(step, chosen.reconstruction, axis, site_along(step, window.site, Y, rows), line);
    const FaceStates e = marked(reconstruct(chosen.reconstruction, gas_of(step), line),
                                compressed[(axis + 1) % 3] | compressed[(axis + 2) % 3]);
    return {e.lower, e.upper};
  }
};

/// The flux through the lower face along `axis` of a thread's cell, turned back.
template <oco_sweep_kind KIND>
FN Flux flux_between(const Window<KIND> &window, int axis, Offer<KIND> left, Offer<KIND> right) {
  const Gas gas = gas_of(window.step);
  const real bn = MHD ? window.value(BX + axis, 0, 0, 0) : 0;
  Sides sides;
  if constexpr (oco_reconstructs(KIND))
    sides = reconstructed_sides(gas, left, right, bn);
  else
    sides = cell_sides(gas, left, right, bn);
  sides.shocked &= oco_cures_carbuncle(chosen);
  sides = balanced_sides(window.step, oco_reconstructs(KIND), axis, window.site, sides);
  Flux flux = solve(chosen.riemann, gas, sides);
  if constexpr (chosen.sealed != 0) flux = sealed(window.step, oco_reconstructs(KIND), axis, window.site, sides, flux);
  flux.f = facing(axis, flux.f);
  return flux;
}

/// The same along x. It needs the whole warp.
template <oco_sweep_kind KIND> FN Flux west_flux(const Window<KIND> &window, const Cell<KIND> &cell) {
  const Offers<KIND> offers = cell.offers(window, X);
  return flux_between<KIND>(window, X, from_west(offers.upper), offers.lower);
}

/// The same along y, from the offer in the mail of `row`. The window's next copies start here: after that read, which
/// would queue behind them, and before arithmetic that hides them.
template <oco_sweep_kind KIND> FN Flux south_flux(Window<KIND> &window, int row, Offer<KIND> lower) {
  const Offer<KIND> offer = Block<KIND>::template get<Offer<KIND>>(Block<KIND>::offer_slot, row);
  window.request();
  return flux_between<KIND>(window, Y, offer, lower);
}

/// The old state of the cell at `at`, which is the one behind the window's, with B on its lower faces.
template <oco_sweep_kind KIND> FN State old_behind(const Window<KIND> &window, int64_t at) {
  State u = uniform_state(0);
  EACH(q) {
    u.v[q] = oco_reconstructs(KIND) || !Block<KIND>::tile().lead
                 ? __ldg(variable(window.step, window.step->old, q) + at)
                 : window.value(q, 0, 0, -1);
  }
  return u;
}

/// The fluxes around a cell, as far as they are known.
struct Inflow {
  State sum;
  Faces faces;

  /// Axes must come in the order x, y, z.
  METHOD void add(const oco_step *step, bool reconstructs, int axis, Flux lower, Flux upper) {
    sum = add_inflows(gas_of(step), axis, sum, lower.f, upper.f);
    faces.weights[axis][0] = lower.weights;
    faces.weights[axis][1] = upper.weights;
    faces.reconstructs[axis][0] = faces.reconstructs[axis][1] = reconstructs;
    set_mass_fluxes(&faces.mass, axis, lower.f.v[RHO], upper.f.v[RHO]);
  }
};

/// What a thread's cells say about the next step.
struct Findings {
  real rate = 0, field = 0;
  bool failed = false, strayed = false;

  METHOD void finish(const oco_step *step, Stage stage, Site site, OldCell old, State u, Faces faces, Vector centred) {
    // The scalars come first, which frees the registers of their faces' weights.
    const bool strays = finish_scalars(step, stage, site, faces, u.v[RHO]);
    const Outcome outcome = finish_gas(step, stage, site, old, u, centred, faces.mass);
    rate = greater(rate, outcome.rate);
    field = greater(outcome.field, field);
    failed |= outcome.failed;
    strayed |= strays;
    if (__builtin_expect(outcome.failed | strays, false) && step->failures.count) append(step->failures, site.at);
  }

  /// The whole warp must call this.
  METHOD void report(oco_verdict *verdict) const {
    raise_by_warp(&verdict->rate, rate);
    if (MHD) raise_by_warp(&verdict->field, field);
    if (failed) verdict->failed = 1;
    if (strayed) verdict->strayed = 1;
  }
};
