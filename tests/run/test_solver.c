#include "support/support.h"
#include <malloc.h>
#include <math.h>
#include <ocotillo/memory.h>
#include <ocotillo/solver.h>
#include <omp.h>
#include <string.h>

enum { CELLS = 32 };
#define UNIFORM                                                                                                        \
  "nx = 32\nxmin = 0\nxlen = 1\nxl_bcnd = periodic\nxu_bcnd = periodic\n\n# Sound travels at 1.\n"                     \
  "gamma = 2\ninit = Constant\nrho = 1\nP = 0.5\n"

static oco_error err;

static oco_solver *create(MPI_Comm comm, const char *keys) {
  oco_solver *solver;
  REQUIRE_OK(oco_solver_create(comm, NULL, keys, &solver, &err));
  return solver;
}

static double measure(oco_solver *solver, const char *name) {
  double value;
  REQUIRE_OK(oco_solver_measure(solver, name, &value, &err));
  return value;
}

/// Sets a field in the cell of this global index, on the rank that has it.
static void poke(oco_solver *solver, const char *name, int64_t cell, double value) {
  const oco_box part = oco_grid_geometry(oco_solver_grid(solver))->part;
  if (cell < part.lo[0] || cell >= part.hi[0]) return;
  oco_view view;
  REQUIRE_OK(oco_solver_view(solver, name, &view, &err));
  cr_assert_eq(oco_box_count(view.box), oco_box_count(part));
  REQUIRE_OK(oco_copy((double *)view.data + (cell - part.lo[0]), &value, sizeof value, &err));
}

static void steps_follow_the_sound_speed(const char *keys) {
  oco_solver *solver = create(MPI_COMM_WORLD, keys);
  REQUIRE_OK(oco_solver_step(solver, 7, &err));
  cr_expect_eq(oco_solver_step_count(solver), 7);
  cr_expect_float_eq(oco_solver_time(solver), 7 * 0.3 / CELLS, 1e-14);
  REQUIRE_OK(oco_solver_advance(solver, 0.25, &err));
  cr_expect_eq(oco_solver_time(solver), 0.25);
  cr_expect_eq(oco_solver_step_count(solver), (int64_t)ceil(0.25 * CELLS / 0.3));

  poke(solver, "Energy", 20, 8); // sound there is now four times as fast
  REQUIRE_OK(oco_solver_step(solver, 1, &err));
  cr_expect_float_eq(oco_solver_time(solver) - 0.25, 0.3 / CELLS / 4, 1e-14);
  cr_expect_float_eq(measure(solver, "energy"), 0.5 + 7.5 / CELLS, 1e-14);
  cr_expect_gt(measure(solver, "speed_max"), 0);
  oco_solver_destroy(solver);
}

MPI_TEST(solver, steps_start_from_what_one_rank_wrote, 1, 3) { steps_follow_the_sound_speed(UNIFORM "backend=cpu"); }

Test(solver, steps_start_from_what_was_written_on_the_gpu, .init = start_mpi, .fini = end_mpi) {
  require_gpu();
  steps_follow_the_sound_speed(UNIFORM "backend=gpu");
}

MPI_TEST(solver, works_on_the_communicator_that_it_is_given, 3) {
  int rank;
  MPI_Comm half;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank == 1, 0, &half);
  oco_solver *solver = create(half, rank == 1 ? UNIFORM "backend=cpu\nrho=3" : UNIFORM "backend=cpu");
  REQUIRE_OK(oco_solver_step(solver, rank == 1 ? 2 : 5, &err));
  const bool right = measure(solver, "mass") == (rank == 1 ? 3 : 1);
  oco_solver_destroy(solver);
  MPI_Comm_free(&half);
  cr_expect(on_all_ranks(right));
}

