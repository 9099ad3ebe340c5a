// Magnetised flows: what must stay still, symmetric, conserved and free of divergence.
#include "support/flow.h"

#define BLAST "init=MHD_Spherical_Blast xmin=-0.5 ymin=-0.5 zmin=-0.5 rho=1 P=0.1 "

static const char *const shapes[] = {"nx=12", "nx=12 ny=10", "nx=12 ny=10 nz=8"};

FLOW_TEST(mhd, gas_at_rest_in_a_uniform_field_stays_so) {
  static const char *const cases[] = {"Bx=1" FACES(x, outflow), FACES(x, reflect)};
  for (int n = 0; n < 6; n++) {
    oco_solver *solvers[2];
    for (int copy = 0; copy < 2; copy++)
      solvers[copy] = flow(AT_REST " By=2 Bz=3 %s %s" FACES(y, outflow) FACES(z, outflow), shapes[n / 2], cases[n % 2]);
    step(solvers[0], 100);
    for (int q = 0; q < 6; q++) {
      const char *name =
          (const char *[]){"density", "momentum_x", "Energy", "magnetic_x", "magnetic_y", "magnetic_z"}[q];
      EXPECT_NEAR(largest_difference(field(solvers[0], name), field(solvers[1], name)), 0, 0, name);
    }
  }
}

FLOW_TEST(mhd, blast_leaves_through_open_faces_with_no_divergence) {
  for (int n = 1; n < 3; n++) {
    oco_solver *blast = flow(BLAST "P_blast=10 radius=0.25 Bx=0.5 By=0.7 Bz=0.3 %s" FACES(x, outflow) FACES(y, outflow)
                                 FACES(z, outflow),
                             shapes[n]);
    advance(blast, 0.4);
    cr_expect_gt(measure(blast, "mass_out_xl"), 0.01);
    EXPECT_NEAR(measure(blast, "div_b_max"), 0, 1e-13);
  }
}

FLOW_TEST(mhd, blast_between_conducting_walls_conserves) {
  for (int n = 0; n < 3; n++) {
    oco_solver *blast = flow(BLAST "P_blast=10 radius=0.25 vy=0.3 Bz=0.8 %s %s" FACES(x, reflect), shapes[n],
                             n == 2 ? FACES(y, reflect) : "By=0.6");
    const double energy = measure(blast, "energy");
    advance(blast, 0.6);
    EXPECT_NEAR(measure(blast, "div_b_max"), 0, 1e-13, shapes[n]);
    EXPECT_NEAR(measure(blast, "mass"), 1, 1e-14, shapes[n]);
    EXPECT_NEAR(measure(blast, "energy") - measure(blast, "floor_energy"), energy, 1e-14 * energy, shapes[n]);
  }
}

