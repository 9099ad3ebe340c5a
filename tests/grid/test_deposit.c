// Deposits and interpolation, and the forces that they make with Poisson's equation.
#include "fourier.h"
#include "particle_loops.h"
#include <ocotillo/poisson.h>

/// A view's real cells over the whole grid, x fastest, on every rank. The caller frees them.
static double *whole(swarm s, oco_view view) {
  const oco_box part = s.geometry->part, own = oco_cells(s.grid).box;
  const int64_t *n = s.geometry->cells;
  double *all = calloc(n[0] * n[1] * n[2], sizeof *all);
  const oco_view target = oco_view_sub(oco_view_of(all, OCO_DOUBLE, OCO_HOST, n[0], n[1], n[2]), part);
  cr_assert_eq(oco_view_copy(target, oco_view_sub(view, own), NULL), OCO_OK);
  MPI_Allreduce(MPI_IN_PLACE, all, (int)(n[0] * n[1] * n[2]), MPI_UINT64_T, MPI_SUM, s.grid->comm);
  return all;
}

/// Deposits the mass in component 0, and the momentum along y in 1. Returns the momentum as it was rounded.
static double deposit_both(swarm s, oco_deposit *deposit, oco_window window) {
  oco_error err;
  oco_amounts amounts[2];
  double given;
  REQUIRE_OK(oco_particles_amounts(s.particles, MASS, &amounts[0], &err));
  amounts[1] = (oco_amounts){8 * amounts[0].total, amounts[0].least};
  REQUIRE_OK(oco_deposit_begin(deposit, amounts, &err));
  REQUIRE_OK(spread(oco_each_particle(s.particles), oco_particles_table(s.particles), window,
                    oco_deposit_target_of(deposit), &given, &err));
  REQUIRE_OK(oco_deposit_end(deposit, &err));
  return given;
}

// Deposits in a box that is periodic in x, has mirrors in y, and in z is open above.

typedef struct {
  int dimensions;
  oco_window window;
  double decades;
  int ghosts;
} trial;

enum { CLOUDS = 3000 };

static oco_grid_options mixed_box(trial t, oco_backend backend, oco_messages messages) {
  return (oco_grid_options){.cells = {t.dimensions > 2 ? 9 : 19, t.dimensions > 1 ? 9 : 0, t.dimensions > 2 ? 5 : 0},
                            .lower = {-0.3, 0.1, 7},
                            .length = {1.1, 0.7, 3},
                            .periodic = {true},
                            .ghosts = t.ghosts,
                            .backend = backend,
                            .messages = messages};
}

/// The heavy ones are in a band along x, so that other cells have only light ones. A quarter lie on corners of cells.
static particle *clouds_for(trial t, const oco_geometry *g) {
  particle *all = scattered(g, CLOUDS);
  for (int64_t n = 0; n < CLOUDS; n++) {
    for (int axis = 0; axis < 3 && n % 4 == 0; axis++)
      all[n].x[axis] =
          g->lower[axis] + g->length[axis] * (floor(oco_uniform(3, n, axis) * (g->cells[axis] + 1.0)) / g->cells[axis]);
    const bool heavy = fabs(all[n].x[0] - 0.2) < 0.1;
    all[n].attribute[MASS] = 0.37 * pow(10, t.decades * (heavy ? oco_uniform(4, n, 0) : oco_uniform(4, n, 0) / 100));
  }
  return all;
}

/// The window as a function of the distance in cells (Hockney & Eastwood 1988, chapter 5).
static long double window_at(oco_window window, long double distance) {
  const long double d = fabsl(distance);
  if (window == OCO_CIC) return d < 1 ? 1 - d : 0;
  if (d < 0.5) return 0.75 - d * d;
  return d < 1.5 ? (1.5 - d) * (1.5 - d) / 2 : 0;
}

/// What a cell gets along one axis from a particle and its images. Those in y count `mirrored` times.
static long double with_images(trial t, const oco_geometry *g, int axis, int64_t cell, double x, int mirrored) {
  if (axis >= t.dimensions) return 1;
  const long double n = g->cells[axis], s = ((long double)x - g->lower[axis]) / g->length[axis] * n, c = cell + 0.5;
  const long double own = window_at(t.window, c - s);
  if (axis == 0) return own + window_at(t.window, c - s - n) + window_at(t.window, c - s + n);
  if (axis == 1) return own + mirrored * (window_at(t.window, c + s) + window_at(t.window, c + s - 2 * n));
  return own + window_at(t.window, c + s);
}

