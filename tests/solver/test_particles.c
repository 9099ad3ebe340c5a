// Massive particles and tracers in the solver.
#include "support/flow.h"
#include <stdio.h>

#define ALONE "problem=orbits.c gas=0 "
#define PULLED " self_gravity=1 gravitational_constant=1 "
#define ISOLATED FACES(x, diode) FACES(y, diode) FACES(z, diode)

static double first(oco_solver *solver, const char *name) { return field(solver, name).data[0]; }

FLOW_TEST(particles, one_feels_no_force_from_itself) {
  for (int n = 0; n < 4; n++) {
    oco_solver *one = flow(ALONE PULLED "nx=12 ny=10 nz=9 dt_max=0.01 speed=%d particle_window=%s", 3 * (n % 2),
                           n / 2 ? "tsc" : "cic");
    const double vx = first(one, "particles/vel_x"), vz = first(one, "particles/vel_z");
    EXPECT_NEAR(first(step(one, 40), "particles/vel_x"), vx, 1e-12);
    EXPECT_NEAR(first(one, "particles/vel_z"), vz, 1e-12);
    EXPECT_NEAR(remainder(first(one, "particles/pos_x") - 0.513 - vx * oco_solver_time(one), 1), 0, 1e-12);
  }
}

FLOW_TEST(particles, nor_as_it_leaves_an_isolated_box) {
  for (int n = 0; n < 4; n++) {
    oco_solver *one = flow(ALONE PULLED ISOLATED " nx=12 ny=10 nz=9 dt_max=0.01 speed=%d particle_window=%s",
                           n % 2 ? 1 : -1, n / 2 ? "tsc" : "cic");
    while (measure(one, "particles") > 0 && oco_solver_time(one) < 1) {
      EXPECT_NEAR(measure(one, "particle_kinetic_energy"), 0.5, 1e-12);
      step(one, 1);
    }
    cr_expect_eq(measure(one, "particles_out"), 1);
  }
}

FLOW_TEST(particles, two_that_are_ten_cells_apart_obey_newton) {
  for (int n = 0; n < 12; n++) {
    const double distance = 10 / 24.0, time = 1e-4;
    oco_solver *pair =
        flow(ALONE PULLED ISOLATED " cast=pair count=2 nx=24 ny=24 nz=24 size=%.17g prng_seed=%d particle_window=%s",
             distance, n / 2, n % 2 ? "tsc" : "cic");
    const double speed = sqrt(2 * measure(advance(pair, time), "particle_kinetic_energy"));
    EXPECT_NEAR(speed / time / (0.5 / (distance * distance)), 1, 0.01);
    EXPECT_NEAR(measure(pair, "particle_momentum_x"), 0, 1e-12 * speed);
  }
}

/// From the far end of an ellipse with an eccentricity of 1/2 and a semi-major axis of 1/4.
static oco_solver *planet(double cfl) {
  return flow(ALONE "cast=planet size=0.375 speed=%.17g nx=16 ny=16 particle_cfl=%g", sqrt(4 / 3.0), cfl);
}

static double orbital_energy(oco_solver *solver) {
  return measure(solver, "particle_kinetic_energy") -
         1 / hypot(first(solver, "particles/pos_x") - 0.5, first(solver, "particles/pos_y") - 0.5);
}

FLOW_TEST(particles, an_orbit_is_of_second_order_and_keeps_its_energy) {
  const double period = M_PI / 4;
  const double coarse = first(advance(planet(0.3), period), "particles/pos_y") - 0.5;
  const double fine = first(advance(planet(0.15), period), "particles/pos_y") - 0.5;
  EXPECT_NEAR(log2(coarse / fine), 2, 0.15);

  oco_solver *orbit = planet(0.3);
  double means[2] = {0, 0};
  for (int half = 0; half < 2; half++) {
    advance(orbit, 96 * half * period);
    int count = 0;
    for (; oco_solver_time(orbit) < (96 * half + 4) * period; count++) means[half] += orbital_energy(step(orbit, 1));
    means[half] /= count;
  }
  EXPECT_NEAR(means[0], -2, 0.01);
  EXPECT_NEAR(means[1], means[0], 1e-4);
}