static void field_loop(void) {
  static const char keys[] = "init=Advecting_Field_Loop nx=64 ny=64 xmin=-0.5 ymin=-0.5 zmin=-0.5 rho=1 P=1 vx=2 vy=1 "
                             "A=1e-3 radius=0.3";
  oco_solver *loop = step(flow("%s", keys), 2000);
  EXPECT_NEAR(measure(loop, "div_b_max"), 0, 1e-12);
  for (int axis = 0; axis < 2; axis++) {
    // The least and the greatest of the copies of each face, the two ends of the axis being one face.
    const values part = field(loop, axis ? "magnetic_y" : "magnetic_x");
    static double most[2][64][64];
    for (int n = 0; n < 2 * 64 * 64; n++) most[n / 4096][n / 64 % 64][n % 64] = -INFINITY;
    for (int64_t n = 0; n < part.count; n++) {
      const oco_index at = oco_box_unflatten(part.box, n);
      most[0][at.j % 64][at.i % 64] = part.data[n];
      most[1][at.j % 64][at.i % 64] = -part.data[n];
    }
    MPI_Allreduce(MPI_IN_PLACE, most, 2 * 64 * 64, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    int unequal = 0;
    for (int n = 0; n < 64 * 64; n++) unequal += most[0][n / 64][n % 64] != -most[1][n / 64][n % 64];
    cr_expect_eq(unequal, 0);
  }
}
MPI_TEST(mhd, copies_of_a_shared_face_stay_equal_on_cpus, 4) { RUN_FLOWS(on_cpu, field_loop); }
MPI_TEST(mhd, copies_of_a_shared_face_stay_equal_on_gpus, 4) { RUN_FLOWS(on_gpu, field_loop); }

FLOW_TEST(mhd, orszag_tang_is_unchanged_by_a_half_turn) {
  const int cells = flows_on_gpu ? 256 : 128;
  oco_solver *vortex = advance(flow("init=Orszag_Tang_Vortex gamma=1.6666666666666667 nx=%d ny=%d", cells, cells), 1);
  const values rho = field(vortex, "density"), turned = field(vortex, "density");
  for (int64_t n = 0; n < rho.count; n++) turned.data[n] = rho.data[rho.count - 1 - n];
  EXPECT_NEAR(largest_difference(rho, turned), 0, 0);
  EXPECT_NEAR(measure(vortex, "div_b_max"), 0, 1e-12);
}

FLOW_TEST(mhd, blast_in_a_field_along_x_keeps_its_mirror_symmetries) {
  enum { CELLS = 32 };
  oco_solver *blast = flow(BLAST "P_blast=10 radius=0.1 Bx=1 nx=%d ny=%d nz=%d", CELLS, CELLS, CELLS);
  const values rho = field(advance(blast, 0.2), "density"), image = field(blast, "density");
  for (int axis = 0; axis < 3; axis++) {
    for (int64_t n = 0; n < rho.count; n++) {
      const oco_index at = oco_box_unflatten(rho.box, n);
      int64_t index[3] = {at.i, at.j, at.k};
      index[axis] = CELLS - 1 - index[axis];
      image.data[n] = AT(rho, index[0], index[1], index[2]);
    }
    EXPECT_NEAR(largest_difference(rho, image), 0, 1e-10);
  }
}

// A spike in B, which flux correction leaves, makes the later stages of some steps unstable at their first length.
FLOW_TEST(mhd, rk3_shortens_the_steps_that_would_empty_a_cell) {
  oco_solver *blast =
      flow(BLAST "P_blast=1000 radius=0.1 Bx=19.947 By=19.947 nx=32 ny=32 nz=32 reconstruction=ppmc integrator=rk3");
  const double energy = measure(blast, "energy");
  step(blast, 8);
  EXPECT_NEAR(measure(blast, "energy") - measure(blast, "floor_energy"), energy, 1e-13 * energy);
  EXPECT_NEAR(measure(blast, "div_b_max"), 0, 1e-12);
}

FLOW_TEST(mhd, ppmc_stays_calm_beside_cells_that_the_floor_has_raised) {
  oco_solver *box =
      flow("problem=edged.c cast=low_beta nx=16 ny=16 nz=16 gamma=1.6667 integrator=rk3 reconstruction=ppmc");
  const double energy = measure(box, "energy");
  EXPECT_NEAR(measure(step(box, 30), "energy") / energy, 1, 0.05);
  cr_expect_gt(measure(box, "floors"), 0);
}

FLOW_TEST(mhd, blast_in_a_strong_field_runs_through) {
  const int cells = flows_on_gpu ? 64 : 32;
  const double b = 100 / sqrt(4 * M_PI) / sqrt(2);
  for (int parabolic = 0; parabolic < 2; parabolic++) {
    oco_solver *blast = flow(BLAST "P_blast=1000 radius=0.1 Bx=%.17g By=%.17g nx=%d ny=%d nz=%d reconstruction=%s", b,
                             b, cells, cells, cells, parabolic ? "ppmc" : "plmc");
    const double energy = measure(blast, "energy");
    const double added = measure(advance(blast, 0.01), "floor_energy");
    cr_expect(measure(blast, "pressure_min") > 0 && measure(blast, "repairs") > 0 && measure(blast, "floors") > 0);
    cr_expect(parabolic || added < 0.002 * energy, "floors add %g of the energy", added / energy);
    EXPECT_NEAR(measure(blast, "energy") - added, energy, 1e-13 * energy);
    EXPECT_NEAR(measure(blast, "div_b_max"), 0, 1e-12);
  }
}

static double distance_from_hydro(int cells) {
  const values hydro = field(advance(flow(SOD " nx=%d", cells), 0.2), "density");
  return mean_difference(field(advance(flow(SOD " nx=%d mhd=1", cells), 0.2), "density"), hydro);
}

FLOW_TEST(mhd, no_field_gives_hydro_to_truncation_error) {
  const double coarse = distance_from_hydro(100), fine = distance_from_hydro(400);
  EXPECT_NEAR(coarse, 0, 1e-3);
  EXPECT_NEAR(fine, 0, coarse / 2);
}
