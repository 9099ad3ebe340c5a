// Flows that second order alone cannot keep physical, and states that nothing can.
#include "support/flow.h"
#include <stdlib.h>

#define TORN "init=Riemann rho_l=1 vx_l=-20 P_l=0.4 rho_r=1 vx_r=20 P_r=0.4 nx=128 n_scalars=1"

static void torn_gas(void) {
  for (int n = 0; n < 4 * HYDRO_SCHEMES; n++) {
    const char *scheme = hydro_scheme(n / 4);
    const double jump = (64 + n % 4) / 128.0; // up to three cells from the edge between two ranks
    oco_solver *torn = flow(TORN " diaph=%.17g %s", jump, scheme);
    const double energy = measure(torn, "energy");
    advance(torn, 0.015);
    cr_expect_eq(measure(torn, "repairs") > 0, !strstr(scheme, "pcm"), "%s", scheme);
    cr_expect(measure(torn, "floors") == 0 || strstr(scheme, "exact"), "%s", scheme);
    cr_expect(measure(torn, "density_min") > 0 && measure(torn, "pressure_min") > 0, "%s", scheme);
    EXPECT_NEAR(measure(torn, "mass"), 1, 1e-13, scheme);
    EXPECT_NEAR(measure(torn, "energy") - measure(torn, "floor_energy"), energy, 1e-13 * energy, scheme);
    cr_expect_str_empty(first_difference(torn, advance(lone_flow(TORN " diaph=%.17g %s", jump, scheme), 0.015)));
    free_flows();
  }
}
MPI_TEST(hard_flows, torn_gas_is_repaired_and_conserved_on_cpus, 2) { RUN_FLOWS(on_cpu, torn_gas); }
MPI_TEST(hard_flows, torn_gas_is_repaired_and_conserved_on_gpus, 2) { RUN_FLOWS(on_gpu, torn_gas); }

static int by_size(const void *a, const void *b) {
  return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

FLOW_TEST(hard_flows, noh_runs_on_repairs_alone) {
  oco_solver *noh = flow("init=Noh_2D gamma=1.6666666666666667 nx=64 ny=64 custom_bcnd=noh xl_bcnd=reflect "
                         "yl_bcnd=reflect xu_bcnd=custom yu_bcnd=custom");
  const double mass = measure(noh, "mass");
  advance(noh, 2);
  cr_expect_gt(measure(noh, "repairs"), 0);
  cr_expect_eq(measure(noh, "floors"), 0);
  EXPECT_NEAR(measure(noh, "mass") + measure(noh, "mass_out_xu") + measure(noh, "mass_out_yu"), mass, 1e-12);

  const values rho = field(noh, "density");
  size_t count = 0;
  for (int64_t n = 0; n < rho.count; n++) {
    const oco_index at = oco_box_unflatten(rho.box, n);
    const double r = hypot(at.i + 0.5, at.j + 0.5) / 64;
    if (r > 0.2 && r < 0.55) rho.data[count++] = rho.data[n];
  }
  qsort(rho.data, count, sizeof *rho.data, by_size);
  EXPECT_NEAR(rho.data[count / 2], 16, 0.02 * 16);
}

static oco_solver *cold_fast_wave(const char *riemann, bool dual) {
  oco_solver *solver = flow("init=Constant rho=1 vx=100 P=1e-12 nx=128 riemann=%s dual_energy=%d", riemann, dual);
  const values rho = field(solver, "density"), m = field(solver, "momentum_x"), energy = field(solver, "Energy");
  for (int i = 0; i < 128; i++) {
    rho.data[i] = 1 + 0.5 * sin(2 * M_PI * (i + 0.5) / 128);
    m.data[i] = 100 * rho.data[i];
    energy.data[i] = 5000 * rho.data[i] + 1e-12 / 0.4;
  }
  set_field(solver, "density", rho);
  set_field(solver, "momentum_x", m);
  set_field(solver, "Energy", energy);
  return solver;
}

FLOW_TEST(hard_flows, cold_fast_flow_keeps_its_pressure_with_dual_energy) {
  for (int n = 0; n < 3; n++) {
    const char *riemann = (const char *[]){"hllc", "hll", "roe"}[n];
    const values e = field(advance(cold_fast_wave(riemann, true), 0.01), "GasEnergy");
    for (int i = 0; i < 128; i++) EXPECT_NEAR(0.4 * e.data[i], 1e-12, 1e-14, riemann);

    oco_error err;
    oco_solver *plain = cold_fast_wave(riemann, false);
    if (oco_solver_advance(plain, 0.01, &err) == OCO_OK)
      cr_expect_gt(measure(plain, "pressure_min"), 0);
    else
      EXPECT_SAYS(err.message, "dual_energy=1");
  }
}

/// The largest difference in entropy between neighbouring rows, behind a shock along which every other row was
/// disturbed (Quirk 1994).
static double decoupling(const char *riemann) {
  oco_solver *solver = flow("init=Riemann gamma=1.6666666666666667 nx=128 ny=16 ylen=0.125 diaph=0.5 rho_l=3.692 "
                            "vx_l=-0.625 P_l=26.85 rho_r=1 vx_r=-5 P_r=0.6 riemann=%s" FACES(x, outflow),
                            riemann);
  const values start = field(solver, "density");
  for (int j = 0; j < 16; j += 2) AT(start, 63, j, 0) *= 1.001;
  set_field(solver, "density", start);
  const values rho = field(advance(solver, 0.4), "density"), entropy = field(solver, "heat");
  double largest = 0;
  for (int64_t n = 0; n < rho.count; n++) {
    entropy.data[n] *= 2.0 / 3 / pow(rho.data[n], 5.0 / 3);
    if (n >= 128) largest = fmax(largest, fabs(entropy.data[n] - entropy.data[n - 128]));
  }
  return largest;
}

FLOW_TEST(hard_flows, only_hll_keeps_the_rows_of_a_shock_together) {
  EXPECT_NEAR(decoupling("hll"), 0, 0.05);
  cr_expect_gt(decoupling("hllc"), 1);
  cr_expect_gt(decoupling("roe"), 1);
}
