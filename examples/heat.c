// Heat diffuses in a unit cube that is periodic in x and y, and held at 0 below and above.
// usage: heat [CELLS [STEPS [cpu|gpu [SNAPSHOT]]]]
#include "check.h"
#include <math.h>
#include <ocotillo/loop.h>
#include <ocotillo/ranks.h>
#include <ocotillo/snapshot.h>
#include <string.h>

OCO_SHARED(
    mode, static inline double exact(oco_site at, double t) {
      const double pi = 3.141592653589793;
      return exp(-9 * pi * pi * t) * sin(2 * pi * at.x) * sin(2 * pi * at.y) * sin(pi * at.z);
    });

OCO_LOOP(start, (OCO_USES(mode), OCO_OUT(double, u)), { OCO_AT(u, i, j, k) = exact(at, 0); });

OCO_LOOP(diffuse, (OCO_STENCIL(double, u, 1), OCO_OUT(double, next), OCO_VALUE(double, rate)), {
  const double around = OCO_AT(u, i - 1, j, k) + OCO_AT(u, i + 1, j, k) + OCO_AT(u, i, j - 1, k) +
                        OCO_AT(u, i, j + 1, k) + OCO_AT(u, i, j, k - 1) + OCO_AT(u, i, j, k + 1);
  OCO_AT(next, i, j, k) = (1 - 6 * rate) * OCO_AT(u, i, j, k) + rate * around;
});

OCO_LOOP(compare, (OCO_USES(mode), OCO_IN(double, u), OCO_VALUE(double, t), OCO_MAX(error)),
         { *error = fabs(OCO_AT(u, i, j, k) - exact(at, t)); });

int main(int argc, char **argv) {
  const int64_t n = argc > 1 ? atol(argv[1]) : 64, steps = argc > 2 ? atol(argv[2]) : 100;
  oco_grid_options options = {.cells = {n, n, n}, .periodic = {true, true, false}, .ghosts = 1};
  if (argc > 3 && strcmp(argv[3], "cpu") == 0) options.backend = OCO_BACKEND_CPU;
  if (argc > 3 && strcmp(argv[3], "gpu") == 0) options.backend = OCO_BACKEND_GPU;
  if (n < 4 || steps < 2 || (argc > 3 && !options.backend))
    check(oco_fail(&err, OCO_ERR_INPUT, "give at least 4 cells, at least 2 steps, and cpu or gpu"));
  oco_grid *grid;
  oco_field *u[2];
  oco_initialize();
  check(oco_grid_create(MPI_COMM_WORLD, &options, &grid, &err));
  for (int f = 0; f < 2; f++) check(oco_field_create(grid, &(oco_field_options){.ghosts = 1}, &u[f], &err));
  check(start(oco_cells(grid), oco_field_view(u[0], 0), &err));

  const oco_fill cold = {.kind = OCO_FILL_VALUE, .value = 0};
  const double h = 1.0 / n, rate = 0.125, t = steps * rate * h * h;
  double began = 0, error;
  for (int64_t step = 0; step < steps; step++) {
    oco_field *now = u[step % 2], *next = u[1 - step % 2];
    check(oco_field_exchange(now, &err));
    check(oco_field_fill_boundary(now, 2, &cold, &cold, &err));
    check(diffuse(oco_cells(grid), oco_field_view(now, 0), oco_field_view(next, 0), rate, &err));
    if (step == 0 || step == steps - 1) check(oco_synchronize(&err));
    if (step == 0) began = oco_wall_time(); // the first step compiles the loop
  }
  const double bandwidth = 2.0 * sizeof(double) * n * n * n * (steps - 1) / (oco_wall_time() - began);

  check(compare(oco_cells(grid), oco_field_view(u[steps % 2], 0), t, &error, &err));
  if (oco_rank(MPI_COMM_WORLD) == 0) printf("t = %g, error = %.17g, %.1f GB/s\n", t, error, bandwidth / 1e9);
  const oco_named_field temperature = {.name = "temperature", .field = u[steps % 2]};
  const oco_snapshot_contents contents = {.fields = &temperature, .field_count = 1};
  if (argc > 4) check(oco_snapshot_write(grid, argv[4], &contents, &err));
  for (int f = 0; f < 2; f++) oco_field_destroy(u[f]);
  oco_grid_destroy(grid);
  oco_finalize();
  return error < 2 * h * h ? 0 : 1;
}
