// A field whose values tell their own place, and checks of what a file holds against it.
#pragma once
#include "grid/field_copy.h"
#include "io/reader.h"
#include "support/scratch.h"
#include <hdf5.h>
#include <string.h>

enum { SAMPLE_VARIABLES = 4 };
static const char *const sample_names[SAMPLE_VARIABLES] = {"cells", "x faces", "100%", "edges"};
static const int sample_faces[SAMPLE_VARIABLES] = {0, OCO_FACE_X, OCO_FACE_Z, OCO_FACE_X | OCO_FACE_Y};

static inline double sample_value(int variable, int64_t i, int64_t j, int64_t k) {
  return (double)(1 + i + 100 * j + 10000 * k + 1000000 * variable);
}

static inline double sample_formula(field_copy f, int variable, const int64_t global[3]) {
  (void)f;
  return sample_value(variable, global[0], global[1], global[2]);
}

static inline field_copy open_blank(oco_grid_options grid, oco_type type, int ghosts) {
  return open_field(
      grid, (oco_field_options){.variables = SAMPLE_VARIABLES, .ghosts = ghosts, .type = type, .faces = sample_faces});
}

static inline field_copy open_sample(oco_grid_options grid, oco_type type) {
  const field_copy f = open_blank(grid, type, 1);
  set_real(f, sample_formula);
  return f;
}

static inline oco_status write_sample(field_copy f, const char *path, int compression, oco_error *err) {
  oco_named_field fields[SAMPLE_VARIABLES];
  for (int v = 0; v < SAMPLE_VARIABLES; v++) fields[v] = (oco_named_field){sample_names[v], f.field, v};
  return oco_snapshot_write(
      f.grid, path,
      &(oco_snapshot_contents){.fields = fields, .field_count = SAMPLE_VARIABLES, .compression = compression}, err);
}

/// Reads the snapshot into a field without ghosts on that grid.
static inline void expect_sample(const char *path, oco_grid_options grid, oco_type type) {
  oco_error err;
  oco_snapshot *snapshot;
  const field_copy f = open_blank(grid, type, 0);
  REQUIRE_OK(oco_snapshot_open(MPI_COMM_WORLD, path, &snapshot, &err));
  for (int v = 0; v < SAMPLE_VARIABLES; v++) REQUIRE_OK(oco_snapshot_read(snapshot, sample_names[v], f.field, v, &err));
  cr_expect_eq(largest_error(f, sample_formula), 0, "in %s", path);
  oco_snapshot_close(snapshot);
  close_field(f);
}

/// Reads the whole arrays as any other program would, through HDF5 alone.
static inline void expect_sample_in_3d(const char *path, const oco_geometry *g) {
  const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  for (int v = 0; v < SAMPLE_VARIABLES; v++) {
    const hid_t dataset = H5Dopen2(file, sample_names[v], H5P_DEFAULT), space = H5Dget_space(dataset);
    hsize_t n[3];
    cr_assert_eq(H5Sget_simple_extent_dims(space, n, NULL), 3);
    for (int axis = 0; axis < 3; axis++)
      cr_assert_eq((int64_t)n[axis], g->cells[axis] + (axis < g->dimensions && sample_faces[v] >> axis & 1));
    double *values = malloc(n[0] * n[1] * n[2] * sizeof *values);
    H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    int wrong = 0;
    for (hsize_t i = 0; i < n[0] * n[1] * n[2]; i++)
      wrong += values[i] != sample_value(v, i / n[2] / n[1], i / n[2] % n[1], i % n[2]);
    cr_expect_eq(wrong, 0, "'%s' in %s", sample_names[v], path);
    free(values);
    H5Sclose(space);
    H5Dclose(dataset);
  }
  H5Fclose(file);
}

static inline bool exists(const char *path) { return access(path, F_OK) == 0; }

/// The call must fail, with `text` in the message of `err`, which must be in scope.
#define EXPECT_REFUSAL(call, text)                                                                                     \
  cr_expect((call) != OCO_OK && strstr(err.message, text), "no refusal with \"%s\"; the last was \"%s\"", text,        \
            err.message)
