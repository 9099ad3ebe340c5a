// Sets a fluid's state from a problem's hooks. They run on the host, a block of cells at a time, so that both backends
// start from the same bits and the host's memory stays bounded. Each value depends on global indices alone.
#include "driver/initial.h"
#include <string.h>

// Every run starts from these doubles, and stores the variables that it has.
#define ONE_LANE
#define MHD 1
#define DUAL 1
#include "kernels/physics/eos.h"
#include "kernels/physics/species.h"

enum { BLOCK_VALUES = 1 << 23, RUN = 512 }; // in a block, of all variables; cells that a thread takes at a time

typedef struct {
  const oco_problem *problem;
  const oco_geometry *geometry;
  oco_scheme scheme;
  const oco_variable *scalars;
  oco_box cells;    ///< the block, in global indices
  oco_box points;   ///< the same with its upper faces; the shape of each array
  double *values;   ///< an array for each variable, and then for each component of the potential
  bool stray_field; ///< `initial` gave a field to a run without MHD
} block;

static double *array(const block *b, int variable) { return b->values + variable * oco_box_count(b->points); }
static double *potential(const block *b, int axis) { return array(b, oco_variable_count(b->scheme) + axis); }

/// The distance in an array to the next point along `axis`; none if it is collapsed.
static int64_t stride(const block *b, int axis) {
  if (axis >= b->scheme.dimensions) return 0;
  const int64_t row = oco_box_extent(b->points, X);
  return (int64_t[]){1, row, row * oco_box_extent(b->points, Y)}[axis];
}

/// The centre of a cell, moved to its lower side along each axis that is among the OCO_FACE_ flags `faces`.
static oco_point point_of(const block *b, const int64_t *index, int faces) {
  const oco_setup *setup = b->problem->initial_setup;
  double x[3];
  EACH_AXIS(axis) {
    const bool on_face = faces >> axis & 1 && axis < setup->dimensions;
    x[axis] = on_face ? setup->lower[axis] + (double)index[axis] * setup->spacing[axis]
                      : oco_centre(setup, axis, index[axis]);
  }
  return (oco_point){x[X], x[Y], x[Z], index[X], index[Y], index[Z], 0, 0};
}

/// A built-in set-up may mark some gas with the first scalar, whatever that is.
static bool is_built_in(const oco_problem *problem) {
  return problem->setup && (!problem->text || problem->initial_setup != problem->setup);
}

static void reset_packages_fractions(const block *b, oco_gas *gas) {
  for (int n = 0; n < b->scheme.scalars; n++)
    if (b->scalars[n].is_started_by_package) gas->scalar[n] = b->scalars[n].start_fraction;
}

/// A hook that assigns a whole oco_gas clears the packages' scalars unawares, unless it names one. That it has done so
/// shows in the potential, which no hook sets, and which it gets as -0.
static bool has_cleared_fractions(const block *b, const oco_gas *gas) {
  bool cleared = !signbit(gas->potential);
  for (int n = 0; n < b->scheme.scalars; n++) cleared &= !b->scalars[n].is_started_by_package || gas->scalar[n] == 0;
  return cleared;
}

static void sample_gas(const block *b, const int64_t *index, int faces, oco_gas *gas) {
  memset(gas, 0, offsetof(oco_gas, scalar));
  for (int n = 0; n < b->scheme.scalars; n++) gas->scalar[n] = b->scalars[n].start_fraction;
  gas->potential = -0.0;
  gas->gradients_ = NULL;
  b->problem->initial(b->problem->initial_setup, point_of(b, index, faces), gas);
  if (is_built_in(b->problem) || has_cleared_fractions(b, gas)) reset_packages_fractions(b, gas);
}

/// The potential's component along the edge of that axis at a cell's lower corner.
static double sample_edge(const block *b, const int64_t *index, int axis) {
  const oco_vector a = b->problem->potential(b->problem->initial_setup, point_of(b, index, ~(1 << axis)));
  return (double[]){a.x, a.y, a.z}[axis];
}

typedef void visitor(block *b, const int64_t *index, int64_t at, int axis);

