// Integrates the network by RODAS3 (Sandu et al. 1997): a Rosenbrock method of third order that needs no iteration. It
// and the second-order method that estimates its error are both L-stable, so gas near equilibrium takes one substep
// however stiff it is. There is only arithmetic here, so with math=exact a GPU has the bits of a CPU.
#pragma once
#include "packages/chemistry/network.h"

#define SPECIES_ERROR 3e-3F   ///< the share of each species by which a substep may err
#define HEAT_ERROR 1e-3F      ///< less, since the rates are steep in the temperature
#define TRACE_ABUNDANCE 1e-7F ///< a species that has less counts as having this
#define MOST_LEEWAY 0.01F     ///< see leeway_within

enum { MOST_SUBSTEPS = 10000 }; ///< with those that are taken again

/// The LU factors of 2 / h - J, by columns, with the inverses of the pivots on the diagonal.
typedef struct {
  Parcel column[COUPLED];
  double half_step;
  bool is_stable; ///< if not, something grows too fast for h, and an implicit method would damp it
} Factors;

FN Factors factors_of(Jacobian jacobian, double h, double per_h) {
  Factors f;
  f.half_step = h / 2;
  f.is_stable = true;
  UNROLL for (int j = 0; j < COUPLED; j++) {
    EACH_UNKNOWN(i) f.column[j].v[i] = i == j ? 2 * per_h - jacobian.by[j].v[i] : -jacobian.by[j].v[i];
  }
  UNROLL for (int k = 0; k < COUPLED; k++) {
    double *pivots = f.column[k].v;
    f.is_stable &= pivots[k] > 0;
    pivots[k] = 1 / pivots[k];
    UNROLL for (int i = k + 1; i < UNKNOWNS; i++) {
      pivots[i] *= pivots[k];
      UNROLL for (int j = k + 1; j < COUPLED; j++) {
        f.column[j].v[i] = loose_mad(-pivots[i], f.column[j].v[k], f.column[j].v[i]);
      }
    }
  }
  return f;
}

FN Parcel solved_with(const Factors *f, Parcel b) {
  UNROLL for (int k = 0; k < COUPLED; k++) {
    UNROLL for (int i = k + 1; i < UNKNOWNS; i++) b.v[i] = loose_mad(-f->column[k].v[i], b.v[k], b.v[i]);
  }
  b.v[GAINED] *= f->half_step;
  UNROLL for (int k = COUPLED - 1; k >= 0; k--) {
    b.v[k] *= f->column[k].v[k];
    UNROLL for (int i = 0; i < k; i++) b.v[i] = loose_mad(-f->column[k].v[i], b.v[k], b.v[i]);
  }
  return b;
}

typedef struct {
  Parcel end;   ///< with physical species, and cooled no further than allowed
  double error; ///< over what is allowed. It is not below 1 if anything has gone wrong
} Substep;

/// For each species, an amount that errors in it may be measured against, if it has less.
typedef struct {
  float of[OCO_ELECTRONS];
} Leeway;

/// An error in a species that is being ionised decays in the `time` that remains, and what counts is its size then,
/// beside the equilibrium. So gas that a shock or the UV has just reached need not be followed all the way there.
FN Leeway leeway_within(Reactor r, Plasma p, double time) {
  Leeway leeway = {{0}};
  UNROLL for (int s = 0; s < OCO_CARRIED; s++) {
    const float rate = (float)loose_mad(p.electrons, p.k.value.ionisation[s], r.radiation->ionisation[s]) + 1e-30F;
    const float balance = (float)(p.electrons * p.k.value.recombination[s] * p.x.of[ion_of(s)]) / rate;
    float decay = 1 + fminf(rate * (float)time / 8, 100); // its eighth power is less than the exponential
    UNROLL for (int n = 0; n < 3; n++) decay *= decay;
    if (decay > 2) leeway.of[s] = fminf((balance + TRACE_ABUNDANCE) * decay / 2, MOST_LEEWAY);
  }
  return leeway;
}