/// Gives the mass and then the momentum in each cell.
static void run_trial(trial t, MPI_Comm comm, oco_grid_options box, double *out[2], oco_geometry *geometry) {
  oco_error err;
  const swarm s = open_swarm(comm, box, (oco_particles_options){0});
  const oco_deposit_options options = {
      .components = 2, .ghosts = t.ghosts, .mirrors = {{false}, {true, true}, {true}}, .odd = (int[]){0, OCO_FACE_Y}};
  particle *all = clouds_for(t, s.geometry);
  oco_deposit *deposit;
  oco_field *field;
  REQUIRE_OK(oco_deposit_create(s.grid, &options, &deposit, &err));
  REQUIRE_OK(oco_field_create(s.grid, &(oco_field_options){.value = 5}, &field, &err));
  deposit_both(s, deposit, t.window); // of no particles, in one word
  REQUIRE_OK(oco_deposit_store(deposit, 0, 1, oco_field_view(field, 0), &err));
  REQUIRE_OK(add_particles(s, all, CLOUDS, &err));
  if (comm == MPI_COMM_WORLD) REQUIRE_OK(oco_particles_sort(s.particles, &err));
  for (int again = 0; again < 2; again++) deposit_both(s, deposit, t.window);
  cr_assert_eq(oco_deposit_target_of(deposit).words, t.decades > 6 ? 2 : 1);
  for (int c = 0; c < 2; c++) {
    REQUIRE_OK((c ? oco_deposit_store : oco_deposit_add)(deposit, c, 1, oco_field_view(field, 0), &err));
    out[c] = whole(s, oco_field_view(field, 0));
  }
  *geometry = *s.geometry;
  free(all);
  oco_field_destroy(field);
  oco_deposit_destroy(deposit);
  close_swarm(s);
}

static void check_against_the_window(trial t, const oco_geometry *g, double *const found[2]) {
  const oco_box cells = oco_box_of(g->cells[0], g->cells[1], g->cells[2]);
  particle *all = clouds_for(t, g);
  long double mass = 0, deposited = 0;
  for (int64_t n = 0; n < CLOUDS; n++) mass += all[n].attribute[MASS];
  for (int64_t place = 0; place < oco_box_count(cells); place++) {
    const oco_index at = oco_box_unflatten(cells, place);
    long double wanted[2] = {0};
    for (const particle *p = all; p < all + CLOUDS; p++) {
      const long double along_x = with_images(t, g, 0, at.i, p->x[0], 1);
      if (along_x == 0) continue;
      const long double share = p->attribute[MASS] * along_x * with_images(t, g, 2, at.k, p->x[2], 1);
      wanted[0] += share * with_images(t, g, 1, at.j, p->x[1], 1);
      wanted[1] += share * with_images(t, g, 1, at.j, p->x[1], -1) * p->attribute[1];
    }
    for (int c = 0; c < 2; c++)
      if (!(fabsl(found[c][place] - wanted[c]) < 1e-12 * wanted[0]))
        cr_assert_fail("in %dD over %g decades, cell %ld has %.17g, not %.17Lg", t.dimensions, t.decades, place,
                       found[c][place], wanted[c]);
    deposited += found[0][place];
  }
  if (t.dimensions < 3) cr_assert(fabsl(deposited / mass - 1) < 1e-15, "%Lg of the mass is lost", 1 - deposited / mass);
  free(all);
}

static void check_deposits(oco_backend backend, oco_messages messages) {
  const trial trials[] = {{1, OCO_TSC, 12, 1}, {1, OCO_CIC, 0, 2},  {2, OCO_CIC, 12, 2},
                          {2, OCO_TSC, 1, 1},  {3, OCO_TSC, 12, 2}, {3, OCO_CIC, 0, 1}};
  for (const trial *t = trials; t < trials + COUNT(trials); t++) {
    double *shared[2], *alone[2] = {0};
    oco_geometry g;
    run_trial(*t, MPI_COMM_WORLD, mixed_box(*t, backend, messages), shared, &g);
    bool same = true;
    if (oco_rank(MPI_COMM_WORLD) == 0) {
      run_trial(*t, MPI_COMM_SELF, mixed_box(*t, OCO_BACKEND_CPU, OCO_MESSAGES_AUTO), alone, &g);
      const size_t bytes = oco_box_count(g.part) * sizeof(double);
      same = !memcmp(shared[0], alone[0], bytes) && !memcmp(shared[1], alone[1], bytes);
    }
    cr_assert(on_all_ranks(same), "trial %td has other bits than on one rank's CPU", t - trials);
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks == 1) check_against_the_window(*t, &g, shared);
    for (int c = 0; c < 2; c++) free(shared[c]), free(alone[c]);
  }
}