INTEGRATOR_TEST(particles, gas_and_particles_keep_their_momentum_and_mass_together) {
  static const char *const cases[] = {"nx=12 ny=10 nz=9 n_scalars=1", "nx=19 ny=22 field=1 particle_window=tsc",
                                      "nx=64 dual_energy=1", "nx=12 ny=10 nz=9 speed=30 pressure=0.01",
                                      "nx=16 ny=12 eos=isothermal sound_speed=0.5"};
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    if (!suited(cases[n])) continue;
    oco_solver *box = step(flow("problem=starry.c self_gravity=1 gravitational_constant=10 %s", cases[n]), 9);
    const double gas = measure(box, "momentum_x"), total = gas + measure(box, "particle_momentum_x");
    const double mass = measure(box, "mass") + measure(box, "particle_mass") + measure(box, "particle_mass_removed");
    const double lost = measure(box, "particle_mass_removed"), given = measure(box, "given_mass"),
                 of_gas = measure(box, "mass");
    step(box, 8); // until those that have formed begin to vanish
    if (measure(box, "particle_mass_removed") == lost)
      EXPECT_NEAR(measure(box, "momentum_x") + measure(box, "particle_momentum_x"), total, 1e-13, cases[n]);
    EXPECT_NEAR(measure(box, "mass") + measure(box, "particle_mass") + measure(box, "particle_mass_removed"), mass,
                1e-14, cases[n]);
    EXPECT_NEAR(measure(box, "mass") - of_gas, measure(box, "given_mass") - given, 1e-14, cases[n]);
    cr_expect_gt(fabs(measure(box, "momentum_x") - gas), 1e-5, "%s", cases[n]);
  }
}

static int by_size(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double radius_holding(oco_solver *sphere, int count) {
  const values x = field(sphere, "particles/pos_x"), y = field(sphere, "particles/pos_y"),
               z = field(sphere, "particles/pos_z");
  for (int64_t n = 0; n < x.count; n++) x.data[n] = hypot(hypot(x.data[n] - 0.5, y.data[n] - 0.5), z.data[n] - 0.5);
  qsort(x.data, x.count, sizeof *x.data, by_size);
  return x.data[count];
}

// A crossing time is G M^(5/2) / |2 E|^(3/2), with E = -3 pi G M^2 / (64 a).
Test(particles, a_plummer_sphere_holds_for_ten_crossing_times, .fini = end_flows) {
  const double a = 0.04, half_mass_radius = a / sqrt(cbrt(4) - 1), crossing = pow(32 * a / (3 * M_PI), 1.5);
  on_gpu();
  oco_solver *sphere =
      flow(ALONE PULLED ISOLATED " cast=plummer count=1000000 size=%g nx=256 ny=256 nz=256 particle_cfl=1", a);
  for (int time = 0; time <= 10; time++) {
    const double ratio = radius_holding(advance(sphere, time * crossing), 500000) / half_mass_radius;
    EXPECT_NEAR(ratio, 1, 0.03);
    cr_log_info("%d: %.4f", time, ratio);
  }
}

FLOW_TEST(particles, faces_wrap_reflect_or_remove_and_tally) {
  oco_solver *box =
      flow(ALONE "cast=heap count=500 speed=1 nx=8 ny=9 nz=7 xl_bcnd=reflect xu_bcnd=diode" FACES(y, noslip));
  const values vx = field(box, "particles/vel_x");
  int left = 0;
  for (int64_t n = 0; n < vx.count; n++) left += fabs(0.01 + 2 * vx.data[n]) > 1;
  cr_expect_eq(measure(advance(box, 2), "particles_out"), left);
  cr_expect_eq(measure(box, "particles"), 500 - left);
  EXPECT_NEAR(measure(box, "particle_mass_out"), left / 500.0, 1e-15);
  EXPECT_NEAR(measure(box, "particle_kinetic_energy"), (500 - left) / 1000.0, 1e-15);
}

static void awkward_places(void) {
  static const struct {
    const char *keys;
    int count;
  } cases[] = {{"cast=lattice", 343},
               {"cast=lattice speed=2" FACES(x, reflect), 343},
               {"cast=heap speed=3", 100},
               {"cast=heap", 0}};
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    char keys[256];
    snprintf(keys, sizeof keys, ALONE "nx=12 ny=12 nz=12 dt_max=0.02 count=%d %s%s", cases[n].count, cases[n].keys,
             strstr(cases[n].keys, "reflect") ? "" : PULLED);
    oco_solver *shared = step(flow("%s", keys), 20);
    cr_expect_eq(measure(shared, "particles"), cases[n].count, "%s", keys);
    cr_expect_str_empty(first_difference(shared, step(lone_flow("%s", keys), 20)), "%s", keys);
  }
}
MPI_TEST(particles, none_is_lost_or_doubled_on_cpus, 3, 8) { RUN_FLOWS(on_cpu, awkward_places); }
MPI_TEST(particles, none_is_lost_or_doubled_on_gpus, 3, 8) { RUN_FLOWS(on_gpu, awkward_places); }

