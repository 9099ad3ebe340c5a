// One stage of MHD as one kernel, which stores no face state, flux or electric field. A pass solves the lower faces of
// a layer of cells and builds its lower edges, which completes the layer before. The halo of a block and the first
// passes work out some rubbish, which reaches no store.
#pragma once
#include "kernels/gpu/stage.cuh"
#include "kernels/physics/induction.h"

template <class Visit> FN void each_value(FaceEmf &r, Visit visit) { visit(r.emf), visit(r.excess), visit(r.lean); }

template <oco_sweep_kind KIND> struct MhdSweep {
  typedef Block<KIND> B;
  enum { ACROSS = DIMENSIONS == 3 ? Y : Z, FIRST_ROW = DIMENSIONS == 3 ? -1 : 0 }; // ACROSS is neither x nor the march
  // The mail after the offers and the fluxes: first what goes up a row, then what comes down.
  enum {
    CELL_X = B::field_slot,
    CELL_Z,
    Z_FACE_EMF,
    X_FACE_EMF = Z_FACE_EMF + 3,
    EDGE_X = X_FACE_EMF + 3,
    EDGE_Z,
    NEW_BY
  };

  const oco_step *step;
  const oco_span span;
  const Column column;
  const Stage stage;
  Window<KIND> window;
  const int row_below; // the first row has none, and reads its own mail
  bool walls[3] = {};  // whether the cell's lower face along each axis is one

  // Carried from the layer before.
  Carried<KIND, 0, Offer<KIND>> top;
  Carried<KIND, 1, Flux> bottom;
  Carried<KIND, 2, Flux> gas;      // its f is the advanced state of the layer before
  Carried<KIND, 3, Flux> sideways; // its f is what enters a layer through its faces along x and y
  Faces faces = {}, faces_behind = {};
  FaceEmf x_emf = {}, y_emf = {}; // what its x and y faces give to the edges on top of them
  Vector cell_emfs = {}, edges = {};
  Vector lower = {}; // its new field
  real north_edge_z = 0, old_top = 0;
  Findings findings;

  METHOD MhdSweep(const oco_step *owner, oco_span cells)
      : step(owner), span(cells), column(column_of<KIND>(owner, cells, FIRST_ROW)), stage(stage_of(owner, KIND)),
        window(owner, cells, column, DIMENSIONS > 1, FIRST_ROW), row_below(threadIdx.y > 0 ? -1 : 0) {
    EACH_AXIS(axis) walls[axis] = axis < DIMENSIONS && on_wall(&step->mesh, axis, column.site.index[axis]);
  }

  FN FaceEmf face_emf_of(int axis, int normal, Flux flux, real lower_cell, real upper_cell) {
    return face_emf(emf_in_flux(axis, normal, flux.f), flux.direction, lower_cell, upper_cell);
  }
  FN real sent(int slot, int row) { return B::template get<real>(slot, row); }
  FN FaceEmf sent_emf(int slot, int row) { return B::template get<FaceEmf>(slot, row); }

  /// Clears the field of a cell's lower edge along `axis` if it lies on a wall.
  METHOD real unless_walled(int axis, real emf) const {
    return (walls[next_axis(axis, 1)] | walls[next_axis(axis, 2)]) ? 0 : emf;
  }

  /// The new field through a face, given the changes of the edge fields around it along x, y and z.
  METHOD real new_field(int normal, real old, Vector changes) const {
    return induced(gas_of(step), stage.h, normal, old, changes.v[next_axis(normal, 1)],
                   changes.v[next_axis(normal, 2)]);
  }

  /// `upper` is the new field through the cell's upper faces.
  METHOD void finish(Site site, State u, Faces around, Vector upper) {
    void *out = step->stage.output;
    Vector centred;
    EACH_AXIS(axis) {
      store_variable(step, out, site, BX + axis, lower.v[axis]);
      if (axis < DIMENSIONS && (int)site.index[axis] + 1 == span.hi[axis])
        store_variable(step, out, site_along(step, site, axis, 1), BX + axis, upper.v[axis]);
      centred.v[axis] = mean_of_faces(lower.v[axis], upper.v[axis]);
    }
    const OldCell old = old_cell(step, site.at, load_cell(step, step->old, site.at));
    findings.finish(step, stage, site, old, u, around, centred);
  }

  METHOD void solve_line() {
    const State old = old_behind(window, column.site.at);
    const Flux x = west_flux(window, Cell<KIND>(window));
    Inflow inflow = {};
    inflow.add(step, B::reconstructs, X, x, from_east(x));
    const real ey = unless_walled(Y, emf_in_flux(Y, X, x.f)), ez = unless_walled(Z, emf_in_flux(Z, X, x.f));
    lower = {{old.v[BX], new_field(Y, old.v[BY], {{from_east(ez) - ez, 0, 0}}),
              new_field(Z, old.v[BZ], {{from_east(ey) - ey, 0, 0}})}};
    const Vector upper = {{from_east(lower.v[X]), lower.v[Y], lower.v[Z]}};
    if (column.writes) finish(column.site, advanced(stage, old, inflow.sum), inflow.faces, upper);
  }

  /// The old state of the layer `behind`, but with the field through its top face.
  METHOD State old_state(Site site, Site behind) const {
    if (B::reconstructs) prefetch_cell(step, step->old, site.at);
    State old = old_behind(window, behind.at);
    old.v[BX + MARCH] =
        B::reconstructs ? load_face(step, step->old, site.at, MARCH) : window.value(BX + MARCH, 0, 0, 0);
    return old;
  }

  /// Solves the y face, and builds the z edge to its west and the x edge under it, for the row below too.
  METHOD void solve_south(Offer<KIND> offer, real old_by, Vector &fresh) {
    const Flux y = south_flux<KIND>(window, row_below, offer);
    B::put(B::flux_slot, y);
    const FaceEmf west_emf = face_emf_of(Z, Y, y, sent(CELL_Z, row_below), sent(CELL_Z, 0));
    const FaceEmf next_y_emf = face_emf_of(X, Y, y, sent(CELL_X, row_below), cell_emfs.v[X]);
    fresh.v[X] =
        unless_walled(X, edge_emf(y_emf, next_y_emf, sent_emf(Z_FACE_EMF, row_below), sent_emf(Z_FACE_EMF, 0)));
    fresh.v[Z] = unless_walled(
        Z, edge_emf(sent_emf(X_FACE_EMF, row_below), sent_emf(X_FACE_EMF, 0), from_west(west_emf), west_emf));
    y_emf = next_y_emf;
    lower.v[Y] = new_field(Y, old_by, {{from_east(edges.v[Z]) - edges.v[Z], 0, fresh.v[X] - edges.v[X]}});
    B::put(EDGE_X, fresh.v[X]);
    B::put(EDGE_Z, fresh.v[Z]);
    B::put(NEW_BY, lower.v[Y]);
  }

  /// Solves the lower faces and builds the lower edges of the layer at `site`. `behind` is the layer before, if any.
  METHOD void solve(Site site, Site behind) {
    walls[MARCH] = on_wall(&step->mesh, MARCH, site.index[MARCH]);
    const State old = old_state(site, behind);
    const Cell<KIND> cell(window);
    Vector emfs, fresh = {}; // of this layer: at the centre, and on the lower edges
    EACH_AXIS(axis) emfs.v[axis] = cell_emf(axis, cell.primitives());

    // The face across the march, which completes the gas of the layer before.
    Offers<KIND> offers = cell.offers(window, MARCH);
    const Offer<KIND> below = top.get();
    top.put(offers.upper);
    const Flux through = flux_between<KIND>(window, MARCH, below, offers.lower);
    Inflow inflow = {sideways.get().f, faces};
    inflow.add(step, B::reconstructs, MARCH, bottom.get(), through);
    bottom.put(through);
    gas.put({advanced(stage, old, inflow.sum), {}, 0});
    faces_behind = inflow.faces;
    const FaceEmf through_emf = face_emf_of(ACROSS, MARCH, through, cell_emfs.v[ACROSS], emfs.v[ACROSS]);
    if (DIMENSIONS == 3) {
      B::put(Z_FACE_EMF, face_emf_of(X, Z, through, cell_emfs.v[X], emfs.v[X]));
      B::put(CELL_X, emfs.v[X]);
      B::put(CELL_Z, emfs.v[Z]);
    } else {
      fresh.v[X] = unless_walled(X, emf_in_flux(X, Y, through.f));
    }
    cell_emfs = emfs;

    // The x face, and the edge under it.
    const Flux x = west_flux(window, cell);
    inflow.add(step, B::reconstructs, X, x, from_east(x));
    sideways.put({inflow.sum, {}, 0});
    faces = inflow.faces;
    const FaceEmf next_x_emf = face_emf_of(ACROSS, X, x, from_west(emfs.v[ACROSS]), emfs.v[ACROSS]);
    fresh.v[ACROSS] = unless_walled(ACROSS, edge_emf(x_emf, next_x_emf, from_west(through_emf), through_emf));
    x_emf = next_x_emf;

    if (DIMENSIONS == 3) {
      lower.v[X] = new_field(X, old.v[BX], {{0, north_edge_z - edges.v[Z], fresh.v[Y] - edges.v[Y]}});
      B::put(X_FACE_EMF, face_emf_of(Z, X, x, from_west(emfs.v[Z]), emfs.v[Z]));
      offers = cell.offers(window, Y);
      B::put(B::offer_slot, offers.upper);
      barrier();
      const bool idle =
          B::width == 32 && __shfl_sync(~0U, threadIdx.y, 0) == 0; // a whole warp with no face to its south
      if (idle)
        window.request();
      else
        solve_south(offers.lower, old.v[BY], fresh);
      window.advance();
      barrier();
    } else {
      window.request();
      window.advance();
      fresh.v[Y] = unless_walled(Y, emf_in_flux(Y, X, x.f));
      lower.v[X] = new_field(X, old.v[BX], {{0, fresh.v[Z] - edges.v[Z], 0}});
      lower.v[Z] = new_field(Z, old.v[BZ], {{from_east(edges.v[Y]) - edges.v[Y], fresh.v[X] - edges.v[X], 0}});
    }
    old_top = old.v[BX + MARCH];
    edges = fresh;
  }

  /// Takes in what the row above has sent down, and writes the layer before the one just solved.
  METHOD void complete(Site behind, bool writes) {
    Vector upper = {{from_east(lower.v[X]), 0, 0}};
    if (DIMENSIONS == 3) {
      const int row_above = threadIdx.y <= B::rows;
      Inflow inflow = {sideways.get().f, faces};
      inflow.add(step, B::reconstructs, Y, B::template get<Flux>(B::flux_slot),
                 B::template get<Flux>(B::flux_slot, row_above));
      sideways.put({inflow.sum, {}, 0});
      faces = inflow.faces;
      upper.v[Y] = sent(NEW_BY, row_above);
      upper.v[Z] =
          new_field(Z, old_top, {{from_east(edges.v[Y]) - edges.v[Y], sent(EDGE_X, row_above) - edges.v[X], 0}});
      north_edge_z = sent(EDGE_Z, row_above);
    } else {
      upper.v[Y] = new_field(Y, old_top, {{from_east(edges.v[Z]) - edges.v[Z], 0, 0}});
      upper.v[Z] = lower.v[Z];
    }
    if (writes && column.writes) finish(behind, gas.get().f, faces_behind, upper);
    lower.v[MARCH] = upper.v[MARCH];
  }
};

template <oco_sweep_kind KIND> FN void sweep(const oco_step *step, oco_span span) {
  MhdSweep<KIND> s(step, span);
  if (DIMENSIONS == 1) {
    s.solve_line();
  } else {
    Site site = site_along(step, s.column.site, MARCH, -1), behind = site;
#pragma unroll 1
    for (int layer = -1; layer <= s.column.layers; layer++) {
      s.solve(site, behind);
      s.complete(behind, layer > 0);
      behind = site;
      site = site_along(step, site, MARCH, 1);
    }
  }
  if (oco_ends_step(KIND)) s.findings.report(step->verdict);
}