// Single cells, and amounts that are refused.

static void check_cells(oco_backend backend, oco_messages messages) {
  enum { N = 8 };
  oco_error err;
  const oco_grid_options cube = {
      .cells = {N, N, N}, .periodic = {true, true, true}, .ghosts = 2, .backend = backend, .messages = messages};
  const swarm s = open_swarm(MPI_COMM_WORLD, cube, (oco_particles_options){0});
  oco_deposit *deposit;
  oco_field *field;
  REQUIRE_OK(oco_deposit_create(s.grid, &(oco_deposit_options){.ghosts = 2}, &deposit, &err));
  REQUIRE_OK(oco_field_create(s.grid, &(oco_field_options){.type = OCO_FLOAT, .value = 1}, &field, &err));
  REQUIRE_OK(oco_particles_reserve(s.particles, N * N * N, &err));
  REQUIRE_OK(make_from_cells(oco_cells(s.grid), oco_particles_table(s.particles), N, &err));
  REQUIRE_OK(oco_particles_migrate(s.particles, OCO_FLAGGED_PARTICLES, NULL, &err));
  const oco_range all = oco_each_particle(s.particles);
  const oco_particle_table table = oco_particles_table(s.particles);

  REQUIRE_ERROR(oco_deposit_end(deposit, &err), OCO_ERR_INPUT, "has not begun");
  REQUIRE_ERROR(oco_deposit_begin(deposit, &(oco_amounts){NAN, 0}, &err), OCO_ERR_INPUT, "a total of nan");
  if (s.geometry->ranks[0] > 1)
    REQUIRE_ERROR(oco_deposit_begin(deposit, &(oco_amounts){s.grid->rank, 0}, &err), OCO_ERR_INPUT, "the same amounts");
  REQUIRE_OK(oco_deposit_begin(deposit, &(oco_amounts){.total = 0.5}, &err));
  REQUIRE_OK(give_to_neighbour(all, table, 2, oco_deposit_target_of(deposit), &err));
  REQUIRE_ERROR(oco_deposit_end(deposit, &err), OCO_ERR_INPUT, "above its component's total");
  REQUIRE_OK(oco_deposit_begin(deposit, &(oco_amounts){.total = N * N * N}, &err));
  REQUIRE_OK(give_to_neighbour(all, table, 3, oco_deposit_target_of(deposit), &err));
  REQUIRE_ERROR(oco_deposit_end(deposit, &err), OCO_ERR_INPUT, "outside its cells and ghosts");
  REQUIRE_ERROR(oco_deposit_add(deposit, 0, 1, oco_field_view(field, 0), &err), OCO_ERR_INPUT, "has not ended");

  REQUIRE_OK(oco_deposit_begin(deposit, &(oco_amounts){.total = N * N * N}, &err));
  REQUIRE_OK(give_to_neighbour(all, table, 2, oco_deposit_target_of(deposit), &err));
  REQUIRE_OK(oco_deposit_end(deposit, &err));
  REQUIRE_ERROR(oco_deposit_add(deposit, 1, 1, oco_field_view(field, 0), &err), OCO_ERR_INPUT, "no component 1");
  REQUIRE_OK(oco_deposit_add(deposit, 0, -2, oco_field_view(field, 0), &err));
  double *found = whole(s, oco_field_view(field, 0));
  for (int id = 0; id < N * N * N; id++) {
    const int i = (N - 1 - id % N + 2) % N, j = (2 * N - 1 - id / N % N - 2) % N, k = (N - 1 - id / N / N + 2) % N;
    if (found[i + N * (j + N * k)] != (float)(1 - 2 * oco_uniform(5, id, 0))) cr_assert_fail("particle %d", id);
  }
  free(found);
  oco_field_destroy(field);
  oco_deposit_destroy(deposit);
  close_swarm(s);
}

// Interpolation.

/// Linear along each axis, so both windows reproduce it. At the centres of cells, a float holds it exactly.
static double multilinear(const double x[3]) { return (1 + x[0]) * (2 - x[1]) * (3 + 2 * x[2]); }

