#include "field_copy.h"
#include "grid/grid.h"
#include <ocotillo/ranks.h>
#include <string.h>

Test(field, variables_share_aligned_rows_and_do_not_overlap, .init = start_mpi, .fini = end_mpi) {
  const oco_field_options options = {.variables = 3, .ghosts = 2, .type = OCO_FLOAT, .faces = (int[]){0, 1, 6}};
  const field_copy f = open_field((oco_grid_options){.cells = {4, 3}}, options);
  const oco_box real[] = {oco_box_of(4, 3, 1), oco_box_of(5, 3, 1), oco_box_of(4, 4, 1)};
  const char *end = f.copy;
  for (int v = 0; v < 3; v++) {
    const oco_view view = oco_field_view(f.field, v);
    const oco_box got = oco_field_real(f.field, v), all = oco_box_grow(real[v], 2, 2);
    cr_expect_arr_eq(&got, &real[v], sizeof got);
    cr_expect_arr_eq(&view.box, &all, sizeof all);
    cr_expect(view.rank == 2 && view.stride[0] == 1 && view.stride[1] == 12);
    const char *first = element(f, v, oco_box_unflatten(all, 0));
    cr_expect(first >= end && (first - f.copy) % OCO_ROW_ALIGNMENT == 0);
    end = (char *)element(f, v, oco_box_unflatten(all, oco_box_count(all) - 1)) + sizeof(float);
  }
  cr_expect_geq(f.copy + f.bytes - end, OCO_FIELD_TAIL);
  cr_expect_eq(oco_box_count(oco_field_view(f.field, 3).box), 0);
  close_field(f);
}

static void expect_refusal(const oco_grid *grid, oco_field_options options, oco_status status, const char *words) {
  oco_error err;
  oco_field *field;
  cr_expect_eq(oco_field_create(grid, &options, &field, &err), status, "%s", words);
  cr_expect(!field && strstr(err.message, words), "'%s' lacks '%s'", err.message, words);
}

MPI_TEST(field, all_ranks_refuse_what_one_must, 2) {
  oco_error err;
  oco_grid *grid;
  REQUIRE_OK(oco_grid_create(MPI_COMM_WORLD, &(oco_grid_options){.cells = {5}}, &grid, &err));
  expect_refusal(grid, (oco_field_options){.ghosts = 3}, OCO_ERR_INPUT, "only 2 thick along x");
  expect_refusal(grid, (oco_field_options){.variables = -1}, OCO_ERR_INPUT, "-1 variables");
  expect_refusal(grid, (oco_field_options){.faces = (int[]){8}}, OCO_ERR_INPUT, "faces[0]");
  expect_refusal(grid, (oco_field_options){.type = OCO_INT32, .value = 3e9}, OCO_ERR_INPUT, "3e+09");
  oco_grid_destroy(grid);

  oco_grid_options huge = {.cells = {1000000, 1000000, 1000000}};
  REQUIRE_OK(oco_grid_create(MPI_COMM_WORLD, &huge, &grid, &err));
  expect_refusal(grid, (oco_field_options){.variables = 100}, OCO_ERR_MEMORY, "4e+20 bytes");
  oco_grid_destroy(grid);
  huge.cells[0] *= 1000;
  cr_expect_eq(oco_grid_create(MPI_COMM_WORLD, &huge, &grid, &err), OCO_ERR_INPUT);
  cr_expect_null(grid);
}

MPI_TEST(field, each_face_has_one_owner, 1, 4) {
  oco_error err;
  oco_grid *grid;
  oco_field *field;
  REQUIRE_OK(
      oco_grid_create(MPI_COMM_WORLD, &(oco_grid_options){.cells = {7, 5}, .periodic = {false, true}}, &grid, &err));
  REQUIRE_OK(oco_field_create(grid, &(oco_field_options){.variables = 4, .faces = (int[]){0, 1, 2, 7}}, &field, &err));
  int64_t counts[4];
  for (int v = 0; v < 4; v++) counts[v] = oco_box_count(oco_field_owned(field, v));
  MPI_Allreduce(MPI_IN_PLACE, counts, 4, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  cr_expect_arr_eq(counts, ((int64_t[]){35, 40, 35, 40}), sizeof counts);
  oco_field_destroy(field);
  oco_grid_destroy(grid);
}

Test(field, may_have_no_options_and_outlive_mpi) {
  oco_error err;
  oco_grid *grid;
  oco_field *field;
  start_mpi();
  REQUIRE_OK(oco_grid_create(MPI_COMM_WORLD, &(oco_grid_options){.cells = {5}}, &grid, &err));
  REQUIRE_OK(oco_field_create(grid, NULL, &field, &err));
  cr_expect_eq(oco_box_count(oco_field_view(field, 0).box), 5);
  end_mpi();
  cr_expect_eq(oco_rank(MPI_COMM_WORLD), -1);
  oco_field_destroy(field);
  oco_grid_destroy(grid);
}

Test(field, a_grid_needs_mpi) {
  oco_grid *grid;
  cr_expect_eq(oco_grid_create(MPI_COMM_WORLD, &(oco_grid_options){.cells = {5}}, &grid, NULL), OCO_ERR_INPUT);
}

Test(field, the_ghost_kernels_compile_for_old_and_new_gpus) {
  if (oco_gpu_compiler_find(NULL) != OCO_OK) cr_skip_test("needs NVRTC");
  for (int architecture = 75; architecture <= 90; architecture += 15) {
    oco_error err;
    void *image;
    size_t bytes;
    REQUIRE_OK(oco_compile_gpu(oco_ghost_kernels, architecture, &image, &bytes, &err));
    cr_expect(memmem(image, bytes, "oco_move_64", strlen("oco_move_64")));
    free(image);
  }
}