// The cluster lies where eight ranks meet.
static void supernova(void) {
  static const char keys[] = "problem=cornered.c nx=16 ny=16 nz=16 n_scalars=1";
  oco_solver *shared = step(flow("%s", keys), 10);
  EXPECT_NEAR(measure(shared, "given_energy"), 27, 1e-13);
  EXPECT_NEAR(measure(shared, "energy"), 27 + 2.5, 1e-13);
  cr_expect_str_empty(first_difference(shared, step(lone_flow("%s", keys), 10)));
}
MPI_TEST(particles, a_supernova_crosses_ranks_on_cpus, 8) { RUN_FLOWS(on_cpu, supernova); }
MPI_TEST(particles, a_supernova_crosses_ranks_on_gpus, 8) { RUN_FLOWS(on_gpu, supernova); }

FLOW_TEST(particles, a_hooks_fault_names_its_cause_and_changes_nothing) {
  static const char *const causes[] = {"further than .particle_reach", "not finite", "more mass than there was",
                                       "density is -511"};
  for (int n = 0; n < 4; n++) {
    oco_solver *box = flow("problem=cornered.c nx=8 ny=8 nz=8 fault=%d", 1 + n);
    EXPECT_SAYS(failure(box, 1), causes[n]);
    cr_expect_eq(measure(box, "mass"), 1);
    cr_expect_eq(measure(box, "particle_mass"), 1);
  }
}

// Each asks for 3/4, at odds of 3.
FLOW_TEST(particles, a_crowd_of_sinks_shares_a_cell) {
  for (int sinks = 1; sinks <= 9; sinks += 8) {
    oco_solver *box = advance(flow("problem=cornered.c nx=8 ny=8 nz=8 sinks=%d share=0.75", sinks), 1e-3);
    const double left = 1.0 / (1 + 3 * sinks);
    EXPECT_NEAR(measure(box, "density_min"), left, 1e-15);
    EXPECT_NEAR(measure(box, "particle_mass"), sinks + (1 - left) / 512, 1e-14);
  }
  EXPECT_SAYS(failure(flow("problem=cornered.c nx=8 ny=8 nz=8 sinks=1 share=1"), 1), "not in [0, 1)");
}