static void set_edge(block *b, const int64_t *index, int64_t at, int axis) {
  potential(b, axis)[at] = sample_edge(b, index, axis);
}

/// The change of the potential's `component` across a face, per length along `axis`. A face that stands for another,
/// at `index`, cannot take the potential from the arrays.
static double slope(const block *b, const int64_t *index, int64_t at, bool moved, int component, int axis) {
  if (stride(b, axis) == 0) return 0;
  int64_t beyond[3] = {index[X], index[Y], index[Z]};
  beyond[axis]++;
  const double *edges = potential(b, component) + at;
  const double change =
      moved ? sample_edge(b, beyond, component) - sample_edge(b, index, component) : edges[stride(b, axis)] - edges[0];
  return change / b->geometry->spacing[axis];
}

static void set_face(block *b, const int64_t *place, int64_t at, int axis) {
  // The two ends of a periodic axis are one face, so they need the same bits.
  int64_t index[3] = {place[X], place[Y], place[Z]};
  const bool moved = b->geometry->periodic[axis] && index[axis] == b->geometry->cells[axis];
  if (moved) index[axis] = 0;

  oco_gas gas;
  sample_gas(b, index, 1 << axis, &gas);
  double field = (double[]){gas.bx, gas.by, gas.bz}[axis];
  const int second = (axis + 1) % 3, third = (axis + 2) % 3;
  if (b->problem->potential)
    field += slope(b, index, at, moved, third, second) - slope(b, index, at, moved, second, third);
  array(b, oco_magnetic_index(b->scheme) + axis)[at] = field;
}

static double as_stored(const block *b, double value) { return b->scheme.single ? (float)value : value; }

static void set_cell(block *b, const int64_t *index, int64_t at, int unused) {
  (void)unused;
  oco_gas gas;
  sample_gas(b, index, 0, &gas);
  State w = {{gas.rho, gas.vx, gas.vy, gas.vz, gas.p}};
  if (b->scheme.mhd) {
    EACH_AXIS(axis) {
      const double *faces = array(b, oco_magnetic_index(b->scheme) + axis) + at;
      w.v[BX + axis] = (as_stored(b, faces[0]) + as_stored(b, faces[stride(b, axis)])) / 2;
    }
  } else if (!b->problem->drops_field && (gas.bx != 0 || gas.by != 0 || gas.bz != 0)) {
#pragma omp atomic write
    b->stray_field = true;
  }
  const State u = conserved((Gas){.inv_gm1 = 1 / (b->problem->initial_setup->gamma - 1)}, w);
  for (int q = RHO; q < oco_magnetic_index(b->scheme); q++) array(b, q)[at] = u.v[q];
  if (b->scheme.dual_energy) array(b, oco_gas_energy_index(b->scheme))[at] = u.v[GE];
  normalise_species(gas.scalar, b->scheme.species); // or else the state is refused
  for (int n = 0; n < b->scheme.scalars; n++) array(b, oco_scalar_index(b->scheme) + n)[at] = gas.rho * gas.scalar[n];
}

/// The block's cells, and its upper faces along each axis that is among the flags `faces`.
static oco_box with_faces(const block *b, int faces) {
  oco_box box = b->cells;
  for (int axis = X; axis < b->scheme.dimensions; axis++) box.hi[axis] += faces >> axis & 1;
  return box;
}

static void visit(block *b, int faces, visitor *set, int axis) {
  const oco_box box = with_faces(b, faces);
  const int64_t count = oco_box_count(box);
#pragma omp parallel for schedule(dynamic, 8)
  for (int64_t first = 0; first < count; first += RUN) {
    const oco_index start = oco_box_unflatten(box, first);
    int64_t index[3] = {start.i, start.j, start.k};
    for (int64_t n = first; n < first + RUN && n < count; n++) {
      set(b, index, oco_box_flatten(b->points, (oco_index){index[X], index[Y], index[Z]}), axis);
      for (int carry = X; carry <= Z && ++index[carry] == box.hi[carry]; carry++) index[carry] = box.lo[carry];
    }
  }
}