static void check_interpolation(oco_backend backend, int dimensions, oco_window window) {
  enum { COUNT = 200 };
  oco_error err;
  const oco_grid_options box = {.cells = {16, dimensions > 1 ? 8 : 0, dimensions > 2 ? 4 : 0},
                                .lower = {-1, 0, 2},
                                .length = {2, 4, 1},
                                .ghosts = 2,
                                .backend = backend,
                                .messages = OCO_MESSAGES_MPI};
  const field_copy f = open_field(box, (oco_field_options){.type = OCO_FLOAT, .ghosts = 2});
  const oco_view view = oco_field_view(f.field, 0);
  for (int64_t n = 0; n < oco_box_count(view.box); n++) {
    const oco_index at = oco_box_unflatten(view.box, n);
    const int64_t *lo = f.geometry->part.lo, global[3] = {at.i + lo[0], at.j + lo[1], at.k + lo[2]};
    double x[3] = {0};
    for (int axis = 0; axis < dimensions; axis++) x[axis] = centre_of(f, axis, global);
    set(f, 0, at, multilinear(x));
  }
  push(f);

  const swarm s = open_swarm(MPI_COMM_WORLD, box, (oco_particles_options){0});
  particle *all = scattered(s.geometry, COUNT);
  for (int corner = 0; corner < 8; corner++)
    for (int axis = 0; axis < 3; axis++)
      all[corner].x[axis] = box.lower[axis] + (corner >> axis & 1) * box.length[axis];
  REQUIRE_OK(add_particles(s, all, COUNT, &err));
  REQUIRE_OK(sample(oco_each_particle(s.particles), oco_particles_table(s.particles), window, view, &err));
  particle *found = gather(s, COUNT);
  double error = 0;
  for (const particle *p = found; p < found + COUNT; p++) {
    error = worse(error, p->attribute[MASS] - multilinear(p->x));
    for (int axis = 0; axis < 3; axis++) {
      particle next = *p;
      next.x[axis] += axis < dimensions;
      error = worse(error, p->attribute[axis] - (multilinear(next.x) - multilinear(p->x)));
    }
  }
  cr_assert_lt(error, 1e-13, "in %dD with a width of %d, the error is %g", dimensions, window, error);

  // A particle that this rank does not hold reads NaN, and no memory outside the field.
  REQUIRE_OK(shift(oco_each_particle(s.particles), oco_particles_position(s.particles, 0), 1, 1e9, &err));
  REQUIRE_OK(sample(oco_each_particle(s.particles), oco_particles_table(s.particles), window, view, &err));
  free(found);
  found = gather(s, COUNT);
  cr_assert(isnan(found[0].attribute[MASS]) && isnan(found[0].attribute[0]));
  free(found), free(all);
  close_swarm(s);
  close_field(f);
}

static void check_clouds(oco_backend backend, oco_messages messages) {
  check_deposits(backend, messages);
  check_cells(backend, messages);
  for (int dimensions = 1; dimensions <= 3; dimensions++)
    for (oco_window window = OCO_CIC; window <= OCO_TSC; window++) check_interpolation(backend, dimensions, window);
}

MPI_TEST(deposit, clouds_follow_their_window_with_the_bits_of_one_rank, 1, 3, 8) {
  check_clouds(OCO_BACKEND_CPU, OCO_MESSAGES_AUTO);
}

// Gravity, with G = 1, steps of unit time, and cells of unit size.

/// Advances the particles, in place.
static void gravitate(MPI_Comm comm, oco_grid_options box, oco_window window, int steps, particle *all, int64_t count) {
  oco_error err;
  box.ghosts = 3;
  for (int axis = 0; axis < 3; axis++) box.length[axis] = (double)box.cells[axis];
  const swarm s = open_swarm(comm, box, (oco_particles_options){0});
  oco_deposit *deposit;
  oco_poisson *poisson;
  oco_field *field;
  REQUIRE_OK(oco_deposit_create(s.grid, &(oco_deposit_options){.components = 2}, &deposit, &err));
  REQUIRE_OK(oco_poisson_create(s.grid, &(oco_poisson_options){.ghosts = 3}, &poisson, &err));
  REQUIRE_OK(oco_field_create(s.grid, &(oco_field_options){.ghosts = 3}, &field, &err));
  REQUIRE_OK(add_particles(s, all, count, &err));
  const oco_view phi = oco_field_view(field, 0);
  for (int step = 0; step < steps; step++) {
    deposit_both(s, deposit, window);
    REQUIRE_OK(oco_deposit_store(deposit, 0, 1, phi, &err));
    REQUIRE_OK(oco_poisson_solve(poisson, 4 * M_PI, phi, phi, &err));
    REQUIRE_OK(kick_and_drift(oco_each_particle(s.particles), oco_particles_table(s.particles), window, phi, &err));
    REQUIRE_OK(oco_particles_migrate(s.particles, OCO_FLAGGED_PARTICLES, NULL, &err));
  }
  particle *found = gather(s, count);
  memcpy(all, found, count * sizeof *all);
  free(found);
  oco_field_destroy(field);
  oco_poisson_destroy(poisson);
  oco_deposit_destroy(deposit);
  close_swarm(s);
}

