// Cooling from a table, heating, and the units that they are posed in.
#include "support/flow.h"

#define CGS "length_unit=1 mass_unit=1 time_unit=1 "
#define ROOT_LAW "cooling=table cooling_file=root_curve.dat"
#define BENT_LAW "cooling=table cooling_file=bent_curve.dat"

static const double particle = 0.6 * OCO_PROTON_MASS;

/// One particle in a cm^3, in a box so large that sound sets no limit on the step.
static oco_solver *gas_at(double temperature, const char *keys) {
  return flow(CGS "init=Constant nx=4 xlen=1e40 rho=%.17g P=%.17g %s", particle, OCO_BOLTZMANN * temperature, keys);
}

static double temperature_after(oco_solver *gas, double seconds, int steps) {
  const double start = oco_solver_time(gas);
  for (int n = 1; n <= steps; n++) advance(gas, start + seconds * n / steps);
  return measure(gas, "pressure_max") / OCO_BOLTZMANN;
}

/// The time in which Lambda = rate (T / from)^power takes the gas from one temperature to another.
static double cooling_time(double from, double to, double rate, double power) {
  const double scaled = power == 1 ? log(from / to) : (1 - pow(to / from, 1 - power)) / (1 - power);
  return OCO_BOLTZMANN / 0.4 * from / rate * scaled;
}

FLOW_TEST(cooling_table, follows_the_closed_form_in_one_step_and_in_a_thousand) {
  const double on_root = cooling_time(1e8, 1e6, 2e-23, 0.5);
  const double on_bends = cooling_time(1e8, 1e7, 1e-22, 1) + cooling_time(1e7, 6e6, 1e-23, -1);
  const double to_foot = cooling_time(2e5, 1e5, 5e-22, -1) + cooling_time(1e5, 2e4, 1e-21, 2);
  for (int steps = 1; steps <= 1000; steps *= 1000) {
    EXPECT_NEAR(temperature_after(gas_at(1e8, ROOT_LAW), on_root, steps) / 1e6, 1, 1e-12);
    EXPECT_NEAR(temperature_after(gas_at(1e8, BENT_LAW), on_bends, steps) / 6e6, 1, 1e-12);
    EXPECT_NEAR(temperature_after(gas_at(2e5, BENT_LAW), to_foot, steps) / 2e4, 1, 1e-12);
  }
}

FLOW_TEST(cooling_table, stops_at_its_foot_or_at_the_floor_and_goes_on_above_its_top) {
  EXPECT_NEAR(temperature_after(gas_at(1e6, BENT_LAW), 1e20, 2) / 1e4, 1, 1e-12);
  EXPECT_NEAR(temperature_after(gas_at(1e6, BENT_LAW " temperature_floor=3e4"), 1e20, 2) / 3e4, 1, 1e-12);
  EXPECT_NEAR(temperature_after(gas_at(1e3, BENT_LAW), 1e20, 2) / 1e3, 1, 1e-14);
  EXPECT_NEAR(temperature_after(gas_at(1e11, BENT_LAW), cooling_time(1e11, 1e10, 1e-19, 1), 1) / 1e10, 1, 1e-12);
}

// Between 1e5 and 1e7 K, dT/dt is in proportion to 1 - balance / T.
FLOW_TEST(cooling_table, heated_gas_leaves_an_unstable_equilibrium_as_the_closed_form_says_in_one_step) {
  const double balance = 2.5e6, ways[][2] = {{2.4e6, 1.5e6}, {2.6e6, 5e6}};
  for (int n = 0; n < 2; n++) {
    const double from = ways[n][0], to = ways[n][1];
    const double time = OCO_BOLTZMANN / (0.4 * 4e-23) * (to - from + balance * log((to - balance) / (from - balance)));
    EXPECT_NEAR(temperature_after(gas_at(from, BENT_LAW " heating=4e-23"), time, 1) / to, 1, 0.02);
  }
}

FLOW_TEST(cooling_table, heating_adds_its_rate_and_finds_the_equilibrium_in_any_step) {
  oco_solver *warmed = gas_at(100, "heating=2e-26");
  EXPECT_NEAR(temperature_after(warmed, 1e13, 3), 100 + 0.4 * 2e-13 / OCO_BOLTZMANN, 1e-10);
  EXPECT_NEAR(measure(warmed, "heated_energy") / 1e40, 2e-13, 1e-26);

  // 4e-23 erg/s balances the cooling at 2e4 K and at 4e7 K, and unstably at 2.5e6 K.
  static const double starts[][2] = {{10, 2e4}, {1.2e4, 2e4}, {2e6, 2e4}, {3e6, 4e7}, {5e9, 4e7}};
  for (size_t n = 0; n < sizeof starts / sizeof *starts; n++) {
    oco_solver *gas = gas_at(starts[n][0], BENT_LAW " heating=4e-23");
    EXPECT_NEAR(temperature_after(gas, 1e18, 2) / starts[n][1], 1, 1e-12);
    EXPECT_NEAR(energy_gained(gas) / 1e40, (starts[n][1] - starts[n][0]) * OCO_BOLTZMANN / 0.4, 1e-14 * 4e-5);
  }
  const double balance = pow(10, 5.25 - sqrt(0.75 / 1.3));
  EXPECT_NEAR(temperature_after(gas_at(1e5, "cooling=cie heating=1e-22"), 1e13, 100) / balance, 1, 0.01);
}

FLOW_TEST(cooling_table, cooling_cfl_limits_the_step_until_the_gas_is_cold) {
  oco_solver *gas = step(gas_at(1e6, BENT_LAW " cooling_cfl=0.1"), 1);
  EXPECT_NEAR(oco_solver_time(gas) / (0.1 * OCO_BOLTZMANN / 0.4 * 1e6 / 1e-22), 1, 1e-13);
  cr_expect_lt(oco_solver_step_count(advance(gas, 1e20)), 60);
}

// A shock tube, whose dense side cools.
INTEGRATOR_TEST(cooling_table, gives_the_same_temperatures_in_kiloparsecs_and_in_cgs) {
  const oco_units systems[] = {oco_units_of(OCO_LENGTH_UNIT, OCO_MASS_UNIT, OCO_TIME_UNIT, 0.6),
                               oco_units_of(1, 1, 1, 0.6)};
  values kelvins[2];
  for (int n = 0; n < 2; n++) {
    const oco_units u = systems[n];
    oco_solver *tube =
        flow("init=Riemann nx=64 xlen=%.17g diaph=%.17g rho_l=%.17g P_l=%.17g rho_r=%.17g P_r=%.17g %s " BENT_LAW
             " heating=1e-25",
             3e20 / u.length, 1.5e20 / u.length, 0.01 * u.per_cm3, 0.01 * u.per_cm3 * 3e7 * u.kelvin, 0.1 * u.per_cm3,
             0.1 * u.per_cm3 * 3e5 * u.kelvin, n ? CGS : "");
    kelvins[n] = field(advance(tube, 6e11 / u.time), "heat");
    const values rho = field(tube, "density");
    for (int i = 0; i < 64; i++) kelvins[n].data[i] = log(0.4 * kelvins[n].data[i] / (rho.data[i] * u.kelvin));
    cr_expect_lt(kelvins[n].data[48], log(2.5e5));
  }
  EXPECT_NEAR(largest_difference(kelvins[0], kelvins[1]), 0, 1e-12);
}
