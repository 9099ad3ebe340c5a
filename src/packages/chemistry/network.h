// The equations of hydrogen, helium and their heat in gas of a fixed density (Katz, Weinberg & Hernquist 1996, section
// 3), and their Jacobian. Amounts are for one proton's mass of gas, energies are in kelvin, and times in seconds.
#pragma once
#include "kernels/physics/lanes.h"
#include "packages/chemistry/rates.h"

/// The carried species come first. GAINED adds up what the UV gives to the heat; nothing depends on it.
enum { HEAT = OCO_CARRIED, GAINED, COUPLED = GAINED, UNKNOWNS };

/// The unknowns, or a change in them.
typedef struct {
  double v[UNKNOWNS];
} Parcel;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared here
#define EACH_UNKNOWN(i) UNROLL for (int i = 0; i < UNKNOWNS; i++)

/// What stays fixed over a step.
typedef struct {
  const oco_collision_rates *table;
  const oco_radiation *radiation;
  oco_nuclei nuclei;
  double density; ///< in proton masses per cm^3
  double gm1;
  double coldest, hottest; ///< the gas reacts as if it were within these. The first is at least 1 K
  double least_heat;       ///< cooling stops at this, and at `coldest`
} Reactor;

/// Stands for the electrons of metals and cosmic rays, without which no collision would ever ionise neutral gas.
#define SEED_ELECTRONS 1e-10

FN Parcel parcel_plus(Parcel y, double factor, Parcel change) {
  EACH_UNKNOWN(i) y.v[i] = loose_mad(factor, change.v[i], y.v[i]);
  return y;
}

/// The coefficients at a temperature, and their derivatives by it.
typedef struct {
  oco_collision_rates value, slope;
} Collisions;

FN void interpolate_rates(int count, const float *low, const float *high, float above, float per_width, float *value,
                          float *slope) {
  UNROLL for (int n = 0; n < count; n++) {
    slope[n] = (high[n] - low[n]) * per_width;
    value[n] = loose_mad(above, slope[n], low[n]);
  }
}

/// Needs at least 1 K. Above the table the coefficients stay as they are.
FN Collisions collisions_at(const oco_collision_rates *table, double temperature) {
  enum { MANTISSA = 52, BIAS = 1023, SHIFT = MANTISSA - OCO_RATE_BITS };
  const double top = (double)((int64_t)1 << OCO_RATE_OCTAVES) - 1, t = temperature < top ? temperature : top;
  const int64_t node = bits_of(t) >> SHIFT, exponent = node >> OCO_RATE_BITS;
  const oco_collision_rates *row = &table[node - (BIAS << OCO_RATE_BITS)], low = row[0], high = row[1];
  const float above = (float)(t - from_bits(node << SHIFT));
  const float per_width = t < top ? (float)from_bits((2 * BIAS + OCO_RATE_BITS - exponent) << MANTISSA) : 0;
  Collisions c;
  interpolate_rates(OCO_CARRIED, low.ionisation, high.ionisation, above, per_width, c.value.ionisation,
                    c.slope.ionisation);
  interpolate_rates(OCO_CARRIED, low.recombination, high.recombination, above, per_width, c.value.recombination,
                    c.slope.recombination);
  interpolate_rates(OCO_ELECTRONS, low.cooling, high.cooling, above, per_width, c.value.cooling, c.slope.cooling);
  return c;
}

/// What ionising a carried species makes of it.
FN int ion_of(int species) {
  if (species == OCO_HI) return OCO_HII;
  return species == OCO_HEI ? OCO_HEII : OCO_HEIII;
}

/// What follows from the net ionisation of each carried species.
FN Parcel ionised_by(const double *net, double heat, double gained) {
  const Parcel change = {{-net[OCO_HI], -net[OCO_HEI], net[OCO_HEI] - net[OCO_HEII], heat, gained}};
  return change;
}