static void check_no_self_force(oco_backend backend, oco_window window) {
  const oco_grid_options box = {.cells = {8, 6, 10}, .periodic = {true, true, true}, .backend = backend};
  for (int moving = 0; moving < 2; moving++) {
    const particle start = {{7.3, 0.2, 4.9}, {0.83 * moving, -0.37 * moving, 0.61 * moving, 1}, 1};
    particle end = start;
    gravitate(MPI_COMM_SELF, box, window, 10, &end, 1);
    cr_assert_eq(end.copies, 1);
    for (int axis = 0; axis < 3; axis++) cr_expect_float_eq(end.attribute[axis], start.attribute[axis], 1e-13);
  }
}

static void check_newton(oco_backend backend, oco_window window) {
  const oco_grid_options box = {.cells = {16, 14, 12}, .backend = backend};
  const double directions[][3] = {{1, 0, 0}, {0.6, 0.8, 0}, {2.0 / 3, 2.0 / 3, 1.0 / 3}};
  for (int n = 0; n < COUNT(directions); n++) {
    particle pair[2] = {{{2.3, 2.9, 3.5}, {[MASS] = 1}, 1}, {.attribute[MASS] = 3, .copies = 1}};
    for (int axis = 0; axis < 3; axis++) pair[1].x[axis] = pair[0].x[axis] + 10 * directions[n][axis];
    gravitate(MPI_COMM_SELF, box, window, 1, pair, 2);
    double miss = 0;
    for (int axis = 0; axis < 3; axis++) {
      miss = hypot(miss, pair[0].attribute[axis] / 0.03 - directions[n][axis]);
      cr_expect_float_eq(pair[0].attribute[axis], -3 * pair[1].attribute[axis], 1e-13);
    }
    cr_expect_lt(miss, window == OCO_TSC ? 0.001 : 0.01, "with a width of %d, force %d is off by %g", window, n, miss);
  }
}

static void check_forces(oco_backend backend) {
  for (oco_window window = OCO_CIC; window <= OCO_TSC; window++) {
    check_no_self_force(backend, window);
    check_newton(backend, window);
  }
}

Test(deposit, a_particle_feels_newtons_force_and_none_from_itself, .init = start_mpi, .fini = end_mpi) {
  check_forces(with_fftw());
}

static void check_collapse(oco_backend backend, oco_messages messages) {
  enum { COUNT = 500 };
  oco_grid_options box = {.cells = {12, 10, 8}, .periodic = {true, true, true}, .backend = backend};
  const oco_geometry extent = {.length = {12, 10, 8}};
  particle *shared = scattered(&extent, COUNT), *alone = scattered(&extent, COUNT);
  double momentum = 0;
  for (int n = 0; n < COUNT; n++) {
    shared[n].attribute[MASS] = alone[n].attribute[MASS] = 0.01 * (1 + n % 3);
    momentum += shared[n].attribute[MASS] * shared[n].attribute[0];
  }
  gravitate(MPI_COMM_SELF, box, OCO_CIC, 6, alone, COUNT);
  box.messages = messages;
  gravitate(MPI_COMM_WORLD, box, OCO_CIC, 6, shared, COUNT);
  cr_assert_arr_eq(shared, alone, COUNT * sizeof *alone);
  for (int n = 0; n < COUNT; n++) momentum -= shared[n].attribute[MASS] * shared[n].attribute[0];
  cr_assert_lt(fabs(momentum), 1e-13);
  free(shared), free(alone);
}

MPI_TEST(deposit, a_collapse_keeps_its_momentum_and_the_bits_of_one_rank, 3, 8) {
  check_collapse(with_fftw(), OCO_MESSAGES_AUTO);
}

MPI_TEST(deposit, so_it_is_on_the_gpu, 1, 3) {
  check_clouds(with_gpu(), OCO_MESSAGES_MPI);
  check_collapse(OCO_BACKEND_GPU, OCO_MESSAGES_MPI);
  if (oco_rank(MPI_COMM_WORLD) == 0) check_forces(OCO_BACKEND_GPU);
}

