#include "field_copy.h"
#include <string.h>

enum { VARIABLES = 12 }; // more fills than one launch takes
static const int faces[VARIABLES] = {0, 0, 1, 1, 2, 2, 4, 4, 3, 3, 7, 7};

static double position(field_copy f, int variable, int axis, const int64_t global[3]) {
  return ((double)global[axis] + (on_faces(f, variable, axis) ? 0 : 0.5)) * f.geometry->spacing[axis];
}

/// Even variables are even about every wall of the unit box, and odd ones odd.
static double standing_wave(field_copy f, int variable, const int64_t global[3]) {
  double product = 1 + variable;
  for (int axis = 0; axis < f.geometry->dimensions; axis++) {
    const double phase = (f.geometry->periodic[axis] ? 2 : 1) * M_PI * position(f, variable, axis, global);
    product *= variable % 2 ? sin(phase) : 2 + cos(phase);
  }
  return product;
}

/// The label of the nearest real index.
static double plateau(field_copy f, int variable, const int64_t global[3]) {
  double number = variable;
  for (int axis = 0; axis < 3; axis++) {
    const int64_t last = f.geometry->cells[axis] - !on_faces(f, variable, axis);
    number = 16 * number + fmin(fmax((double)global[axis], 0), (double)last);
  }
  return number;
}

static void fill_all(field_copy f, oco_fill_kind even, oco_fill_kind odd) {
  oco_error err;
  oco_fill fills[VARIABLES];
  for (int v = 0; v < VARIABLES; v++) fills[v] = (oco_fill){.kind = v % 2 ? odd : even};
  REQUIRE_OK(oco_field_exchange(f.field, &err));
  for (int axis = 0; axis < 3; axis++) REQUIRE_OK(oco_field_fill_boundary(f.field, axis, fills, fills, &err));
}

static void check_mirrors_and_copies(oco_backend backend) {
  const oco_grid_options grids[] = {{.cells = {9, 8, 5}, .backend = backend},
                                    {.cells = {3, 16, 2}, .backend = backend}, // thinner than the ghosts
                                    {.cells = {9, 10}, .periodic = {true}, .backend = backend}};
  oco_field_options options = {.variables = VARIABLES, .ghosts = 4, .faces = faces, .value = NAN};
  for (int g = 0; g < 3; g++) {
    const field_copy f = open_field(grids[g], options);
    set_real(f, standing_wave);
    fill_all(f, OCO_FILL_EVEN, OCO_FILL_ODD);
    cr_assert_lt(largest_error(f, standing_wave), 1e-12, "grid %d", g);
    close_field(f);
  }
  options.value = -1;
  for (int type = OCO_DOUBLE; type <= OCO_INT64; type++) {
    options.type = type;
    const field_copy f = open_field(grids[type % 2], options);
    set_real(f, plateau);
    fill_all(f, OCO_FILL_COPY, OCO_FILL_COPY);
    cr_assert_eq(largest_error(f, plateau), 0, "type %d", type);
    close_field(f);
  }
}

static double curve(field_copy f, int variable, const int64_t global[3]) {
  return exp(position(f, variable, 1, global));
}

/// The error of the ghosts of exp(y), whose value and gradient are both 1 at y = 0 and e at y = 1.
static double error_of_fixed_fill(oco_backend backend, oco_fill_kind kind, int64_t cells) {
  oco_error err;
  const oco_grid_options grid = {.cells = {2, cells}, .periodic = {true}, .backend = backend};
  const field_copy f = open_field(grid, (oco_field_options){.variables = 2, .ghosts = 2, .faces = (int[]){0, 2}});
  const oco_fill lower[] = {{kind, 1}, {kind, 1}}, upper[] = {{kind, M_E}, {kind, M_E}};
  set_real(f, curve);
  REQUIRE_OK(oco_field_exchange(f.field, &err));
  REQUIRE_OK(oco_field_fill_boundary(f.field, 1, lower, upper, &err));
  const double error = largest_error(f, curve);
  close_field(f);
  return error;
}

static void check_fills(oco_backend backend) {
  check_mirrors_and_copies(backend);
  // The ghosts' own error is one power of the spacing smaller for a gradient that is right to second order.
  for (int gradient = 0; gradient < 2; gradient++) {
    const oco_fill_kind kind = gradient ? OCO_FILL_GRADIENT : OCO_FILL_VALUE;
    const double order = log2(error_of_fixed_fill(backend, kind, 32) / error_of_fixed_fill(backend, kind, 64));
    cr_expect_float_eq(order, 2 + gradient, 0.02, "order %g", order);
  }
}

MPI_TEST(boundary, fills_continue_known_functions, 1, 4) { check_fills(OCO_BACKEND_CPU); }

MPI_TEST(boundary, fills_continue_known_functions_on_the_gpu, 1, 4) {
  require_gpu();
  check_fills(OCO_BACKEND_GPU);
}

Test(boundary, only_the_ghosts_asked_for_are_written, .init = start_mpi, .fini = end_mpi) {
  oco_error err;
  for (int type = OCO_DOUBLE; type <= OCO_INT64; type++) {
    const oco_field_options options = {.variables = 2, .ghosts = 2, .type = type, .faces = (int[]){1, 1}, .value = 5};
    const field_copy f = open_field((oco_grid_options){.cells = {4, 3}}, options);
    const oco_fill fills[] = {{.kind = OCO_FILL_ODD}, {.kind = OCO_FILL_NONE}};
    REQUIRE_OK(oco_field_fill_boundary(f.field, 0, NULL, fills, &err));
    pull(f);
    const oco_box all = oco_field_view(f.field, 0).box, ghosts = oco_field_boundary(f.field, 0, 0, 1);
    cr_expect_arr_eq(&ghosts, &((oco_box){{5, -2, 0}, {7, 5, 1}}), sizeof ghosts);
    cr_expect_eq(oco_box_count(oco_field_boundary(f.field, 0, 2, 0)), 0);
    for (int64_t n = 0; n < oco_box_count(all); n++) {
      const oco_index at = oco_box_unflatten(all, n);
      cr_assert(get(f, 0, at) == (oco_box_contains(ghosts, at) ? -5 : 5) && get(f, 1, at) == 5);
    }
    close_field(f);
  }
}

Test(boundary, bad_fills_are_refused, .init = start_mpi, .fini = end_mpi) {
  oco_error err;
  const field_copy f =
      open_field((oco_grid_options){.cells = {4}}, (oco_field_options){.ghosts = 1, .type = OCO_INT32});
  cr_expect_eq(oco_field_fill_boundary(f.field, 3, NULL, NULL, &err), OCO_ERR_INPUT);
  cr_expect_eq(oco_field_fill_boundary(f.field, 0, &(oco_fill){.kind = 17}, NULL, &err), OCO_ERR_INPUT);
  cr_expect_eq(oco_field_fill_boundary(f.field, 0, NULL, &(oco_fill){OCO_FILL_VALUE, 1}, &err), OCO_ERR_INPUT);
  cr_expect(strstr(err.message, "integers"), "%s", err.message);
  close_field(f);
}
