// One stage of hydro as one kernel, which stores no face state and no flux. A pass solves the faces within a layer of
// cells, and then the faces on top of it, which completes it.
#pragma once
#include "kernels/gpu/stage.cuh"

/// The warp after the `rows` that update cells solves the y faces past them, and offers the row before them. Any
/// further warps only help with the window.
template <oco_sweep_kind KIND> FN void serve_halo(Window<KIND> &window, oco_span span, Column column, int rows) {
  typedef Block<KIND> B;
  const bool works = (int)threadIdx.y == rows;
  // Without a window, a row past the end of the span stands on the last one.
  const int rows_back = B::tile().lead ? rows + 1 : (int)(column.site.index[Y] - span.lo[Y] - 1) % B::rows + 2;
#pragma unroll 1
  for (int layer = 0; layer < column.layers; layer++) {
    Offer<KIND> lower = {};
    if (works) {
      B::put(B::offer_slot, Cell<KIND>(window, -rows_back).offers(window, Y).upper, -rows);
      lower = Cell<KIND>(window).offers(window, Y).lower;
    }
    barrier();
    if (works)
      B::put(B::flux_slot, south_flux<KIND>(window, 0, lower));
    else
      window.request();
    window.advance();
    barrier();
  }
}

/// The closing speeds of the cell behind the window's, from a window in shared memory that holds the old state.
template <oco_sweep_kind KIND> struct ClosingSpeeds {
  static constexpr bool in_window = DUAL && !oco_reconstructs(KIND) && Block<KIND>::tile().lead;
  real below; // the velocity along z in the layer that has left the window

  METHOD ClosingSpeeds(const oco_step *step, Site first) : below(in_window ? old_velocity(step, first.at, Z, -1) : 0) {}

  /// Call it once for each layer.
  METHOD Vector next(const Window<KIND> &window) {
    if (!in_window) return Vector();
    const auto v = [&](int q, int x, int y, int z) {
      return quotient(window.value(q, x, y, z), window.value(RHO, x, y, z));
    };
    const Vector closing = {
        {v(VX, -1, 0, -1) - v(VX, 1, 0, -1), v(VY, 0, -1, -1) - v(VY, 0, 1, -1), below - v(VZ, 0, 0, 0)}};
    below = v(VZ, 0, 0, -1);
    return closing;
  }
};

template <oco_sweep_kind KIND> FN void sweep(const oco_step *step, oco_span span) {
  typedef Block<KIND> B;
  const Column column = column_of<KIND>(step, span, 0);
  const Stage stage = stage_of(step, KIND);
  Window<KIND> window(step, span, column, DIMENSIONS > 1, 0);
  Carried<KIND, 0, Offer<KIND>> top; // what the layer offers to the one above
  Carried<KIND, 1, Flux> bottom;
  Findings findings;

  if (DIMENSIONS > 1) {
    top.put(Cell<KIND>(window).offers(window, MARCH).upper);
    if (B::tile().lead) barrier();
    window.request();
    window.advance();
    if (B::tile().lead) barrier();
  }
  // The shuffle tells the compiler that a warp stays together.
  const int rows = min(B::rows, span.hi[Y] - (int)place_in_span<KIND>(span, 0, 0).j);
  if (DIMENSIONS == 3 && __shfl_sync(~0U, (int)threadIdx.y, 0) >= rows) return serve_halo(window, span, column, rows);

  Cell<KIND> cell(window);
  const auto solve_bottom = [&] {
    const Offers<KIND> offers = cell.offers(window, MARCH);
    const Offer<KIND> below = top.get();
    top.put(offers.upper);
    return flux_between<KIND>(window, MARCH, below, offers.lower);
  };
  if (DIMENSIONS > 1) bottom.put(solve_bottom());

  Site site = column.site;
  ClosingSpeeds<KIND> speeds(step, site);
#pragma unroll 1
  for (int layer = 0; layer < column.layers; layer++, site = site_along(step, site, MARCH, 1)) {
    // Dual energy reads the old layer above too.
    if (B::reconstructs) prefetch_cell(step, step->old, site.at + (DUAL ? stride_along(step, MARCH) : 0));
    Offers<KIND> y;
    if (DIMENSIONS == 3) {
      y = cell.offers(window, Y);
      B::put(B::offer_slot, y.upper, 1);
      barrier();
    }
    if (DIMENSIONS == 3)
      B::put(B::flux_slot, south_flux<KIND>(window, 0, y.lower));
    else
      window.request();
    const Flux x = west_flux(window, cell);
    Inflow inflow = {};
    inflow.add(step, B::reconstructs, X, x, from_east(x));
    if (DIMENSIONS > 1) window.advance();
    if (DIMENSIONS == 3) {
      barrier();
      inflow.add(step, B::reconstructs, Y, B::template get<Flux>(B::flux_slot), B::template get<Flux>(B::flux_slot, 1));
    }
    State old; // loaded before the top face is solved, which hides the wait, unless registers are short
    if (!B::tile().parked) old = old_behind(window, site.at);
    const Vector closing = speeds.next(window);
    if (DIMENSIONS > 1) {
      cell = Cell<KIND>(window);
      const Flux through = solve_bottom();
      inflow.add(step, B::reconstructs, MARCH, bottom.get(), through);
      bottom.put(through);
    }
    if (B::tile().parked) old = old_behind(window, site.at);
    if (!column.writes) continue;
    const OldCell around = speeds.in_window ? OldCell{old, closing} : old_cell(step, site.at, old);
    findings.finish(step, stage, site, around, advanced(stage, old, inflow.sum), inflow.faces, Vector());
  }
  if (B::ends_step) findings.report(step->verdict);
}
