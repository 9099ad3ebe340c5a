// What the module cannot say in Fortran: C's communicators, and structs that point to strings.
#include <ocotillo/ranks.h>
#include <ocotillo/snapshot.h>
#include <string.h>

static MPI_Comm comm_of(const MPI_Fint *comm) { return comm ? MPI_Comm_f2c(*comm) : MPI_COMM_WORLD; }

int oco_fortran_rank(const MPI_Fint *comm) { return oco_rank(comm_of(comm)); }

oco_status oco_fortran_grid_create(const oco_grid_options *options, oco_grid **out, oco_error *err,
                                   const MPI_Fint *comm) {
  return oco_grid_create(comm_of(comm), options, out, err);
}

/// `names` holds `count` strings, one after the other. `time` may be NULL.
oco_status oco_fortran_snapshot_write(const oco_grid *grid, const char *path, int count, const char *names,
                                      oco_field *const *fields, const int *variables, const double *time,
                                      oco_error *err) {
  oco_named_field named[count + 1];
  for (int n = 0; n < count; n++, names += strlen(names) + 1)
    named[n] = (oco_named_field){.name = names, .field = fields[n], .variable = variables[n]};
  const oco_attribute t = {.name = "t", .values = time};
  const oco_snapshot_contents contents = {
      .fields = named, .field_count = count, .attributes = &t, .attribute_count = time != NULL};
  return oco_snapshot_write(grid, path, &contents, err);
}
