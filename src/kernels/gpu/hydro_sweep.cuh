// One stage of hydro as one kernel, which stores no edge and no flux. A pass solves the lower faces of a layer of
// cells. The first of them lies across the march, and completes the layer before.
#pragma once
#include "kernels/gpu/stage.cuh"

template <bool SECOND> FN void sweep(const oco_step *step, oco_span span) {
  typedef Block<SECOND> B;
  const int offer_mail = 0, flux_mail = oco_offer_values(chosen, SECOND);
  const Column column = column_of<SECOND>(step, span, 0);
  const Stage stage = stage_of(step, SECOND);
  const bool rim = DIMENSIONS == 3 && threadIdx.y == B::rows; // the same for a whole warp

  Carried<SECOND, 0, Offer<SECOND>> top;
  Carried<SECOND, 1, Flux> bottom;
  Carried<SECOND, 2, Flux> west;
  Findings findings;

  // The rim's warp also serves the row before the tile. Past the end of the span, any row will do.
  const int rim_back = (int)(column.site.index[Y] - span.lo[Y] - 1) % B::rows + 1;

  Site site = column.site;
  if (DIMENSIONS > 1 && !rim) top.put(Cell<SECOND>(step, site.at - stride_along(step, MARCH)).offers(MARCH).upper);
#pragma unroll 1
  for (int layer = 0;; layer++, site = stepped(step, site, MARCH, 1)) {
    const bool last = layer == column.layers;
    if (DIMENSIONS > 1) prefetch_ahead<SECOND>(step, site, column.writes && !last, !last);
    const Cell<SECOND> cell(step, DIMENSIONS > 1 ? site.at : column.site.at);

    if (!rim) {
      Flux through = {};
      if (DIMENSIONS > 1) {
        const Offers<SECOND> offers = cell.offers(MARCH);
        const Offer<SECOND> below = top.get();
        top.put(offers.upper);
        through = flux_between(step, MARCH, site.at, below, offers.lower);
      }
      if (layer > 0) {
        Inflow inflow = {};
        const Flux x = west.get();
        inflow.add(step, SECOND, X, x, from_east(x));
        if (DIMENSIONS == 3)
          inflow.add(step, SECOND, Y, B::template get<Flux>(flux_mail), B::template get<Flux>(flux_mail, 1));
        if (DIMENSIONS > 1) inflow.add(step, SECOND, MARCH, bottom.get(), through);
        if (DIMENSIONS > 1) bottom.put(through);
        if (column.writes) findings.finish(step, stage, stepped(step, site, MARCH, -1), inflow, Vector());
      } else if (DIMENSIONS > 1) {
        bottom.put(through);
      }
    }
    if (last) break;

    if (DIMENSIONS == 3) {
      if (rim)
        B::put(offer_mail, Cell<SECOND>(step, stepped(step, site, Y, -rim_back - 1).at).offers(Y).upper, -B::rows);
      const Offers<SECOND> offers = cell.offers(Y);
      if (!rim) B::put(offer_mail, offers.upper, 1);
      __syncthreads();
      B::put(flux_mail, flux_between(step, Y, site.at, B::template get<Offer<SECOND>>(offer_mail), offers.lower));
    }
    if (!rim) {
      const Offers<SECOND> offers = cell.offers(X);
      west.put(flux_between(step, X, site.at, from_west(offers.upper), offers.lower));
    }
    if (DIMENSIONS == 3) __syncthreads();
  }
  if (SECOND) findings.report(step->verdict);
}
