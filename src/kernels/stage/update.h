// The end of a stage for one cell, once the fluxes through its faces are known.
#pragma once
#include "kernels/physics/flux.h"
#include "kernels/physics/species.h"
#include "kernels/physics/time_step.h"
#include "kernels/stage/mass_fluxes.h"
#include "kernels/stage/sealed.h"

FN State add_inflows(Gas gas, int axis, State so_far, State lower, State upper) {
  EACH(q) so_far.v[q] = add_inflow(gas, axis, so_far.v[q], lower.v[q] - upper.v[q]);
  return so_far;
}

/// What a stage's cell says about the next step. The rate is 0 where it is not valid.
typedef struct {
  real rate;
  mask failed;
  real field; ///< B^2
} Outcome;

/// The old state, with what enters through the faces.
FN State advanced(Stage stage, State old, State inflow) {
  EACH(q) old.v[q] = mad(splat(stage.h), inflow.v[q], old.v[q]);
  return old;
}

/// Adds the sources to the advanced state `u`, and writes its gas to the stage's output. `field` is the new centred B.
FN Outcome finish_gas(const oco_step *step, Stage stage, Site site, OldCell old, State u, Vector field,
                      MassFluxes mass) {
  const oco_scheme scheme = scheme_of(step);
  const Gas gas = gas_of(step);
  if (MHD)
    EACH_AXIS(axis) u.v[BX + axis] = field.v[axis];

  // 1. Gravity. A donor-cell stage need not conserve, and its mass flux would cool gas that falls.
  const Vector g = acceleration(step, site);
  const real unworked = u.v[E];
  if (scheme.gravity && oco_has_euler_stages(scheme))
    u = with_gravity_of(stage.span, g, load_cell(step, step->stage.primitives, site.at), u, scheme.dimensions,
                        mass.mean);
  else if (scheme.gravity)
    u = with_gravity(stage.span, g, old.u, u, stage.reconstructs ? scheme.dimensions : 0, mass.mean);
  if (scheme.gravity && stage.ends_step) store_variable(step, step->work, site, 0, u.v[E] - unworked);
  EACH_AXIS(axis)
    if (stage.ends_step && axis < scheme.dimensions)
      store_mass_fluxes(step, axis, site, mass.lower.v[axis], mass.upper.v[axis]);

  // 2. The work of compression, for dual energy.
  mask shocked = nowhere();
  if (DUAL) {
    const State w = primitive(gas, old.u);
    u.v[GE] += compression_work(step, stage, w, old.closing);
    if (stage.ends_step && scheme.shock_fix)
      shocked =
          is_in_shock(step, site.at, w, old.closing, is_not(is_resolved(gas, u.v[RHO], thermal_energy(u), u.v[E])));
  }

  // 3. The output. A later stage needs a positive state to work from; if its result is not valid, flux correction
  // follows.
  Outcome outcome = {splat(0), nowhere(), MHD ? dot3(field.v, field.v) : splat(0)};
  if (stage.ends_step) {
    u = synchronised(gas, u, shocked);
    store_gas(step, step->stage.output, site, u);
    outcome.failed = is_not(is_valid(gas, u));
    outcome.rate = pick(outcome.failed, splat(0), step_rate(gas, scheme, u, g));
  } else {
    const mask massless = is_not(u.v[RHO] > 0);
    if (anywhere(massless)) u = pick_state(massless, load_cell(step, step->old, site.at), u);
    State w = primitive(gas, u);
    w.v[P] = floored(w.v[P]);
    store_gas(step, step->stage.output, site, w);
  }
  return outcome;
}

/// The slopes of a scalar's fraction in the input, across the cell at `p`.
FN Slopes scalar_slopes(oco_reconstruction kind, const real_t *p, int64_t stride) {
  Means m;
  UNROLL for (int n = -CENTRE; n <= CENTRE; n++) m.q[CENTRE + n] =
      load(n * n > oco_reach(kind) * oco_reach(kind) ? p : p + n * stride);
  return profile(kind, m);
}

/// That of the species' reconstructions, on the two sides of a face.
typedef struct {
  Imbalance left, right;
} Imbalances;