static oco_box counted_from(oco_box box, const int64_t *origin) {
  EACH_AXIS(axis) {
    box.lo[axis] -= origin[axis];
    box.hi[axis] -= origin[axis];
  }
  return box;
}

static oco_status fill_block(block *b, oco_space space, oco_field *state, oco_error *err) {
  b->points = with_faces(b, b->scheme.mhd ? ~0 : 0);
  for (int axis = X; axis <= Z && b->scheme.mhd && b->problem->potential; axis++)
    visit(b, ~(1 << axis), set_edge, axis);
  for (int axis = X; axis <= Z && b->scheme.mhd; axis++) visit(b, 1 << axis, set_face, axis);
  visit(b, 0, set_cell, 0);
  if (b->stray_field)
    return oco_fail(err, OCO_ERR_INPUT,
                    "the hook .initial gives a magnetic field, but MHD is off: put .mhd = true in "
                    "OCO_PROBLEM, or give the key mhd");

  oco_status status = OCO_OK;
  for (int q = 0; q < oco_variable_count(b->scheme) && status == OCO_OK; q++) {
    const oco_box box = with_faces(b, oco_field_get_options(state)->faces[q]);
    const oco_view from = oco_view_of(array(b, q), OCO_DOUBLE, space, oco_box_extent(b->points, X),
                                      oco_box_extent(b->points, Y), oco_box_extent(b->points, Z));
    status = oco_view_copy(oco_view_sub(oco_field_view(state, q), counted_from(box, b->geometry->part.lo)),
                           oco_view_sub(from, counted_from(box, b->points.lo)), err);
  }
  return status;
}

/// The cells of a block along each axis, which with their upper faces are at most about `points`.
static oco_box block_shape(const block *b, int64_t points) {
  oco_box shape = oco_box_of(1, 1, 1);
  for (int axis = X; axis < b->scheme.dimensions; axis++) {
    const int64_t extent = oco_box_extent(b->geometry->part, axis);
    const int64_t room = points >> 3 * (b->scheme.dimensions - 1 - axis); // leaves some depth to the later axes
    shape.hi[axis] = extent < room ? extent : room;
    if (shape.hi[axis] == 0) shape.hi[axis] = 1;
    points /= shape.hi[axis] + 1;
  }
  return shape;
}

oco_status oco_fluid_initialise(oco_fluid *fluid, const oco_grid *grid, const oco_problem *problem, oco_error *err) {
  block b = {.problem = problem, .geometry = oco_grid_geometry(grid), .scheme = oco_fluid_state(fluid)->options.scheme};
  b.scalars = &oco_fluid_state(fluid)->options.registry.variables[oco_scalar_index(b.scheme)];
  const int arrays = oco_variable_count(b.scheme) + (problem->potential ? 3 : 0);
  const oco_box part = b.geometry->part;
  const int64_t modest = oco_box_count(part) / 4 + 32 * RUN; // so that the block adds little to the peak of memory
  const oco_box shape = b.cells = block_shape(&b, (modest < BLOCK_VALUES ? modest : BLOCK_VALUES) / arrays);
  oco_field *state = oco_fluid_state(fluid)->now;
  const oco_space space = oco_field_view(state, 0).space == OCO_HOST ? OCO_HOST : OCO_PINNED;
  oco_status status = oco_allocate(space, (size_t)(oco_box_count(with_faces(&b, ~0)) * arrays) * sizeof(double),
                                   (void **)&b.values, err);

  for (int64_t k = part.lo[Z]; k < part.hi[Z]; k += shape.hi[Z])
    for (int64_t j = part.lo[Y]; j < part.hi[Y]; j += shape.hi[Y])
      for (int64_t i = part.lo[X]; i < part.hi[X] && status == OCO_OK; i += shape.hi[X]) {
        b.cells = oco_box_intersect(part, counted_from(shape, (int64_t[]){-i, -j, -k}));
        status = fill_block(&b, space, state, err);
      }
  oco_free(b.values);
  return oco_agree(oco_grid_comm(grid), status, err);
}
