// Linear shallow water sloshes in a closed basin: its height is on cells, and each velocity on the faces it crosses.
// usage: shallow_water shallow_water.txt [key=value ...]
#include "check.h"
#include <math.h>
#include <ocotillo/field.h>
#include <ocotillo/loop.h>
#include <ocotillo/parameters.h>
#include <ocotillo/ranks.h>

typedef struct {
  int cells;
  double depth, gravity, periods;
  oco_backend backend;
} settings;

static const oco_key keys[] = {
    {"cells", OCO_KEY_INTEGER, OCO_MEMBER(settings, cells), NULL, "[8, 1e6]", "Cells across the basin"},
    {"depth", OCO_KEY_REAL, OCO_MEMBER(settings, depth), NULL, "(0, inf)", "Of the water at rest"},
    {"gravity", OCO_KEY_REAL, OCO_MEMBER(settings, gravity), "9.81", "(0, inf)", "The acceleration"},
    {"periods", OCO_KEY_REAL, OCO_MEMBER(settings, periods), "1", "(0, 1000]", "How long to run"},
    {"backend", OCO_KEY_CHOICE, OCO_MEMBER(settings, backend), "auto", "auto cpu gpu", "Where to run"},
};

OCO_SHARED(
    wave, static const double pi = 3.141592653589793;
    static inline double shape(oco_site at) { return cos(pi * at.x / 2) * cos(pi * at.y); });

OCO_LOOP(tilt, (OCO_USES(wave), OCO_OUT(double, h)), { OCO_AT(h, i, j) = shape(at); });

// Face i lies between cells i - 1 and i. `along_x` is 1 for x faces and 0 for y faces.
OCO_LOOP(push, (OCO_OUT(double, velocity), OCO_TABLE(double, h), OCO_VALUE(int, along_x), OCO_VALUE(double, factor)),
         { OCO_AT(velocity, i, j) -= factor * (OCO_AT(h, i, j) - OCO_AT(h, i - along_x, j - 1 + along_x)); });

OCO_LOOP(drain, (OCO_OUT(double, h), OCO_TABLE(double, u), OCO_TABLE(double, v), OCO_VALUE(double, factor)), {
  OCO_AT(h, i, j) -= factor * ((OCO_AT(u, i + 1, j) - OCO_AT(u, i, j)) + (OCO_AT(v, i, j + 1) - OCO_AT(v, i, j)));
});

OCO_LOOP(survey,
         (OCO_USES(wave), OCO_IN(double, h), OCO_VALUE(double, amplitude), OCO_EXACT_SUM(volume), OCO_MAX(error)), {
           *volume = OCO_AT(h, i, j) * at.dx * at.dy;
           *error = fabs(OCO_AT(h, i, j) - amplitude * shape(at));
         });

/// Pushes the faces from `lo` up to `hi` along their own axis.
static void push_faces(oco_field *flow, const oco_field *height, int axis, int64_t lo, int64_t hi, double factor) {
  oco_range faces = oco_within(oco_field_grid(flow), oco_field_real(flow, axis));
  faces.box.lo[axis] = lo;
  faces.box.hi[axis] = hi;
  check(push(faces, oco_field_view(flow, axis), oco_field_view(height, 0), axis == 0, factor, &err));
}

/// The inner faces need no ghosts, so they are pushed while the ghosts travel.
static void accelerate(oco_field *flow, oco_field *height, double factor) {
  const oco_fill wall = {.kind = OCO_FILL_EVEN}; // no slope, so no flow
  const oco_box cells = oco_field_real(height, 0);
  check(oco_field_exchange_begin(height, &err));
  for (int axis = 0; axis < 2; axis++) push_faces(flow, height, axis, 1, cells.hi[axis], factor);
  check(oco_field_exchange_end(height, &err));
  for (int axis = 0; axis < 2; axis++) {
    check(oco_field_fill_boundary(height, axis, &wall, &wall, &err));
    push_faces(flow, height, axis, 0, 1, factor);
    push_faces(flow, height, axis, cells.hi[axis], cells.hi[axis] + 1, factor);
  }
}

static settings read_settings(int argc, char **argv) {
  settings s = {0};
  oco_parameters *parameters;
  if (argc < 2) check(oco_fail(&err, OCO_ERR_INPUT, "name a parameter file, such as shallow_water.txt"));
  check(oco_parameters_read(MPI_COMM_WORLD, argv[1], argc - 2, (const char *const *)argv + 2, &parameters, &err));
  oco_parameters_apply(parameters, keys, sizeof keys / sizeof *keys, &s);
  check(oco_parameters_check(parameters, true, &err));
  oco_parameters_destroy(parameters);
  return s;
}

int main(int argc, char **argv) {
  oco_initialize();
  const settings s = read_settings(argc, argv);
  const oco_grid_options options = {
      .cells = {2 * s.cells, s.cells}, .length = {2, 1}, .ghosts = 1, .backend = s.backend};
  const int faces[] = {OCO_FACE_X, OCO_FACE_Y};
  oco_grid *grid;
  oco_field *height, *flow;
  check(oco_grid_create(MPI_COMM_WORLD, &options, &grid, &err));
  check(oco_field_create(grid, &(oco_field_options){.ghosts = 1}, &height, &err));
  check(oco_field_create(grid, &(oco_field_options){.variables = 2, .faces = faces}, &flow, &err));
  const oco_view h = oco_field_view(height, 0), u = oco_field_view(flow, 0), v = oco_field_view(flow, 1);

  const double dx = 1.0 / s.cells, speed = sqrt(s.gravity * s.depth), time = s.periods * 4 / (sqrt(5) * speed);
  const int64_t steps = (int64_t)ceil(time / (0.5 * dx / speed));
  const double dt = time / steps;
  check(tilt(oco_cells(grid), h, &err));
  for (int64_t step = 0; step < steps; step++) { // leapfrog: the velocities run half a step ahead
    accelerate(flow, height, s.gravity * (step ? dt : dt / 2) / dx);
    check(drain(oco_cells(grid), h, u, v, s.depth * dt / dx, &err));
  }

  double volume, error;
  check(survey(oco_cells(grid), h, cos(2 * pi * s.periods), &volume, &error, &err));
  if (oco_rank(MPI_COMM_WORLD) == 0) printf("volume gained = %.17g, error = %.17g\n", volume, error);
  oco_field_destroy(flow);
  oco_field_destroy(height);
  oco_grid_destroy(grid);
  oco_finalize();
  return fabs(volume) < 1e-14 && error < 3 * s.periods * dx * dx ? 0 : 1;
}
