// The last stage for one face or one cell at a time, with the very bits of the sweeps. It is slow, and serves the few
// cells that need flux correction and the faces of the grid's boundary.
#pragma once
#include "kernels/passes/pass.h"
#include "kernels/physics/riemann.h"
#include "kernels/stage/update.h"

OUT_OF_LINE FaceStates face_states_of(const oco_step *step, int axis, Site site) {
  const oco_reconstruction kind = scheme_of(step).reconstruction;
  const Line line = balanced_line(step, kind, axis, site, load_line(step, kind, axis, site.at));
  const FaceStates faces = reconstruct(kind, gas_of(step), line);
  return oco_cures_carbuncle(scheme_of(step)) ? marked(faces, is_shocked_across(step, axis, site.at)) : faces;
}

/// What a cell gives to a flux of first order: the old state, or the input of an Euler stage.
FN Side donor_side(const oco_step *step, int64_t at) {
  const Gas gas = gas_of(step);
  if (!oco_has_euler_stages(scheme_of(step))) return cell_side(gas, load_cell(step, step->old, at));
  const State w = load_cell(step, step->stage.primitives, at);
  const Side s = {w, thermal_of(gas, w.v[P]), sound_speed(gas, w), root(w.v[RHO])};
  return s;
}

/// The flux through the lower face along `axis` of the cell at `site`: reconstructed, as in the sweep, or else at
/// first order. Its momenta are in the order x, y, z.
OUT_OF_LINE Flux face_flux(const oco_step *step, int axis, Site site, bool reconstructs) {
  const Gas gas = gas_of(step);
  const Site before = site_along(step, site, axis, -1);
  Sides sides;
  if (reconstructs) {
    sides = reconstructed_sides(gas, face_states_of(step, axis, before).upper, face_states_of(step, axis, site).lower,
                                load_face(step, step->stage.primitives, site.at, axis));
  } else {
    const Side l = donor_side(step, before.at), r = donor_side(step, site.at);
    sides = cell_sides(gas, offered(l, turned_to(axis, l.w)), offered(r, turned_to(axis, r.w)),
                       load_face(step, input_of(step, oco_has_euler_stages(scheme_of(step))), site.at, axis));
  }
  sides = balanced_sides(step, reconstructs, axis, site, sides);
  Flux flux = sealed(step, reconstructs, axis, site, sides, solve(scheme_of(step).riemann, gas, sides));
  flux.f = turned_to(axis, flux.f);
  return flux;
}

/// A face is 2 * axis, plus 1 on the upper side. A set of faces has a bit for each.
typedef struct {
  Flux through[6];
} CellFluxes;

FN Flux flux_through(const oco_step *step, Site site, int face, unsigned first_order) {
  return face_flux(step, face / 2, site_along(step, site, face / 2, face % 2), !(first_order >> face & 1));
}

#ifdef __CUDACC__
FN bool leads_team() { return threadIdx.x % OCO_TEAM == 0; }

/// The few cells cannot fill a GPU, so their time is that of one thread. Each of a team therefore solves one face.
FN CellFluxes fluxes_around(const oco_step *step, Site site, unsigned first_order) {
  const unsigned team = ((1U << OCO_TEAM) - 1) << threadIdx.x % 32 / OCO_TEAM * OCO_TEAM;
  const Flux own = flux_through(step, site, threadIdx.x % OCO_TEAM % (2 * DIMENSIONS), first_order);
  CellFluxes fluxes = {};
  UNROLL for (int face = 0; face < 2 * DIMENSIONS; face++) {
    const auto shared = [&](real x) { return __shfl_sync(team, x, face, OCO_TEAM); };
    EACH(q) fluxes.through[face].f.v[q] = shared(own.f.v[q]);
    fluxes.through[face].weights = {shared(own.weights.left), shared(own.weights.right)};
  }
  return fluxes;
}
#else
FN bool leads_team(void) { return true; }

FN CellFluxes fluxes_around(const oco_step *step, Site site, unsigned first_order) {
  CellFluxes fluxes = {0};
  for (int face = 0; face < 2 * scheme_of(step).dimensions; face++)
    fluxes.through[face] = flux_through(step, site, face, first_order);
  return fluxes;
}
#endif

typedef struct {
  bool failed, strayed;
  bool overdrawn; ///< more mass left the cell than it had, so even its own fractions can leave their range
} Redone;

/// Writes a cell of `next` again, but for its B. Through the faces in the set `upwind`, the scalars take the old
/// fraction of the cell that the gas comes from.
FN Redone redo_cell(const oco_step *step, Site site, const CellFluxes *fluxes, unsigned upwind) {
  const Gas gas = gas_of(step);
  const Stage stage = stage_of(step, OCO_CORRECT);
  const State old = load_cell(step, step->old, site.at), next = load_cell(step, step->next, site.at);
  const Vector field = {{next.v[BX], next.v[BY], next.v[BZ]}};
  State inflow = uniform_state(0);
  real outflow = splat(0);
  Faces faces = {{{{splat(0), splat(0)}}}, {{false}}, no_mass_fluxes()};
  EACH_AXIS(axis) {
    if (axis >= scheme_of(step).dimensions) break;
    const Flux *flux = &fluxes->through[2 * axis];
    UNROLL for (int upper = 0; upper < 2; upper++) {
      faces.reconstructs[axis][upper] = !(upwind >> (2 * axis + upper) & 1);
      faces.weights[axis][upper] = flux[upper].weights;
    }
    inflow = add_inflows(gas, axis, inflow, flux[0].f, flux[1].f);
    outflow = add_inflow(gas, axis, outflow, flux[1].weights.left - flux[0].weights.right);
    set_mass_fluxes(&faces.mass, axis, flux[0].f.v[RHO], flux[1].f.v[RHO]);
  }
  const State u = advanced(stage, old, inflow);
  const Outcome outcome = finish_gas(step, stage, site, old_cell(step, site.at, old), u, field, faces.mass);
  const Redone redone = {outcome.failed, finish_scalars(step, stage, site, faces, u.v[RHO]),
                         stage.h * outflow > old.v[RHO]};
  return redone;
}
