// Each block is the only part of a fluid of its own, which takes no step and fills no ghosts. So the hooks, the passes
// and the messages are those of a run, with the cells' true indices.
#include "driver/sample.h"
#include "driver/parts.h"
#include "grid/decomposition.h"
#include "grid/grid.h"
#include "hydro/boundaries.h"
#include <omp.h>

static const double most_seconds = 3, most_cells_to_cover = 1 << 20;

/// By the grid's dimensions: a sample's cells in a block, and its blocks, along an axis. The blocks are odd in number,
/// so that one lies at the centre.
static const struct { int64_t side, blocks; } lattices[] = {[1] = {256, 513}, [2] = {16, 33}, [3] = {6, 11}};

/// Where the blocks lie along one axis.
typedef struct {
  int64_t cells, side, blocks;
} spread;

static spread spread_along(const oco_geometry *whole, int axis) {
  spread s = {whole->cells[axis], lattices[whole->dimensions].side, lattices[whole->dimensions].blocks};
  const bool small = (double)whole->cells[0] * (double)whole->cells[1] * (double)whole->cells[2] <= most_cells_to_cover;
  if (small) s.side *= 2; // fewer blocks are quicker
  const int64_t to_cover = (s.cells + s.side - 1) / s.side;
  if (small || to_cover < s.blocks) s.blocks = to_cover;
  return s;
}

static bool leaves_gaps(spread s) { return s.blocks * s.side < s.cells; }

static int64_t first_cell(spread s, int64_t block) {
  return leaves_gaps(s) ? block * (s.cells - s.side) / (s.blocks - 1) : block * s.side;
}

static oco_box block_at(const spread *axes, const int64_t *first) {
  oco_box box;
  for (int axis = 0; axis < 3; axis++) {
    box.lo[axis] = first[axis];
    box.hi[axis] = first[axis] + axes[axis].side;
  }
  return oco_box_intersect(box, oco_box_of(axes[0].cells, axes[1].cells, axes[2].cells));
}

/// Formulas are most often singular there. Empty if the origin is far outside the grid.
static oco_box block_at_origin(const oco_geometry *whole, const spread *axes) {
  int64_t first[3] = {0};
  for (int axis = 0; axis < whole->dimensions; axis++) {
    const double place = fmax(fmin(-whole->lower[axis] / whole->spacing[axis], 0x1p40), -0x1p40);
    first[axis] = (int64_t)place - axes[axis].side / 2;
  }
  return block_at(axes, first);
}

typedef struct {
  const oco_start_state *start;
  oco_grid grid;             ///< whose part is the block in hand
  oco_fluid *fluid;          ///< on that block
  double maxima[OCO_MAXIMA]; ///< of the diagnostics of all blocks so far
} sample;

static oco_status take_block(sample *s, oco_box block, oco_error *err) {
  if (oco_box_count(block) == 0) return OCO_OK;
  oco_fluid_destroy(s->fluid);
  s->grid.geometry.part = block;
  oco_fluid_options options = *s->start->options;
  options.is_sample = true;
  oco_status status = oco_fluid_create(&s->grid, &options, s->start->problem, &s->fluid, err);
  if (status == OCO_OK) status = s->start->set(s->fluid, &s->grid, s->start->context, err);
  if (status != OCO_OK || s->start->unchecked) return status;
  oco_state *state = oco_fluid_state(s->fluid);
  status = oco_check_cells(state, err);
  if (status == OCO_OK) status = oco_check_start_of_packages(state, err);
  if (status == OCO_OK) status = oco_inspect(state, "diagnostics", err);
  for (int n = 0; status == OCO_OK && n < OCO_MAXIMA; n++)
    s->maxima[n] = fmax(s->maxima[n], oco_record_in(state, 0)->maxima[n]);
  return status;
}

static oco_status take_blocks(sample *s, int64_t *cells, oco_error *err) {
  const oco_geometry *whole = &s->grid.geometry;
  const spread axes[3] = {spread_along(whole, 0), spread_along(whole, 1), spread_along(whole, 2)};
  const oco_box lattice = oco_box_of(axes[0].blocks, axes[1].blocks, axes[2].blocks);
  const int64_t count = oco_box_count(lattice);
  const double deadline = oco_wall_time() + most_seconds;
  oco_status status = take_block(s, block_at_origin(whole, axes), err);

  // From the centre on, in strides of a prime that is larger than any extent of the lattice. These reach each block
  // once, and those that they reach before the deadline are scattered.
  enum { STRIDE = 100003 };
  for (int64_t n = 0; status == OCO_OK && n < count && (n == 0 || oco_wall_time() < deadline); n++) {
    const oco_index at = oco_box_unflatten(lattice, (count / 2 + n * STRIDE) % count);
    const oco_box block =
        block_at(axes, (int64_t[]){first_cell(axes[0], at.i), first_cell(axes[1], at.j), first_cell(axes[2], at.k)});
    status = take_block(s, block, err);
    *cells += oco_box_count(block);
  }
  return status;
}

oco_status oco_check_sample(const oco_start_state *start, int64_t *cells, oco_error *err) {
  *cells = 0;
  sample s = {.start = start, .grid = {.comm = MPI_COMM_SELF}};
  for (int n = 0; n < OCO_MAXIMA; n++) s.maxima[n] = -INFINITY;
  oco_grid_options alone = *start->grid;
  memset(alone.ranks, 0, sizeof alone.ranks);
  alone.backend = OCO_BACKEND_CPU;
  oco_status status = oco_decompose(&alone, 1, &s.grid.geometry, err);

  const int threads = omp_get_max_threads();
  omp_set_num_threads(1); // a block is less work than waking the others
  if (status == OCO_OK) status = take_blocks(&s, cells, err);
  omp_set_num_threads(threads);
  if (status == OCO_OK && !start->unchecked && s.fluid) {
    oco_choose_faces(start->options, s.maxima);
    status = oco_check_diagnostics(s.fluid, s.maxima, err);
  }
  oco_fluid_destroy(s.fluid);
  return status;
}
