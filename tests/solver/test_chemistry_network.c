// The integrator of the chemistry, on single parcels of gas.
#define ONE_LANE
#include "packages/chemistry/fits.h"
#include "packages/chemistry/rosenbrock.h"
#include <criterion/criterion.h>
#include <stdlib.h>

static oco_collision_rates table[OCO_RATE_ROWS];
static void tabulate(void) { oco_tabulate_collisions(table); }

static double log_uniform(double least, double most) { return least * pow(most / least, drand48()); }

/// Of the shape of the background at redshift 3, which has a `strength` of 1.
static oco_radiation radiation_of(double strength, double redshift) {
  const double cmb = 2.7255 * (1 + redshift);
  return (oco_radiation){{1e-12 * strength, 6e-13 * strength, 1e-14 * strength},
                         {5e-8 * strength, 5e-8 * strength, 2e-9 * strength},
                         cmb,
                         7.37e-22 * pow(cmb, 4)};
}

/// Often all but 0 or 1, and at times quite so.
static double random_share(void) {
  const double small = drand48() < 0.2 ? 0 : log_uniform(1e-8, 1);
  return drand48() < 0.5 ? small : 1 - small;
}

static Parcel at_temperature(Reactor r, Parcel y, double temperature) {
  y.v[HEAT] = temperature * oco_particles_of(r.nuclei, oco_abundances_of(r.nuclei, y.v)) / r.gm1;
  y.v[GAINED] = 0;
  return y;
}

Test(chemistry_network, stays_physical_and_ends_for_any_gas_and_step, .init = tabulate) {
  srand48(1);
  for (int n = 0; n < 5000; n++) {
    const oco_radiation radiation = radiation_of(n % 2 ? log_uniform(1e-5, 1e6) : 0, log_uniform(1, 1e3) - 1);
    Reactor r = {table, &radiation, oco_nuclei_of(n % 7 ? 0.24 : n % 2), log_uniform(1e-10, 1e10), 0.4, 1, INFINITY, 0};
    if (n % 3 == 0) r.coldest = log_uniform(1, 1e6);
    if (n % 9 == 0) r.hottest = r.coldest * log_uniform(1, 100);
    const double hei = r.nuclei.helium * random_share();
    const Parcel species = {{r.nuclei.hydrogen * random_share(), hei, (r.nuclei.helium - hei) * random_share()}};
    const Parcel start = at_temperature(r, species, log_uniform(1e-3, 1e12));
    const Reacted out = reacted(r, start, log_uniform(1, 1e20));
    cr_assert(out.is_complete && out.substeps < 1000, "parcel %d took %d substeps", n, out.substeps);
    cr_assert(out.end.v[HEAT] > 0 && out.end.v[HEAT] <= (start.v[HEAT] + out.end.v[GAINED]) * (1 + 1e-15), "%d", n);
    for (int s = 0; s < OCO_SPECIES; s++) cr_assert_geq(oco_abundances_of(r.nuclei, out.end.v).of[s], 0, "%d", n);
  }
}

// This is most of a cosmological box, and so sets the speed. A step of the flow has left it 3% off its equilibrium.
Test(chemistry_network, photoionised_gas_takes_one_substep, .init = tabulate) {
  const oco_radiation radiation = radiation_of(1, 3);
  srand48(2);
  for (int n = 0; n < 200; n++) {
    const double temperature = log_uniform(3e3, 3e4);
    Reactor r = {table, &radiation, oco_nuclei_of(0.24), log_uniform(1e-6, 1e-4), 2.0 / 3, 1, INFINITY, 0}, held = r;
    held.coldest = held.hottest = temperature;
    const Parcel settled = reacted(held, at_temperature(r, (Parcel){{0}}, temperature), 1e18).end;
    r.density *= log_uniform(0.97, 1.03);
    cr_expect_eq(reacted(r, at_temperature(r, settled, temperature * log_uniform(0.97, 1.03)), 3e14).substeps, 1);
  }
}

Test(chemistry_network, the_jacobian_matches_differences_of_the_rates, .init = tabulate) {
  const oco_radiation radiation = radiation_of(1, 30);
  const Reactor r = {table, &radiation, oco_nuclei_of(0.24), 1e-2, 2.0 / 3, 1, INFINITY, 0};
  for (int decade = 3; decade <= 7; decade++) {
    const Parcel y = at_temperature(r, (Parcel){{0.3, 0.01, 0.02}}, 3 * pow(10, decade));
    const Jacobian jacobian = reaction_jacobian(r, plasma_of(r, y));
    for (int j = 0; j < COUPLED; j++) {
      Parcel below = y, above = y;
      below.v[j] *= 1 - 2e-4; // within one row of the table
      above.v[j] *= 1 + 2e-4;
      const Parcel low = reaction_rates(r, plasma_of(r, below)), high = reaction_rates(r, plasma_of(r, above));
      for (int i = 0; i < UNKNOWNS; i++) {
        const double rise = high.v[i] - low.v[i];
        cr_expect_float_eq(jacobian.by[j].v[i] * 4e-4 * y.v[j], rise, 0.01 * fabs(rise) + 2e-7 * fabs(low.v[i]),
                           "rate %d by unknown %d at 3e%d K", i, j, decade);
      }
    }
  }
}
