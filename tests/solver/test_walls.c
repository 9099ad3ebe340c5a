// Faces that let no mass through, though their ghosts may be no mirror image.
#include "support/flow.h"

INTEGRATOR_TEST(walls, a_closed_face_lets_nothing_through_whatever_its_ghosts_hold) {
  static const char *const cases[] = {"nx=13 ny=9 nz=7" FACES(z, closed),
                                      "nx=19 ny=7 riemann=hll speed=30 pressure=0.01", "nx=13 ny=9 field=1",
                                      "nx=13 ny=9 field=1 eos=isothermal sound_speed=1"};
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    if (!suited(cases[n])) continue;
    oco_solver *box = flow("problem=steered.c %s" FACES(x, closed) FACES(y, closed), cases[n]);
    const double mass = measure(box, "mass"), energy = measure(box, "energy"), dye = measure(box, "total_scalar0");
    step(box, 20);
    EXPECT_NEAR(measure(box, "mass") / mass, 1, 1e-14, cases[n]);
    EXPECT_NEAR(measure(box, "total_scalar0") - measure(box, "dyed"), dye, 1e-14, cases[n]);
    if (!strstr(cases[n], "isothermal"))
      EXPECT_NEAR((measure(box, "energy") - energy_gained(box)) / energy, 1, 1e-14, cases[n]);
    cr_expect(measure(box, "mass_out_xl") == 0 && measure(box, "mass_out_yu") == 0, "%s", cases[n]);
  }
  oco_solver *open = flow("problem=steered.c nx=13 ny=9" FACES(x, custom) FACES(y, custom));
  cr_expect_lt(measure(step(open, 20), "mass_out_xl"), -0.01);
}

INTEGRATOR_TEST(walls, a_mirror_lets_nothing_through_where_it_meets_a_custom_face) {
  oco_solver *box =
      step(flow("problem=edged.c mhd=0 nx=12 ny=12 yl_bcnd=custom yu_bcnd=outflow" FACES(x, reflect)), 30);
  EXPECT_NEAR(measure(box, "mass") + measure(box, "mass_out_yl") + measure(box, "mass_out_yu"), 1, 1e-14);
  EXPECT_NEAR(measure(box, "energy") - energy_gained(box), 2.5, 1e-13);
}

INTEGRATOR_TEST(walls, a_hook_that_mirrors_is_not_blamed_for_a_stage_that_awaits_repair) {
  oco_solver *box =
      advance(flow("problem=edged.c mhd=0 cast=mirrored nx=32 ny=32" FACES(x, closed) FACES(y, closed)), 0.1);
  EXPECT_NEAR(measure(box, "mass"), 1, 1e-14);
}

FLOW_TEST(walls, hooks_see_the_shear_at_a_noslip_wall_in_every_step) {
  oco_solver *channel = flow("problem=edged.c mhd=0 cast=shear nx=64 viscosity=1e-6" FACES(x, noslip));
  for (int n = 1; n <= 4; n++) {
    EXPECT_NEAR(measure(channel, "shear") / (1e-3 * M_PI), 1, 0.002);
    EXPECT_NEAR(measure(step(channel, 1), "shears") / (1e-3 * M_PI * n), 1, 0.002);
  }
}

/// How far a standing Alfven wave on a string of unit length and speed is from its reverse, after half a period.
static double error_of_string(int cells) {
  oco_solver *string = flow(AT_REST " Bx=1 nx=%d" FACES(x, tied), cells);
  const values wave = field(string, "momentum_y");
  for (int i = 0; i < cells; i++) wave.data[i] = 1e-6 * sin(M_PI * (i + 0.5) / cells);
  set_field(string, "momentum_y", wave);
  for (int i = 0; i < cells; i++) wave.data[i] *= -1;
  return mean_difference(wave, field(advance(string, 1), "momentum_y")) / 1e-6;
}

FLOW_TEST(walls, a_field_that_is_tied_at_both_ends_swings_as_a_string) {
  const double coarse = error_of_string(32), fine = error_of_string(64);
  cr_expect_lt(coarse, 2e-3);
  cr_expect_gt(log2(coarse / fine), 1.9, "%g, %g", coarse, fine);
}

FLOW_TEST(walls, a_tied_wall_keeps_the_mass_the_energy_and_the_field_that_threads_it) {
  static const char *const cases[] = {"nz=6", "integrator=rk3", "resistivity=0.01 viscosity=0.01 conduction=0.01"};
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    oco_solver *box = flow("problem=rough.c field=1 nx=12 ny=9 %s" FACES(y, tied), cases[n]);
    const double mass = measure(box, "mass"), energy = measure(box, "energy");
    const values before = field(box, "magnetic_y"), after = field(step(box, 20), "magnetic_y");
    for (int64_t i = 0; i < 12; i++) {
      cr_expect(AT(before, i, 0, 0) != 0 && AT(after, i, 1, 0) != AT(before, i, 1, 0), "%s", cases[n]);
      cr_expect(AT(after, i, 0, 0) == AT(before, i, 0, 0) && AT(after, i, 9, 0) == AT(before, i, 9, 0), "%s", cases[n]);
    }
    EXPECT_NEAR(measure(box, "mass") / mass, 1, 1e-14, cases[n]);
    EXPECT_NEAR(measure(box, "energy") / energy, 1, 1e-14, cases[n]);
    EXPECT_NEAR(measure(box, "div_b_max"), 0, 1e-14, cases[n]);
  }
  EXPECT_SAYS(refusal(AT_REST " nx=8" FACES(x, tied)), "needs MHD");
  EXPECT_SAYS(refusal(AT_REST " nx=8" FACES(x, closed)), "boundary hook");
}
