// Hydrogen and helium ionise, recombine, heat and cool as the closed forms and an explicit integration say.
#include "run/solver_parts.h"
#include "solver/primordial.h"
#include "support/flow.h"
#include "support/scratch.h"

/// The code's unit of density is one proton mass in a cubic centimetre.
static const double time_unit = 1e13, velocity_unit = 1e6;
#define UNITS "length_unit=1e19 time_unit=1e13 mass_unit=1.672622e33 gamma=1.6666666666666667 chemistry=primordial"

static const char *const names[] = {"HI_density", "HII_density", "HeI_density", "HeII_density", "HeIII_density"};
static const double masses[] = {1, 1, 4, 4, 4};

static const light dark = {0};

/// Halfway between the first two rows of the table.
#define LIT "UVB_rates_file=background.dat chemistry_redshift=2"
static const light lit = {
    {[H0] = 6e-13, [HE0] = 4e-13, [HE1] = 6e-15}, {[H0] = 24e-13, [HE0] = 24e-13, [HE1] = 12e-14}, 2};

/// With so many nucleons in a cubic centimetre, and so much of each element stripped of all its electrons.
static plasma primordial(double nucleons, double temperature, double ionised) {
  const double hydrogen = 0.76 * nucleons, helium = 0.06 * nucleons;
  return (plasma){{hydrogen * (1 - ionised), hydrogen * ionised, helium * (1 - ionised), 0, helium * ionised},
                  temperature};
}

static double code_pressure(plasma p) {
  return particles_in(p) * boltzmann * p.temperature / (proton * velocity_unit * velocity_unit);
}

/// Sound crosses a cell in so many seconds, at first.
static oco_solver *uniform(plasma p, double crossing, const char *keys) {
  const double rho = nucleons_in(p), pressure = code_pressure(p), helium = p.n[HE0] + p.n[HE1] + p.n[HE2];
  return flow(UNITS " init=Constant nx=4 xlen=%.17g rho=%.17g P=%.17g YHe=%.17g xHp_ion_init=%.17g "
                    "xHepp_ion_init=%.17g %s",
              4 * crossing / time_unit * sqrt(pressure / rho / 0.6), rho, pressure, 4 * helium / rho,
              p.n[H1] / (p.n[H0] + p.n[H1]), helium > 0 ? p.n[HE2] / helium : 0, keys);
}

/// The same between a floor and a ceiling at its temperature.
static oco_solver *held(plasma p, double crossing, const char *keys) {
  char all[256];
  snprintf(all, sizeof all, "temperature_floor=%.17g temperature_ceiling=%.17g %s", p.temperature,
           p.temperature * (1 + 1e-9), keys);
  return uniform(p, crossing, all);
}

static plasma after(oco_solver *solver, double seconds) {
  advance(solver, seconds / time_unit);
  plasma p = {.temperature = 1};
  for (int s = 0; s < IONS; s++) p.n[s] = field(solver, names[s]).data[1] / masses[s];
  p.temperature = measure(solver, "pressure_max") / code_pressure(p);
  return p;
}

/// Within 1%, or within `least` of all the nucleons.
static void expect_same(plasma found, plasma wanted, double least, const char *keys) {
  char context[256];
  for (int s = 0; s < IONS; s++) {
    snprintf(context, sizeof context, "%s at %g K with '%s'", names[s], wanted.temperature, keys);
    EXPECT_NEAR(found.n[s], wanted.n[s], fmax(0.01 * wanted.n[s], least * nucleons_in(wanted)), context);
  }
  EXPECT_NEAR(found.temperature / wanted.temperature, 1, 0.01, keys);
}

FLOW_TEST(chemistry, held_gas_comes_to_collisional_equilibrium) {
  for (int n = 0; n <= 12; n++) {
    const plasma start = primordial(1, pow(10, 4 + n / 3.0), n % 2); // neutral and ionised in turn
    const plasma end = after(held(start, n % 3 ? 1e20 : 2e17, ""), 1e18);
    expect_same(end, equilibrium_of(start, dark), 1e-15, "");
    EXPECT_NEAR(end.temperature / start.temperature, 1, 2e-9);
  }
}

FLOW_TEST(chemistry, held_gas_comes_to_photoionisation_equilibrium) {
  for (int n = 0; n < 5; n++) {
    const plasma start = primordial(pow(100, n - 3), 1e4 + 3e3 * n, n % 2);
    expect_same(after(held(start, n % 3 ? 1e20 : 2e16, LIT), 1e17), equilibrium_of(start, lit), 0, LIT);
  }
}

INTEGRATOR_TEST(chemistry, hydrogen_recombines_as_the_closed_form_says_at_any_step) {
  static const char *const keys[] = {"", "dual_energy=1 vx=30", "Bx=1 By=2 n_scalars=1", "precision=single"};
  const double time = 1 / hydrogen_recombination(5000);
  for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
    for (int is_long = 0; is_long < 2 && suited(keys[k]); is_long++) {
      oco_solver *solver = held((plasma){{0, 1}, 5000}, time * (is_long ? 1e6 : 50), keys[k]);
      for (int t = 1; t <= 100; t *= 10)
        expect_same(after(solver, t * time), (plasma){{t / (1.0 + t), 1 / (1.0 + t)}, 5000}, 0, keys[k]);
      cr_expect(is_long == (oco_solver_step_count(solver) == 3), "%s", keys[k]);
    }
}