Test(solver, a_bad_state_is_refused_and_can_be_mended, .init = start_mpi, .fini = end_mpi) {
  oco_solver *solver = create(MPI_COMM_WORLD, UNIFORM "backend=cpu");
  poke(solver, "density", 11, NAN);
  for (int attempt = 0; attempt < 2; attempt++) cr_expect_neq(oco_solver_step(solver, 1, &err), OCO_OK);
  cr_expect(strstr(err.message, "density") && strstr(err.message, "11"), "%s", err.message);
  poke(solver, "density", 11, 1);
  REQUIRE_OK(oco_solver_step(solver, 1, &err));

  oco_view view;
  double value;
  cr_expect_eq(oco_solver_view(solver, "magnetic_x", &view, &err), OCO_ERR_INPUT);
  cr_expect_eq(oco_solver_measure(solver, "charge", &value, &err), OCO_ERR_INPUT);
  cr_expect_eq(oco_solver_advance(solver, 0, &err), OCO_ERR_INPUT);
  oco_solver_destroy(solver);
  cr_expect_eq(oco_solver_create(MPI_COMM_WORLD, NULL, UNIFORM "gama=2", &solver, NULL), OCO_ERR_INPUT);
  cr_expect_null(solver);
}

Test(solver, a_view_outlasts_a_call_that_takes_no_step, .init = start_mpi, .fini = end_mpi) {
  oco_solver *solver = create(MPI_COMM_WORLD, UNIFORM "backend=cpu");
  oco_view energy;
  REQUIRE_OK(oco_solver_view(solver, "Energy", &energy, &err));
  REQUIRE_OK(oco_solver_advance(solver, 0, &err));
  ((double *)energy.data)[20] = 8;
  REQUIRE_OK(oco_solver_step(solver, 1, &err));
  cr_expect_float_eq(oco_solver_time(solver), 0.3 / CELLS / 4, 1e-14);
  oco_solver_destroy(solver);
}

Test(solver, a_hold_that_turns_to_writing_counts_at_once, .init = start_mpi, .fini = end_mpi) {
  oco_solver *solver = create(MPI_COMM_WORLD, UNIFORM "backend=cpu");
  oco_view energy;
  REQUIRE_OK(oco_solver_view(solver, "Energy", &energy, &err));
  oco_solver_hold(solver, OCO_HOLD_TO_READ);
  REQUIRE_OK(oco_solver_step(solver, 1, &err));
  oco_solver_hold(solver, OCO_HOLD_TO_WRITE);
  ((double *)energy.data)[20] = 8;
  REQUIRE_OK(oco_solver_step(solver, 1, &err));
  cr_expect_float_eq(oco_solver_time(solver), 1.25 * 0.3 / CELLS, 1e-14);
  oco_solver_destroy(solver);
}

Test(solver, keeps_the_warnings_for_the_caller, .init = start_mpi, .fini = end_mpi) {
  oco_solver *quiet = create(MPI_COMM_WORLD, UNIFORM "backend=cpu");
  oco_solver *warned = create(MPI_COMM_WORLD, UNIFORM "backend=cpu\ncustom_grav=77");
  cr_expect_str_empty(oco_solver_warnings(quiet));
  cr_expect_not_null(strstr(oco_solver_warnings(warned), "custom_grav=77"));
  oco_solver_destroy(quiet);
  oco_solver_destroy(warned);
}

Test(solver, its_keys_are_read_as_a_files_lines_are, .init = start_mpi, .fini = end_mpi) {
  oco_solver *solver = create(MPI_COMM_WORLD, "\xef\xbb\xbf" UNIFORM "backend = cpu\r\n"
                                              "problem = " SOURCE_DIR "/src/problems/builtin/kh.c # the first try\n"
                                              "problem = # none after all\n"
                                              "\trho = 3 ; denser\n"
                                              "[chemistry]\nkind = none # no cooling");
  cr_expect_eq(measure(solver, "mass"), 3);
  oco_solver_destroy(solver);
  cr_assert_eq(oco_solver_create(MPI_COMM_WORLD, SOURCE_DIR "/inputs/sod.txt", "cfl = 5", &solver, &err),
               OCO_ERR_INPUT);
  cr_expect_eq(strstr(err.message, "keys: cfl: "), err.message, "%s", err.message);
}

static size_t bytes_held(oco_space space) {
  oco_memory_usage usage;
  REQUIRE_OK(oco_memory_report(MPI_COMM_WORLD, space, &usage, &err));
  return usage.own;
}

static void cycles_leave_nothing(const char *keys, int cycles) {
  size_t after_first = 0;
  for (int cycle = 0; cycle < cycles; cycle++) {
    oco_solver *solver = create(MPI_COMM_WORLD, keys);
    REQUIRE_OK(oco_solver_step(solver, 1, &err));
    oco_solver_destroy(solver);
    if (cycle == 0) after_first = bytes_held(OCO_HOST) + bytes_held(OCO_PINNED) + bytes_held(OCO_DEVICE);
  }
  cr_expect_eq(bytes_held(OCO_HOST) + bytes_held(OCO_PINNED) + bytes_held(OCO_DEVICE), after_first);
}