FLOW_TEST(particles, a_sink_leaves_cold_fast_gas_its_temperature_in_single_precision) {
  for (int n = 0; n < 2; n++) {
    const double share = n ? 1 - 1.5e-8 : 0.5;
    oco_solver *box = advance(
        flow("problem=cornered.c nx=8 ny=8 nz=8 sinks=1 share=%.17g speed=1e4 dual_energy=1 precision=single", share),
        1e-9);
    const values rho = field(box, "density"), heat = field(box, "GasEnergy");
    EXPECT_NEAR(measure(box, "density_min"), 1 - share, 3e-7);
    for (int64_t at = 0; at < rho.count && !n; at++) EXPECT_NEAR(heat.data[at] / rho.data[at], 2.5, 1e-6);
  }
}

// With dual energy, the heat of the gifts is worked out apart from their energy.
FLOW_TEST(particles, the_two_energies_agree_after_a_supernova_in_moving_gas) {
  oco_solver *box = step(flow("problem=cornered.c nx=8 ny=8 nz=8 n_scalars=1 speed=3 dual_energy=1"), 1);
  const values rho = field(box, "density"), m = field(box, "momentum_x"), total = field(box, "Energy"),
               heat = field(box, "GasEnergy");
  EXPECT_NEAR(measure(box, "given_energy"), 27, 1e-13);
  for (int64_t at = 0; at < rho.count; at++)
    EXPECT_NEAR(heat.data[at], total.data[at] - m.data[at] * m.data[at] / rho.data[at] / 2, 1e-12);
}

// The potential is -cos(2 pi x) / pi, and its minimum lies beside a periodic face.
FLOW_TEST(particles, a_hook_sees_the_potential_as_far_as_it_reaches) {
  oco_solver *box = advance(flow("problem=welled.c nx=32 self_gravity=1 gravitational_constant=1"), 1e-6);
  cr_expect_eq(measure(box, "particles"), 1);
  EXPECT_NEAR(measure(box, "particle_mass") * 32 * M_PI / (1 - cos(M_PI / 4)), 1, 0.005);
  EXPECT_NEAR(measure(box, "mass") + measure(box, "particle_mass"), 2, 1e-15);
}

/// The mean distance of the tracers from where one period of a sound wave found them, over its displacement.
static double tracer_error(int n) {
  oco_solver *wave =
      flow("init=Sound_Wave rho=1 P=0.6 gamma=1.6666666666666667 vx=0 vy=0 vz=0 A=1e-6 nx=%d n_tracers=100", n);
  const values before = field(wave, "tracers/pos_x");
  const values after = field(advance(wave, 1), "tracers/pos_x");
  qsort(before.data, before.count, sizeof *before.data, by_size);
  qsort(after.data, after.count, sizeof *after.data, by_size);
  return mean_difference(before, after) / 1e-6;
}

FLOW_TEST(particles, tracers_follow_the_gas_at_second_order) {
  cr_expect_gt(log2(tracer_error(32) / tracer_error(64)), 1.8);
}

// Sod's contact moves at 0.92745, and has 8/9 of the mass behind it. Gas there stays on its adiabat.
FLOW_TEST(particles, tracers_are_seeded_by_mass_or_volume_and_record_the_gas) {
  for (int by_volume = 0; by_volume < 2; by_volume++) {
    oco_solver *tube =
        advance(flow(SOD " nx=400 n_tracers=20000 tracer_seeding=%s", by_volume ? "volume" : "mass"), 0.2);
    const values x = field(tube, "tracers/pos_x"), rho = field(tube, "tracers/density"),
                 kelvin = field(tube, "tracers/temperature");
    int behind = 0;
    for (int64_t n = 0; n < x.count; n++) {
      behind += x.data[n] < 0.5 + 0.2 * 0.92745;
      if (x.data[n] < 0.6) EXPECT_NEAR(kelvin.data[n] * OCO_KELVIN / pow(rho.data[n], 0.4), 1, 0.005);
    }
    EXPECT_NEAR(measure(tube, "tracers"), 20000, 40);
    EXPECT_NEAR((double)behind / (double)x.count, by_volume ? 0.5 : 8 / 9.0, 0.003);
  }
}