// So thin a gas does not recombine, and each atom leaves the same heat.
FLOW_TEST(chemistry, the_background_ionises_exponentially_and_heats) {
  for (int e_foldings = 1; e_foldings <= 9; e_foldings += 4) {
    const double left = exp(-e_foldings), heat = 1.5 * 100 + (1 - left) * 4 * electron_volt / boltzmann;
    const plasma wanted = {{1e-9 * left, 1e-9 * (1 - left)}, heat / 1.5 / (2 - left)};
    oco_solver *solver = uniform((plasma){{1e-9}, 100}, 1e20, LIT);
    expect_same(after(solver, e_foldings / lit.ionisation[H0]), wanted, 0, LIT);
    cr_expect_lt(measure(solver, "cooled_energy"), 1e-3 * measure(solver, "heated_energy"));
  }
}

FLOW_TEST(chemistry, free_gas_follows_an_explicit_integration) {
  const struct {
    plasma start;
    light uv;
    double time;
    const char *keys;
  } cases[] = {{primordial(1e-3, 50, 2e-4), lit, 3e14, LIT}, // reionised
               {primordial(1e-2, 1e5, 1), lit, 3e14, LIT},   // on its way to thermal balance
               {primordial(1, 3e5, 1e-2), dark, 3e10, ""},   // behind a shock
               {primordial(1, 1e5, 1), dark, 3e12, ""},      // cooling faster than it recombines
               {primordial(1, 1e7, 1), dark, 3e11, ""}};     // by free-free emission
  for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
    const plasma wanted = evolved(cases[c].start, cases[c].uv, cases[c].time, 20000);
    for (int is_long = 0; is_long < 2; is_long++) {
      oco_solver *solver = uniform(cases[c].start, cases[c].time * (is_long ? 100 : 0.2), cases[c].keys);
      const double energy = measure(solver, "energy");
      expect_same(after(solver, cases[c].time), wanted, 1e-9, cases[c].keys);
      const double lost = energy * (1 - code_pressure(wanted) / code_pressure(cases[c].start));
      EXPECT_NEAR(-energy_gained(solver) / lost, 1, 0.01);
    }
  }
}

// The keys' redshift and units give way to those of the step, as in an expanding box.
FLOW_TEST(chemistry, compton_scattering_draws_the_gas_to_the_cmb_of_the_step) {
  const double a = 0.01, cmb = 2.7255 / a;
  for (int n = 0; n < 2; n++) {
    const plasma start = primordial(1e-3, n ? 1e4 : 10, 1);
    const double time = 1.5 * boltzmann * particles_in(start) / (electrons_in(start) * compton_coupling(1 / a - 1));
    oco_solver *solver = uniform(start, 1e20, LIT);
    oco_pass *pass = &oco_solver_state(solver)->pass;
    pass->scale_factor = a;
    pass->units = oco_units_of(2e19, 1e-8 * pass->units.mass, 2 * time_unit, 0.6);
    plasma wanted = start;
    wanted.temperature = cmb + (start.temperature - cmb) * exp(-2);
    const double energy = measure(solver, "energy"), gain = energy * (wanted.temperature / start.temperature - 1);
    expect_same(after(solver, time), wanted, 1e-6, "");
    EXPECT_NEAR(measure(solver, n ? "cooled_energy" : "heated_energy") / fabs(gain), 1, 0.01);
  }
}

INTEGRATOR_TEST(chemistry, a_violent_flow_keeps_nuclei_charge_and_the_budget) {
  static const char *const keys[] = {"", "field=1 " LIT, "temperature_floor=3e3 temperature_ceiling=5e4 dust=1 " LIT,
                                     "precision=single density_floor=0.3"};
  for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
    if (!suited(keys[k])) continue;
    oco_solver *solver = flow(UNITS " problem=rough.c nx=16 ny=8 speed=5 YHe=0.25 %s", keys[k]);
    const double energy = measure(solver, "energy"), round_off = strstr(keys[k], "single") ? 1e-6 : 1e-14;
    const values rho = field(step(solver, 12), "density"), electrons = field(solver, "e_density");
    values x[IONS];
    for (int s = 0; s < IONS; s++) x[s] = field(solver, names[s]);
    double least = 1, most = 0;
    for (int64_t n = 0; n < rho.count; n++) {
      plasma p = {0};
      for (int s = 0; s < IONS; s++) cr_assert_geq(p.n[s] = x[s].data[n] / masses[s] / rho.data[n], 0);
      EXPECT_NEAR(p.n[H0] + p.n[H1], 0.75, round_off, keys[k]);
      EXPECT_NEAR(nucleons_in(p), 1, round_off, keys[k]);
      EXPECT_NEAR(electrons.data[n] / rho.data[n], electrons_in(p), round_off, keys[k]);
      least = fmin(least, electrons_in(p));
      most = fmax(most, electrons_in(p));
    }
    cr_expect_gt(most, 1.5 * least, "%s", keys[k]);
    cr_expect_gt(measure(solver, "cooled_energy"), 1e-3 * energy, "%s", keys[k]);
    EXPECT_NEAR(measure(solver, "energy") - energy_gained(solver), energy, 10 * round_off * energy, keys[k]);
  }
}