MPI_TEST(deposit, so_it_is_by_nccl, 2) {
  require_nccl();
  check_cells(OCO_BACKEND_GPU, OCO_MESSAGES_NCCL);
  check_collapse(OCO_BACKEND_GPU, OCO_MESSAGES_NCCL);
}

Test(deposit, the_forecast_is_what_it_takes_and_bad_options_are_refused, .init = start_mpi, .fini = end_mpi) {
  oco_error err;
  const oco_grid_options box = {.cells = {20, 10, 3}, .periodic = {true}, .backend = OCO_BACKEND_CPU};
  const field_copy f = open_field(box, (oco_field_options){0});
  const double before = bytes_held(f);
  oco_deposit *deposit, *none;
  REQUIRE_OK(oco_deposit_create(f.grid, NULL, &deposit, &err));
  for (int words = 2; words > 0; words--) {
    const oco_amounts amounts = {words == 2 ? 0x1p30 : 0x1p30 - 1, 1};
    oco_particle_memory forecast;
    REQUIRE_OK(oco_deposit_forecast(f.geometry, NULL, &amounts, &forecast, &err));
    REQUIRE_OK(oco_deposit_begin(deposit, &amounts, &err));
    cr_expect_eq(oco_deposit_target_of(deposit).words, words);
    cr_expect_eq(bytes_held(f) - before, forecast.bytes);
  }
  oco_deposit_destroy(deposit);

  const oco_deposit_options bad[] = {{.components = 65}, {.ghosts = 4}, {.mirrors = {{true}}}, {.bits = -1}};
  const char *const words[] = {"not 65", "3 thick along z", "along x, which is periodic", "bits, not -1"};
  for (int n = 0; n < COUNT(bad); n++)
    REQUIRE_ERROR(oco_deposit_create(f.grid, &bad[n], &none, &err), OCO_ERR_INPUT, words[n]);
  close_field(f);
}

Test(deposit, a_cloud_of_another_grid_and_an_amount_after_the_end_are_refused, .init = start_mpi, .fini = end_mpi) {
  oco_error err;
  const field_copy f = open_field((oco_grid_options){.cells = {8}, .periodic = {true}, .backend = OCO_BACKEND_CPU},
                                  (oco_field_options){0});
  const oco_locator finer = {1, {0}, {1}, {1}, {32}, {32}, {0}, {32}};
  oco_deposit *deposit;
  REQUIRE_OK(oco_deposit_create(f.grid, NULL, &deposit, &err));
  REQUIRE_OK(oco_deposit_begin(deposit, &(oco_amounts){2, 1}, &err));
  const oco_deposit_target target = oco_deposit_target_of(deposit);
  cr_expect_eq(oco_deposit_cloud(target, 0, oco_cloud_at(finer, (oco_triple){{0.9}}, OCO_CIC), 1), 0);
  REQUIRE_ERROR(oco_deposit_end(deposit, &err), OCO_ERR_INPUT, "outside its cells");

  REQUIRE_OK(oco_deposit_begin(deposit, &(oco_amounts){2, 1}, &err));
  REQUIRE_OK(oco_deposit_end(deposit, &err));
  oco_deposit_in_cell(target, 0, (oco_index){3, 0, 0}, 1);
  REQUIRE_ERROR(oco_deposit_store(deposit, 0, 1, oco_field_view(f.field, 0), &err), OCO_ERR_INPUT, "after its end");
  oco_deposit_destroy(deposit);
  close_field(f);
}

MPI_TEST(deposit, ranks_that_differ_in_attributes_or_ghosts_are_refused, 2) {
  oco_error err;
  const field_copy f =
      open_field((oco_grid_options){.cells = {8}, .periodic = {true}, .backend = with_fftw()}, (oco_field_options){0});
  const char *const names[] = {"a", "b", "a"};
  oco_particles *particles;
  oco_fft *fft;
  REQUIRE_ERROR(oco_particles_create(f.grid,
                                     &(oco_particles_options){names + oco_rank(MPI_COMM_WORLD), .attribute_count = 2},
                                     &particles, &err),
                OCO_ERR_INPUT, "the same attributes");
  REQUIRE_ERROR(oco_fft_create(f.grid, &(oco_fft_options){oco_rank(MPI_COMM_WORLD)}, &fft, &err), OCO_ERR_INPUT,
                "the same ghosts");
  close_field(f);
}