/// The rates of change by collisions with one electron in a cubic centimetre. They are linear in both arguments.
FN Parcel by_collisions(oco_collision_rates k, oco_abundances x) {
  double net[OCO_CARRIED], heat = 0;
  UNROLL for (int s = 0; s < OCO_CARRIED; s++) net[s] =
      loose_mad(k.ionisation[s], x.of[s], -k.recombination[s] * x.of[ion_of(s)]);
  UNROLL for (int s = 0; s < OCO_ELECTRONS; s++) heat = loose_mad(-k.cooling[s], x.of[s], heat);
  return ionised_by(net, heat, 0);
}

/// Those by the UV background, which are linear too.
FN Parcel by_photons(const oco_radiation *radiation, oco_abundances x) {
  double net[OCO_CARRIED], heat = 0;
  UNROLL for (int s = 0; s < OCO_CARRIED; s++) {
    net[s] = radiation->ionisation[s] * x.of[s];
    heat = loose_mad(radiation->heating[s], x.of[s], heat);
  }
  return ionised_by(net, heat, heat);
}

/// What the unknowns imply.
typedef struct {
  oco_abundances x;
  double mu, temperature, electrons; ///< the last in a cubic centimetre
  Collisions k;
} Plasma;

/// The species need not be physical, as within a substep.
FN Plasma plasma_of(Reactor r, Parcel y) {
  Plasma p;
  p.x = oco_abundances_of(r.nuclei, y.v);
  p.mu = 1 / oco_particles_of(r.nuclei, p.x);
  p.temperature = oco_clamped(r.gm1 * y.v[HEAT] * p.mu, r.coldest, r.hottest);
  p.electrons = r.density * (p.x.of[OCO_ELECTRONS] + SEED_ELECTRONS);
  p.k = collisions_at(r.table, p.temperature);
  return p;
}

/// The rates of change of the species `x`, among the electrons of `p` and at its temperature.
FN Parcel reactions_of(Reactor r, Plasma p, oco_abundances x) {
  Parcel rates = parcel_plus(by_photons(r.radiation, x), p.electrons, by_collisions(p.k.value, x));
  rates.v[HEAT] += r.radiation->compton * (r.radiation->cmb_temperature - p.temperature) * x.of[OCO_ELECTRONS];
  return rates;
}

FN Parcel reaction_rates(Reactor r, Plasma p) { return reactions_of(r, p, p.x); }

/// The derivatives of the rates by each unknown that they depend on.
typedef struct {
  Parcel by[COUPLED];
} Jacobian;

FN Jacobian reaction_jacobian(Reactor r, Plasma p) {
  // 1. By the temperature, which does not respond while it rests on a limit.
  const Parcel none = {{0}};
  const bool is_free = p.temperature > r.coldest * (1 + 1e-6) && p.temperature < r.hottest * (1 - 1e-6);
  const double mu = is_free ? p.mu : 0;
  Parcel by_temperature = parcel_plus(none, p.electrons, by_collisions(p.k.slope, p.x));
  by_temperature.v[HEAT] -= r.radiation->compton * p.x.of[OCO_ELECTRONS];

  // 2. By the electrons, which collide, and which share the heat.
  const Parcel by_electrons =
      parcel_plus(parcel_plus(none, r.density, by_collisions(p.k.value, p.x)), -p.temperature * mu, by_temperature);

  // 3. One more of a carried species is one less bare nucleus, and fewer electrons.
  Jacobian jacobian;
  UNROLL for (int s = 0; s < OCO_CARRIED; s++) {
    const oco_nuclei same = {0, 0};
    double carried[OCO_CARRIED] = {0};
    carried[s] = 1;
    const oco_abundances more = oco_abundances_of(same, carried);
    jacobian.by[s] = parcel_plus(reactions_of(r, p, more), more.of[OCO_ELECTRONS], by_electrons);
  }
  jacobian.by[HEAT] = parcel_plus(none, r.gm1 * mu, by_temperature);
  return jacobian;
}