Test(solver, a_thousand_solvers_leave_no_memory_behind, .init = start_mpi, .fini = end_mpi) {
  omp_set_num_threads(1);
  cycles_leave_nothing(UNIFORM "backend=cpu", 1000);
}

Test(solver, solvers_leave_no_gpu_memory_behind, .init = start_mpi, .fini = end_mpi) {
  require_gpu();
  cycles_leave_nothing(UNIFORM "backend=gpu", 20);
}

Test(solver, memory_is_flat_over_a_hundred_thousand_steps, .init = start_mpi, .fini = end_mpi) {
  omp_set_num_threads(1);
  oco_solver *solver = create(MPI_COMM_WORLD, UNIFORM "backend=cpu\nnx=4");
  REQUIRE_OK(oco_solver_step(solver, 10, &err));
  const size_t before = mallinfo2().uordblks + bytes_held(OCO_HOST);
  REQUIRE_OK(oco_solver_step(solver, 100000, &err));
  cr_expect_lt(mallinfo2().uordblks + bytes_held(OCO_HOST), before + 10000);
  oco_solver_destroy(solver);
}

#define BLANK "nx = 32\nxmin = 0\nxlen = 1\nxl_bcnd = periodic\nxu_bcnd = periodic\ngamma = 2\nbackend = cpu\n"

MPI_TEST(solver, a_blank_solver_starts_from_arrays_of_any_layout, 1, 3) {
  oco_solver *solver;
  REQUIRE_OK(oco_solver_create_blank(MPI_COMM_WORLD, NULL, BLANK, &solver, &err));
  cr_expect_eq(oco_solver_step(solver, 1, &err), OCO_ERR_STATE);

  const oco_box part = oco_grid_geometry(oco_solver_grid(solver))->part;
  const int64_t cells = oco_box_count(part);
  float backwards[CELLS];
  for (int i = 0; i < CELLS; i++) backwards[CELLS - 1 - i] = (float)(1 + i);
  oco_primitive gas[] = {{"density", oco_view_of(&backwards[CELLS - 1 - part.lo[0]], OCO_FLOAT, OCO_HOST, cells, 1, 1)},
                         {"pressure", oco_view_of(&(double){3}, OCO_DOUBLE, OCO_HOST, cells, 1, 1)}};
  gas[0].view.stride[0] = -1;
  gas[1].view.stride[0] = 0;
  REQUIRE_OK(oco_solver_set(solver, gas, 2, &err));
  cr_expect_eq(measure(solver, "mass"), (1 + CELLS) / 2.0);

  gas[0].view.box.hi[0] -= part.lo[0] == 0;
  cr_expect_eq(oco_solver_set(solver, gas, 2, &err), OCO_ERR_INPUT);
  cr_expect(strstr(err.message, "density has "), "%s", err.message);
  gas[0] = gas[1];
  cr_expect_eq(oco_solver_set(solver, gas, 2, &err), OCO_ERR_INPUT);
  cr_expect_str_eq(err.message, "pressure is given twice");
  REQUIRE_OK(oco_solver_step(solver, 1, &err));
  cr_expect_float_eq(measure(solver, "energy"), 3, 1e-14);
  oco_solver_destroy(solver);
}

static bool try_to_step(void *solver) { return oco_solver_step(solver, 1, &err) != OCO_OK; }

MPI_TEST(solver, a_callback_can_stop_the_steps_but_take_none, 1, 3) {
  oco_solver *solver = create(MPI_COMM_WORLD, UNIFORM "backend=cpu");
  oco_solver_set_callbacks(solver, &(oco_solver_callbacks){.context = solver, .steer = try_to_step, .every = 3});
  REQUIRE_OK(oco_solver_step(solver, 10, NULL));
  cr_expect_eq(oco_solver_step_count(solver), 3);
  cr_expect_str_eq(err.message, "a callback cannot take steps");
  oco_solver_set_callbacks(solver, NULL);
  REQUIRE_OK(oco_solver_step(solver, 10, &err));
  cr_expect_eq(oco_solver_step_count(solver), 13);
  oco_solver_destroy(solver);
}