// The gas is too thin to react. A built-in set-up's marker leaves the species alone.
FLOW_TEST(chemistry, species_start_by_the_keys_and_move_as_scalars_do) {
  static const char slab[] = UNITS " init=Square_Wave rho=1e-20 A=2 vx=1 P=1e-22 nx=32";
  oco_solver *solver = flow("%s xHp_ion_init=0.25 xHep_ion_init=0.5 xHepp_ion_init=0.125", slab);
  static const double fractions[] = {0.57, 0.19, 0.09, 0.12, 0.03};
  const values rho = field(solver, "density");
  for (int s = 0; s < IONS; s++) {
    const values x = field(solver, names[s]);
    for (int n = 0; n < 32; n++) EXPECT_NEAR(x.data[n] / rho.data[n], fractions[s], 1e-15, names[s]);
  }
  oco_solver *marked = flow("%s chemistry=none n_scalars=1", slab);
  values neutral = field(marked, "scalar0");
  for (int n = 0; n < 32; n++) neutral.data[n] = 0.5 * neutral.data[n] + 0.1 * rho.data[n];
  set_field(marked, "scalar0", neutral);
  set_field(solver, "HI_density", neutral);
  neutral = field(advance(marked, 0.5), "scalar0");
  EXPECT_NEAR(largest_difference(field(advance(solver, 0.5), "HI_density"), neutral), 0, 1e-28);
}

Test(chemistry, what_cannot_go_with_it_is_refused_by_name, .init = on_cpu, .fini = end_flows) {
  static const char *const cases[][2] = {{"eos=isothermal sound_speed=1", "chemistry: needs an energy"},
                                         {"cooling=cie", "cooling: cannot go with chemistry=primordial"},
                                         {"heating=1e-26", "heating: cannot go with chemistry=primordial"},
                                         {"xHep_ion_init=0.6 xHepp_ion_init=0.6", "more than 1"},
                                         {"n_scalars=30", "the limit is 32"},
                                         {"UVB_rates_file=nowhere.dat", "nowhere.dat"}};
  for (size_t c = 0; c < sizeof cases / sizeof *cases; c++)
    EXPECT_SAYS(refusal(AT_REST " nx=4 chemistry=primordial %s", cases[c][0]), cases[c][1]);
  EXPECT_SAYS(oco_solver_warnings(flow(AT_REST " nx=4 YHe=0.25")), "YHe has no effect without chemistry=primordial");
  EXPECT_SAYS(oco_solver_warnings(flow(AT_REST " nx=4 " LIT " chemistry_redshift=7")), "ends at 6");
  cr_expect_eq(field(flow(AT_REST " nx=4 chemistry.kind=chemistry-gpu"), "e_density").count, 4);
}

Test(chemistry, a_faulty_table_is_refused_with_its_line, .init = on_cpu, .fini = end_flows) {
#define RATES " 1e-13 4e-13 1e-13 4e-13 1e-15 2e-14\n"
  static const char *const cases[][2] = {
      {"# rates\n0 1e-13 4e-13\n", ":2: this row has 3 numbers, but a UV background needs 7"},
      {"0" RATES "2" RATES "\n1" RATES, ":4: the redshifts must rise"},
      {"0" RATES "0" RATES, ":2: the redshifts must rise"},
      {"-1" RATES, ":1: the redshift must be above -1"},
      {"0" RATES "1 -13 -12 -13 -12 -15 -14\n", ":2: a rate is negative"},
      {"0 6.1 22.8 3.0 24.9 0.1 2.1\n", ":1: a rate of ionisation is above 1/s"},
      {"0 1e-13 6e-14 1e-15 6e-25 7e-25 3e-26\n", ":1: an ionisation would leave"}}; // in the order of a TREECOOL file
  enter_scratch();
  for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
    write_text("uv.txt", cases[c][0]);
    EXPECT_SAYS(refusal(AT_REST " nx=4 UVB_rates_file=uv.txt"), cases[c][1]);
  }
  remove_scratch();
}

FLOW_TEST(chemistry, cooling_stops_at_the_pressure_floor) {
  const plasma hot = primordial(1, 1e6, 1);
  char keys[64];
  snprintf(keys, sizeof keys, "pressure_floor=%.17g", code_pressure(hot) / 4);
  oco_solver *gas = uniform(hot, 1e16, keys);
  after(gas, 1e17);
  EXPECT_NEAR(measure(gas, "pressure_min") / code_pressure(hot), 0.25, 1e-12);
  EXPECT_NEAR(measure(gas, "floor_energy") / measure(gas, "energy"), 0, 1e-12);
}