/// At a cell's lower face.
FN Imbalances imbalances_at(const oco_step *step, oco_reconstruction kind, bool reconstructs, int axis, int64_t at) {
  const int64_t s = stride_along(step, axis);
  Imbalances sides = {no_imbalance(), no_imbalance()};
  for (int n = 0; reconstructs && n < scheme_of(step).species; n++) {
    const real_t *p = variable(step, step->stage.primitives, NVAR + n) + at;
    sides.left = with_change(sides.left, scalar_slopes(kind, p - s, s).upper);
    sides.right = with_change(sides.right, scalar_slopes(kind, p, s).lower);
  }
  return sides;
}

/// The flux of scalar `n` through a cell's lower face: reconstructed from the input, or donor-cell from `old`.
FN real scalar_flux(const oco_step *step, oco_reconstruction kind, bool reconstructs, int axis, int64_t at,
                    Weights weights, Imbalances species, int n) {
  const int64_t s = stride_along(step, axis);
  if (!reconstructs) {
    const real_t *rho = variable(step, step->old, RHO) + at, *p = variable(step, step->old, NVAR + n) + at;
    return carried(weights, quotient(load(p - s), load(rho - s)), quotient(load(p), load(rho)));
  }
  const real_t *p = variable(step, step->stage.primitives, NVAR + n) + at;
  real left = scalar_slopes(kind, p - s, s).upper, right = scalar_slopes(kind, p, s).lower;
  if (n < scheme_of(step).species) {
    left = flattened(species.left, left);
    right = flattened(species.right, right);
  }
  return carried(weights, load(p - s) + left, load(p) - right);
}

/// Whether a scalar's density `s` in gas of density `rho` is a fraction outside `range`, by more than round-off could
/// gather to in a long run.
FN mask is_stray(oco_bounds range, real s, real rho) {
  const double slack = (SINGLE ? 2e-6 : 1e-9) * fmax(fabs(range.least), fabs(range.most));
  return (s < (real_t)(range.least - slack) * rho) | (s > (real_t)(range.most + slack) * rho);
}

/// Writes scalar `n` of a cell whose advanced density is `rho`: as a density if the stage ends the step, and else as a
/// fraction, the old one if the cell has been emptied. Returns whether that density has strayed.
FN mask finish_scalar(const oco_step *step, Stage stage, Site site, int n, real inflow, real rho) {
  const real old = load(variable(step, step->old, NVAR + n) + site.at);
  real s = mad(splat(stage.h), inflow, old);
  const mask massless = is_not(rho > 0);
  if (!stage.ends_step && anywhere(massless)) {
    s = pick(massless, old, s);
    rho = pick(massless, load_centred(step, step->old, site.at, RHO), rho);
  }
  store_variable(step, step->stage.output, site, NVAR + n, stage.ends_step ? s : quotient(s, rho));
  return stage.ends_step ? is_stray(step->ranges[n], s, rho) : nowhere();
}

/// A cell's faces, lower and upper along each axis, as its scalars and gravity see them.
typedef struct {
  Weights weights[3][2];
  bool reconstructs[3][2]; ///< for the scalars' fluxes
  MassFluxes mass;
} Faces;

/// Writes all scalars of a cell. It solves each face again, so that any number of them fit in registers.
FN mask finish_scalars(const oco_step *step, Stage stage, Site site, Faces faces, real rho) {
  mask strayed = nowhere();
  const oco_scheme scheme = scheme_of(step);
  Imbalances species[3][2];
  EACH_AXIS(axis) {
    UNROLL for (int upper = 0; upper < 2; upper++) {
      species[axis][upper] =
          imbalances_at(step, scheme.reconstruction, axis < scheme.dimensions && faces.reconstructs[axis][upper], axis,
                        site.at + upper * stride_along(step, axis));
    }
  }
  for (int n = 0; n < scheme.scalars; n++) {
    real inflow = splat(0);
    EACH_AXIS(axis) {
      if (axis >= scheme.dimensions) break;
      real flux[2];
      UNROLL for (int upper = 0; upper < 2; upper++) {
        flux[upper] = scalar_flux(step, scheme.reconstruction, faces.reconstructs[axis][upper], axis,
                                  site.at + upper * stride_along(step, axis), faces.weights[axis][upper],
                                  species[axis][upper], n);
      }
      inflow = add_inflow(gas_of(step), axis, inflow, flux[0] - flux[1]);
    }
    strayed |= finish_scalar(step, stage, site, n, inflow, rho);
  }
  return strayed;
}