/// Makes the solution physical. What that changes in the species is an error too.
FN Substep judged(Reactor r, Parcel start, Parcel solution, Parcel estimate, Leeway leeway) {
  const oco_abundances x = oco_physical_abundances(r.nuclei, solution.v);
  const oco_abundances raw = oco_abundances_of(r.nuclei, solution.v), rough = oco_abundances_of(r.nuclei, estimate.v);
  const double least_heat = fmin(fmax(r.coldest * oco_particles_of(r.nuclei, x) / r.gm1, r.least_heat), start.v[HEAT]);
  Substep s = {solution, 0};
  UNROLL for (int n = 0; n < OCO_CARRIED; n++) s.end.v[n] = x.of[n];
  if (solution.v[HEAT] < least_heat) s.end.v[HEAT] = least_heat;

  // The errors need few digits, and a GPU divides floats much faster. A NaN reaches the heat, and stays the worst.
  float worst = (float)fabs(s.end.v[HEAT] - fmax(estimate.v[HEAT], least_heat)) / (HEAT_ERROR * (float)s.end.v[HEAT]);
  UNROLL for (int n = 0; n < OCO_ELECTRONS; n++) {
    const float error = (float)(fabs(raw.of[n] - rough.of[n]) + fabs(raw.of[n] - x.of[n]));
    const float share = error / (SPECIES_ERROR * fmaxf((float)x.of[n] + TRACE_ABUNDANCE, leeway.of[n]));
    if (share > worst) worst = share;
  }
  s.error = worst;
  return s;
}

/// Takes `h` of the time that is `left`.
FN Substep rosenbrock_substep(Reactor r, Parcel y, double h, double left) {
  const double per_h = 1 / h;
  const Plasma start = plasma_of(r, y);
  const Parcel rates = reaction_rates(r, start);
  const Leeway leeway = leeway_within(r, start, left - h);
  const Factors f = factors_of(reaction_jacobian(r, start), h, per_h);

  const Parcel k1 = solved_with(&f, rates), k2 = solved_with(&f, parcel_plus(rates, 4 * per_h, k1));
  const Parcel lag = parcel_plus(k1, -1, k2), third = parcel_plus(y, 2, k1);
  const Parcel k3 = solved_with(&f, parcel_plus(reaction_rates(r, plasma_of(r, third)), per_h, lag));
  const Parcel estimate = parcel_plus(third, 1, k3), last_lag = parcel_plus(lag, -8.0 / 3, k3);
  const Parcel k4 = solved_with(&f, parcel_plus(reaction_rates(r, plasma_of(r, estimate)), per_h, last_lag));

  Substep s = judged(r, y, parcel_plus(estimate, 1, k4), estimate, leeway);

  // The estimate goes through the start's Jacobian, and so misses errors once the gas has become much less stiff.
  const double electrons = oco_abundances_of(r.nuclei, s.end.v).of[OCO_ELECTRONS] + TRACE_ABUNDANCE;
  const bool is_stale = start.x.of[OCO_ELECTRONS] > 3 * electrons || y.v[HEAT] > 3 * s.end.v[HEAT];
  if (!f.is_stable || is_stale) s.error = INFINITY;
  return s;
}

/// The factor from a substep's length to the next one's. The error goes as the cube of that; the roots on either side
/// of the cube root are cheaper, and err towards the shorter step.
FN double next_substep_factor(double error) { return oco_clamped(0.8 / sqrt(error < 1 ? sqrt(error) : error), 0.1, 8); }

typedef struct {
  Parcel end;
  int substeps;
  bool is_complete; ///< or else the substeps have run out
} Reacted;

/// Cooling stops at the floors, but nothing is added to keep the gas there. Needs physical species.
OUT_OF_LINE Reacted reacted(Reactor r, Parcel start, double duration) {
  Reacted out = {start, 0, false};
  for (double left = duration, h = duration; out.substeps < MOST_SUBSTEPS;) {
    const Substep s = rosenbrock_substep(r, out.end, h, left);
    out.substeps++;
    if (s.error < 1) {
      out.end = s.end;
      out.is_complete = h == left;
      if (out.is_complete) break;
      left -= h;
    }
    h = fmin(h * next_substep_factor(s.error), left);
  }

  // A rise in the heat that the UV does not account for is the CMB's.
  out.end.v[GAINED] = fmax(fmax(out.end.v[GAINED], out.end.v[HEAT] - start.v[HEAT]), 0.0);
  return out;
}
