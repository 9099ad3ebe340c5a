// One stage of MHD as one kernel, which stores no edge, flux or electric field. A pass solves the lower faces of a
// layer of cells and builds its lower edges, which completes the layer before. The rim of a block and the first passes
// work out some rubbish, which reaches no store.
#pragma once
#include "kernels/gpu/stage.cuh"
#include "kernels/physics/induction.h"

template <class Visit> FN void each_value(Rim &r, Visit visit) { visit(r.emf), visit(r.excess), visit(r.lean); }

template <bool SECOND> struct MhdSweep {
  typedef Block<SECOND> B;
  enum { ACROSS = DIMENSIONS == 3 ? Y : Z }; // the axis that is neither x nor the march
  // The mail after the offers and the fluxes: first what goes up a row, then what comes down.
  enum { CELL_X, CELL_Z, Z_RIM, X_RIM = Z_RIM + 3, EDGE_X = X_RIM + 3, EDGE_Z, NEW_BY };

  const oco_step *step;
  const oco_span span;
  const Column column;
  const Stage stage;
  const int row_below, row_above; // the rim has none, and reads its own mail

  // Carried from the layer before.
  Carried<SECOND, 0, Offer<SECOND>> top;
  Carried<SECOND, 1, Flux> bottom;
  Carried<SECOND, 2, Flux> gathered; // its f is what enters the layer before through the faces solved so far
  Carried<SECOND, 3, Flux> sideways; // likewise for this layer
  Faces faces = {};
  Rim x_rim = {}, y_rim = {}; // what its x and y faces give to the edges on top of them
  Vector cell_emfs = {}, edges = {};
  real north_edge_z = 0, new_bottom = 0;
  Findings findings;

  __device__ __forceinline__ MhdSweep(const oco_step *owner, oco_span cells)
      : step(owner), span(cells), column(column_of<SECOND>(owner, cells, DIMENSIONS == 3 ? -1 : 0)),
        stage(stage_of(owner, SECOND)), row_below(threadIdx.y > 0 ? -1 : 0), row_above(threadIdx.y <= B::rows) {}

  FN int flux_mail() { return oco_offer_values(chosen, SECOND); }
  FN int mail(int slot) { return flux_mail() + oco_flux_values(chosen) + slot; }

  FN Rim rim_of(int axis, int normal, Flux flux, real lower_cell, real upper_cell) {
    return rim(face_emf(axis, normal, flux.f), flux.f.v[RHO], lower_cell, upper_cell);
  }

  /// Clears the field of a cell's lower edge along `axis` if it lies on a wall.
  __device__ __forceinline__ real unless_walled(Site site, int axis, real emf) const {
    const int a = next_axis(axis, 1), b = next_axis(axis, 2);
    return on_wall(&step->mesh, a, site.index[a]) || on_wall(&step->mesh, b, site.index[b]) ? 0 : emf;
  }

  /// The new field through a lower face, given the rises of the edge fields around it along x, y and z.
  __device__ __forceinline__ real new_field(int normal, Site site, Vector rises) const {
    return induced(gas_of(step), stage.h, normal, load_face(step, step->old, site.at, normal),
                   rises.v[next_axis(normal, 1)], rises.v[next_axis(normal, 2)]);
  }

  __device__ __forceinline__ void finish(Site site, Inflow inflow, Vector lower, Vector upper) {
    void *out = SECOND ? step->next : step->half;
    Vector centred;
    EACH_AXIS(axis) {
      store_variable(step, out, site, BX + axis, lower.v[axis]);
      if (axis < DIMENSIONS && site.index[axis] + 1 == span.hi[axis])
        store_variable(step, out, stepped(step, site, axis, 1), BX + axis, upper.v[axis]);
      centred.v[axis] = (lower.v[axis] + upper.v[axis]) / 2;
    }
    findings.finish(step, stage, site, inflow, centred);
  }

  __device__ __forceinline__ void solve_line() {
    const Site site = column.site;
    const Offers<SECOND> offers = Cell<SECOND>(step, site.at).offers(X);
    const Flux x = flux_between(step, X, site.at, from_west(offers.upper), offers.lower);
    Inflow inflow = {};
    inflow.add(step, SECOND, X, x, from_east(x));
    const real ey = unless_walled(site, Y, face_emf(Y, X, x.f)), ez = unless_walled(site, Z, face_emf(Z, X, x.f));
    const Vector lower = {{load_face(step, step->old, site.at, X), new_field(Y, site, {{from_east(ez) - ez, 0, 0}}),
                           new_field(Z, site, {{from_east(ey) - ey, 0, 0}})}};
    const Vector upper = {{from_east(lower.v[X]), lower.v[Y], lower.v[Z]}};
    if (column.writes) finish(site, inflow, lower, upper);
  }

  /// `layer` runs from -1 to the column's count.
  __device__ __forceinline__ void pass(Site site, int layer) {
    const bool more = layer < column.layers;
    prefetch_ahead<SECOND>(step, site, more && layer >= 0, more);
    const Cell<SECOND> cell(step, site.at);
    const Site behind = stepped(step, site, MARCH, layer < 0 ? 0 : -1);
    Vector emfs, fresh; // of this layer: at the centre, and on the lower edges
    EACH_AXIS(axis) emfs.v[axis] = cell_emf(axis, cell.primitives());

    // The face across the march, which completes the gas of the layer before.
    Offers<SECOND> offers = cell.offers(MARCH);
    const Offer<SECOND> below = top.get();
    top.put(offers.upper);
    const Flux through = flux_between(step, MARCH, site.at, below, offers.lower);
    Inflow inflow = {sideways.get().f, faces};
    inflow.add(step, SECOND, MARCH, bottom.get(), through);
    bottom.put(through);
    gathered.put({inflow.sum, {}});
    const Rim through_rim = rim_of(ACROSS, MARCH, through, cell_emfs.v[ACROSS], emfs.v[ACROSS]);
    if (DIMENSIONS == 3) {
      B::put(mail(Z_RIM), rim_of(X, Z, through, cell_emfs.v[X], emfs.v[X]));
      B::put(mail(CELL_X), emfs.v[X]);
      B::put(mail(CELL_Z), emfs.v[Z]);
    } else {
      fresh.v[X] = unless_walled(site, X, face_emf(X, Y, through.f));
    }
    cell_emfs = emfs;

    // The x face, and the edge under it.
    offers = cell.offers(X);
    const Flux x = flux_between(step, X, site.at, from_west(offers.upper), offers.lower);
    Inflow side = {};
    side.add(step, SECOND, X, x, from_east(x));
    sideways.put({side.sum, {}});
    const Rim next_x_rim = rim_of(ACROSS, X, x, from_west(emfs.v[ACROSS]), emfs.v[ACROSS]);
    fresh.v[ACROSS] = unless_walled(site, ACROSS, edge_emf(x_rim, next_x_rim, from_west(through_rim), through_rim));
    x_rim = next_x_rim;

    Vector lower, upper; // the new field of the layer before
    if (DIMENSIONS == 3) {
      B::put(mail(X_RIM), rim_of(Z, X, x, from_west(emfs.v[Z]), emfs.v[Z]));
      offers = cell.offers(Y);
      B::put(0, offers.upper);
      __syncthreads();

      // The y face, the z edge to its west and the x edge under it.
      const Flux y = flux_between(step, Y, site.at, B::template get<Offer<SECOND>>(0, row_below), offers.lower);
      B::put(flux_mail(), y);
      const auto sent = [&](int slot, int row) { return B::template get<real>(mail(slot), row); };
      const auto sent_rim = [&](int slot, int row) { return B::template get<Rim>(mail(slot), row); };
      const Rim west_rim = rim_of(Z, Y, y, sent(CELL_Z, row_below), sent(CELL_Z, 0));
      const Rim next_y_rim = rim_of(X, Y, y, sent(CELL_X, row_below), emfs.v[X]);
      fresh.v[X] = unless_walled(site, X, edge_emf(y_rim, next_y_rim, sent_rim(Z_RIM, row_below), sent_rim(Z_RIM, 0)));
      fresh.v[Z] = unless_walled(
          site, Z, edge_emf(sent_rim(X_RIM, row_below), sent_rim(X_RIM, 0), from_west(west_rim), west_rim));
      y_rim = next_y_rim;
      lower.v[Y] = new_field(Y, behind, {{from_east(edges.v[Z]) - edges.v[Z], 0, fresh.v[X] - edges.v[X]}});
      B::put(mail(EDGE_X), fresh.v[X]);
      B::put(mail(EDGE_Z), fresh.v[Z]);
      B::put(mail(NEW_BY), lower.v[Y]);
      __syncthreads();

      side.sum = sideways.get().f;
      side.add(step, SECOND, Y, B::template get<Flux>(flux_mail()), B::template get<Flux>(flux_mail(), row_above));
      sideways.put({side.sum, {}});
      lower.v[X] = new_field(X, behind, {{0, north_edge_z - edges.v[Z], fresh.v[Y] - edges.v[Y]}});
      upper.v[Y] = sent(NEW_BY, row_above);
      upper.v[Z] = new_field(Z, site, {{from_east(fresh.v[Y]) - fresh.v[Y], sent(EDGE_X, row_above) - fresh.v[X], 0}});
      north_edge_z = sent(EDGE_Z, row_above);
    } else {
      fresh.v[Y] = unless_walled(site, Y, face_emf(Y, X, x.f));
      lower.v[X] = new_field(X, behind, {{0, fresh.v[Z] - edges.v[Z], 0}});
      upper.v[Y] = new_field(Y, site, {{from_east(fresh.v[Z]) - fresh.v[Z], 0, 0}});
      lower.v[Z] = upper.v[Z] =
          new_field(Z, behind, {{from_east(edges.v[Y]) - edges.v[Y], fresh.v[X] - edges.v[X], 0}});
    }
    upper.v[X] = from_east(lower.v[X]);
    lower.v[MARCH] = new_bottom;
    new_bottom = upper.v[MARCH];
    edges = fresh;
    faces = side.faces;

    inflow.sum = gathered.get().f;
    if (column.writes && layer > 0) finish(behind, inflow, lower, upper);
  }
};

template <bool SECOND> FN void sweep(const oco_step *step, oco_span span) {
  MhdSweep<SECOND> s(step, span);
  if (DIMENSIONS == 1) s.solve_line();
  Site site = stepped(step, s.column.site, MARCH, -1);
#pragma unroll 1
  for (int layer = -1; DIMENSIONS > 1 && layer <= s.column.layers; layer++, site = stepped(step, site, MARCH, 1))
    s.pass(site, layer);
  if (SECOND) s.findings.report(step->verdict);
}
