// It works on the host, a block of the run's cells at a time: reads the file's cells under and around the block,
// divides them, changes their physics, and copies the block to the state.
#include "products/start_conversion.h"
#include "driver/initial.h"
#include "io/reader.h"
#include "products/refinement.h"
#include <ocotillo/ranks.h>

#define ONE_LANE
#define MHD 1
#include "kernels/physics/energy.h"

/// A block's cells along each axis, by the grid's dimensions.
static const int64_t block_sides[] = {[1] = 1 << 14, [2] = 1 << 7, [3] = 1 << 5};

/// A finer field holds more energy. Where the pressure is low, a cell's own heat could not pay for that, so all cells
/// give up the same `share` of their heat above a `base`.
typedef struct {
  oco_exact_sum sums[3];
  double coldest;
  double share, base;
} levy;
enum { EXCESS, HEAT, CELLS };

typedef struct {
  const oco_start *start;
  const oco_match *match;
  oco_state *state;
  oco_scheme scheme;
  oco_refinement refinement;
  bool is_survey; ///< this round only adds up the levy
  levy levy;

  oco_box fine, coarse; ///< the block and the file's cells that it needs, each in its own grid's indices
  oco_content *cells;   ///< of `coarse`
  double *piece;        ///< one array's values within `coarse`, in file order
  double *values;       ///< an array for each variable, with room for the upper faces of `fine`
} conversion;

bool oco_needs_conversion(const oco_start *start, const oco_match *match, oco_scheme scheme) {
  return oco_is_refined(match) || scheme.mhd != start->mhd || (scheme.dual_energy && !start->gas_energy);
}

static oco_box with_faces(const conversion *c, oco_box cells, int faces) {
  for (int axis = 0; axis < c->scheme.dimensions; axis++) cells.hi[axis] += faces >> axis & 1;
  return cells;
}

static oco_index moved(oco_index at, int axis, int64_t by) {
  return (oco_index){at.i + (axis == X) * by, at.j + (axis == Y) * by, at.k + (axis == Z) * by};
}

// Reading

static oco_content *coarse_cell(const conversion *c, oco_index at) { return &c->cells[oco_box_flatten(c->coarse, at)]; }

/// Where a stored field goes in an oco_content. B goes to two members, for the faces across its `axis`.
typedef struct {
  size_t offset;
  int axis; ///< else -1
} member;

/// Reads the `cells` of a field, if it is not NULL, to those that lie `shift` from them.
static oco_status read_piece(const conversion *c, const oco_stored_field *field, member to, oco_box cells,
                             const int64_t *shift, oco_error *err) {
  if (!field) return OCO_OK;
  const oco_box stored = with_faces(c, cells, to.axis < 0 ? 0 : 1 << to.axis);
  const oco_status status = oco_snapshot_read_box(c->start->file, field, stored, OCO_DOUBLE, c->piece, err);
  const int64_t stride[] = {oco_box_extent(stored, Y) * oco_box_extent(stored, Z), oco_box_extent(stored, Z), 1};
  for (int64_t n = 0; status == OCO_OK && n < oco_box_count(cells); n++) {
    const oco_index at = oco_box_unflatten(cells, n);
    const double *value =
        c->piece + (at.i - cells.lo[X]) * stride[X] + (at.j - cells.lo[Y]) * stride[Y] + at.k - cells.lo[Z];
    char *cell = (char *)coarse_cell(c, (oco_index){at.i + shift[X], at.j + shift[Y], at.k + shift[Z]});
    double *place = (double *)(cell + to.offset);
    place[0] = value[0];
    if (to.axis >= 0) place[1] = value[to.axis < c->scheme.dimensions ? stride[to.axis] : 0];
  }
  return status;
}

static oco_status read_cells(const conversion *c, oco_box cells, const int64_t *shift, oco_error *err) {
  static const struct {
    const char *name;
    member to;
  } gas[] = {{"density", {offsetof(oco_content, rho), -1}},
             {"momentum_x", {offsetof(oco_content, momentum[X]), -1}},
             {"momentum_y", {offsetof(oco_content, momentum[Y]), -1}},
             {"momentum_z", {offsetof(oco_content, momentum[Z]), -1}},
             {"Energy", {offsetof(oco_content, energy), -1}},
             {"GasEnergy", {offsetof(oco_content, heat), -1}},
             {"magnetic_x", {offsetof(oco_content, field[X]), X}},
             {"magnetic_y", {offsetof(oco_content, field[Y]), Y}},
             {"magnetic_z", {offsetof(oco_content, field[Z]), Z}}};
  oco_status status = OCO_OK;
  for (size_t n = 0; n < sizeof gas / sizeof *gas && status == OCO_OK; n++)
    status = read_piece(c, oco_header_field(&c->start->file->header, gas[n].name), gas[n].to, cells, shift, err);
  for (int n = 0; n < c->refinement.others && status == OCO_OK; n++) {
    const member to = {offsetof(oco_content, others) + n * sizeof(double), -1};
    status = read_piece(c, c->match->sources[oco_scalar_index(c->scheme) + n], to, cells, shift, err);
  }
  return status;
}

/// As the solver takes it: from the total energy, unless that is lost in rounding and the file has its own.
static double heat_of(const conversion *c, const oco_content *cell) {
  State u = {{cell->rho, cell->momentum[X], cell->momentum[Y], cell->momentum[Z], cell->energy}};
  EACH_AXIS(axis) u.v[BX + axis] = (cell->field[axis][0] + cell->field[axis][1]) / 2;
  const double thermal = thermal_energy(u);
  return c->start->gas_energy && !is_resolved((Gas){0}, cell->rho, thermal, cell->energy) ? cell->heat : thermal;
}

/// Those within the grid, and then those past each face: its periodic images, or else copies of the last layer.
static oco_status read_coarse_cells(const conversion *c, oco_error *err) {
  const int64_t *count = c->start->cells;
  const oco_box inside = oco_box_intersect(c->coarse, oco_box_of(count[X], count[Y], count[Z]));
  memset(c->cells, 0, oco_box_count(c->coarse) * sizeof *c->cells);
  oco_status status = read_cells(c, inside, (int64_t[3]){0}, err);
  for (int face = 0; face < 6 && status == OCO_OK; face++) {
    const int axis = face / 2, upper = face % 2;
    if (upper ? c->coarse.hi[axis] <= count[axis] : c->coarse.lo[axis] >= 0) continue;
    oco_box layer = inside;
    layer.lo[axis] = upper != c->state->geometry->periodic[axis] ? count[axis] - 1 : 0;
    layer.hi[axis] = layer.lo[axis] + 1;
    int64_t shift[3] = {0};
    shift[axis] = (upper ? count[axis] : -1) - layer.lo[axis];
    status = read_cells(c, layer, shift, err);
  }
  for (int64_t n = 0; n < oco_box_count(c->coarse); n++)
    c->cells[n].heat = c->refinement.has_energy ? heat_of(c, &c->cells[n]) : 0;
  return status;
}

// Writing

static double *value_of(const conversion *c, int variable, oco_index at) {
  const oco_box points = with_faces(c, c->fine, ~0);
  return c->values + variable * oco_box_count(points) + oco_box_flatten(points, at);
}

/// Copies the block's values of one variable to the state, or from it.
static oco_status transfer(const conversion *c, int variable, bool to_state, oco_error *err) {
  const oco_box points = with_faces(c, c->fine, ~0);
  oco_box local = with_faces(c, c->fine, c->state->options.registry.variables[variable].faces);
  const oco_index first = {c->fine.lo[X], c->fine.lo[Y], c->fine.lo[Z]};
  oco_view block = oco_view_of(value_of(c, variable, first), OCO_DOUBLE, c->state->on_gpu ? OCO_PINNED : OCO_HOST,
                               oco_box_extent(points, X), oco_box_extent(points, Y), oco_box_extent(points, Z));
  block = oco_view_sub(block, oco_box_of(oco_box_extent(local, X), oco_box_extent(local, Y), oco_box_extent(local, Z)));
  EACH_AXIS(axis) {
    local.lo[axis] -= c->state->geometry->part.lo[axis];
    local.hi[axis] -= c->state->geometry->part.lo[axis];
  }
  const oco_location at = oco_locate(c->state, variable);
  const oco_view own = oco_view_sub(oco_field_view(at.field, at.index), local);
  return to_state ? oco_view_copy(own, block, err) : oco_view_copy(block, own, err);
}

static bool adds_field(const conversion *c) { return c->scheme.mhd && !c->start->mhd; }

/// The gas keeps its heat when it gains or loses a field. One that it gains is in the block already.
static void store_cell(const conversion *c, oco_index at, oco_content *cell) {
  const oco_scheme scheme = c->scheme;
  const double stored = oco_magnetic_energy(cell);
  EACH_AXIS(axis) {
    for (int side = 0; side < 2; side++) {
      if (!scheme.mhd) {
        cell->field[axis][side] = 0;
        continue;
      }
      double *face =
          value_of(c, oco_magnetic_index(scheme) + axis, moved(at, axis, axis < scheme.dimensions ? side : 0));
      if (adds_field(c))
        cell->field[axis][side] = *face;
      else
        *face = cell->field[axis][side];
    }
  }
  const double levied = c->levy.share * (cell->heat - c->levy.base);
  *value_of(c, OCO_DENSITY, at) = cell->rho;
  EACH_AXIS(axis) *value_of(c, OCO_MOMENTUM + axis, at) = cell->momentum[axis];
  if (oco_has_energy(scheme))
    *value_of(c, OCO_ENERGY, at) = cell->energy + (oco_magnetic_energy(cell) - stored - levied);
  if (scheme.dual_energy) *value_of(c, oco_gas_energy_index(scheme), at) = cell->heat - levied;
  for (int n = 0; n < c->refinement.others; n++) *value_of(c, oco_scalar_index(scheme) + n, at) = cell->others[n];
}

// Blocks

static void survey_cell(levy *all, const oco_content *coarse, const oco_content *fine) {
  oco_exact_add(&all->sums[EXCESS], oco_magnetic_energy(fine) - oco_magnetic_energy(coarse));
  oco_exact_add(&all->sums[HEAT], fine->heat);
  oco_exact_add(&all->sums[CELLS], 1);
  all->coldest = fmin(all->coldest, fine->heat);
}

static void divide_cell(conversion *c, oco_index at) {
  oco_stencil stencil = {.own = coarse_cell(c, at)};
  for (int face = 0; face < 6; face++)
    stencil.beside[face / 2][face % 2] =
        coarse_cell(c, moved(at, face / 2, face / 2 < c->scheme.dimensions ? face % 2 * 2 - 1 : 0));
  oco_profile profile;
  oco_find_profile(&c->refinement, stencil, &profile);

  const int64_t *factor = c->match->factor;
  const oco_box all = {{at.i * factor[X], at.j * factor[Y], at.k * factor[Z]},
                       {(at.i + 1) * factor[X], (at.j + 1) * factor[Y], (at.k + 1) * factor[Z]}};
  const oco_box own = oco_box_intersect(all, c->fine);
  for (int64_t n = 0; n < oco_box_count(own); n++) {
    const oco_index fine = oco_box_unflatten(own, n);
    oco_content cell;
    oco_fine_cell(&c->refinement, &profile, (int64_t[]){fine.i - all.lo[X], fine.j - all.lo[Y], fine.k - all.lo[Z]},
                  &cell);
    if (c->is_survey)
      survey_cell(&c->levy, stencil.own, &cell);
    else
      store_cell(c, fine, &cell);
  }
}

static oco_status convert_block(conversion *c, oco_error *err) {
  const oco_registry *registry = &c->state->options.registry;
  const bool is_refined = oco_is_refined(c->match);
  oco_box under;
  EACH_AXIS(axis) {
    under.lo[axis] = c->fine.lo[axis] / c->match->factor[axis];
    under.hi[axis] = (c->fine.hi[axis] - 1) / c->match->factor[axis] + 1;
  }
  c->coarse = oco_box_grow(under, c->scheme.dimensions, is_refined);
  oco_status status = read_coarse_cells(c, err);
  for (int axis = X; axis <= Z && adds_field(c) && status == OCO_OK; axis++)
    status = transfer(c, oco_magnetic_index(c->scheme) + axis, false, err);
  for (int64_t n = 0; n < oco_box_count(under) && status == OCO_OK; n++) {
    const oco_index at = oco_box_unflatten(under, n);
    if (is_refined)
      divide_cell(c, at);
    else
      store_cell(c, at, coarse_cell(c, at));
  }
  for (int v = 0; v < registry->variable_count && !c->is_survey && status == OCO_OK; v++)
    if (v < registry->evolved || (is_refined && c->match->sources[v])) status = transfer(c, v, true, err);
  return status;
}

static oco_status convert_blocks(conversion *c, oco_error *err) {
  const oco_box part = c->state->geometry->part;
  const int64_t side = block_sides[c->scheme.dimensions];
  oco_status status = OCO_OK;
  for (int64_t k = part.lo[Z]; k < part.hi[Z]; k += side)
    for (int64_t j = part.lo[Y]; j < part.hi[Y]; j += side)
      for (int64_t i = part.lo[X]; i < part.hi[X] && status == OCO_OK; i += side) {
        c->fine = oco_box_intersect(part, (oco_box){{i, j, k}, {i + side, j + side, k + side}});
        status = convert_block(c, err);
      }
  return oco_agree(c->state->comm, status, err);
}

/// The base is the coldest cell's heat, so that none gets colder, unless the others would lose over half of their lead.
static oco_status find_levy(conversion *c, oco_error *err) {
  levy *all = &c->levy;
  all->coldest = INFINITY;
  c->is_survey = true;
  const oco_status status = convert_blocks(c, err);
  c->is_survey = false;
  if (status != OCO_OK) return status;
  oco_exact_reduce(c->state->comm, all->sums, CELLS + 1);
  MPI_Allreduce(MPI_IN_PLACE, &all->coldest, 1, MPI_DOUBLE, MPI_MIN, c->state->comm);
  const double excess = oco_exact_round(&all->sums[EXCESS]), heat = oco_exact_round(&all->sums[HEAT]);
  const double lead = heat - all->coldest * oco_exact_round(&all->sums[CELLS]);
  if (!(excess > 0 && all->coldest > 0)) return OCO_OK; // a state that is not physical is refused later, with its cell
  all->base = 2 * excess < lead ? all->coldest : 0;
  all->share = excess / (all->base > 0 ? lead : heat);
  if (all->share < 1) return OCO_OK;
  return oco_fail(
      err, OCO_ERR_INPUT,
      "cannot refine '%s' and keep its energy: the finer magnetic field would take %.3g times all of its heat",
      c->start->path, all->share);
}

static oco_status allocate(conversion *c, oco_error *err) {
  const oco_box part = c->state->geometry->part;
  oco_box fine = oco_box_of(1, 1, 1), coarse = fine;
  for (int axis = 0; axis < c->scheme.dimensions; axis++) {
    const int64_t side = block_sides[c->scheme.dimensions], extent = oco_box_extent(part, axis);
    fine.hi[axis] = extent < side ? extent : side;
    coarse.hi[axis] = fine.hi[axis] / c->match->factor[axis] + 4; // two that it cuts, and their neighbours
  }
  const size_t values = oco_box_count(with_faces(c, fine, ~0)) * c->state->options.registry.variable_count;
  oco_status status =
      oco_allocate(c->state->on_gpu ? OCO_PINNED : OCO_HOST, values * sizeof(double), (void **)&c->values, err);
  if (status == OCO_OK)
    status = oco_allocate(OCO_HOST, oco_box_count(coarse) * sizeof *c->cells, (void **)&c->cells, err);
  if (status == OCO_OK)
    status = oco_allocate(OCO_HOST, oco_box_count(with_faces(c, coarse, ~0)) * sizeof(double), (void **)&c->piece, err);
  return oco_agree(c->state->comm, status, err);
}

oco_status oco_convert_start(const oco_start *start, const oco_match *match, oco_fluid *fluid, oco_error *err) {
  oco_state *state = oco_fluid_state(fluid);
  const oco_scheme scheme = state->options.scheme;
  const oco_registry *registry = &state->options.registry;
  const int variables = oco_is_refined(match) ? registry->variable_count : registry->evolved;
  conversion c = {start, match, state, scheme,
                  .refinement = {scheme.dimensions, .has_energy = oco_has_energy(scheme), .species = scheme.species,
                                 .scalars = scheme.scalars, .others = variables - oco_scalar_index(scheme),
                                 .variables = &registry->variables[oco_scalar_index(scheme)]}};
  EACH_AXIS(axis) {
    c.refinement.factor[axis] = match->factor[axis];
    c.refinement.spacing[axis] = state->geometry->spacing[axis] * (double)match->factor[axis];
  }
  const bool levies =
      oco_is_refined(match) && start->mhd && scheme.mhd && oco_has_energy(scheme) && !state->options.is_sample;
  oco_status status = allocate(&c, err);
  if (status == OCO_OK && adds_field(&c) && state->problem->initial)
    status = oco_fluid_initialise(fluid, state->grid, state->problem, err);
  if (status == OCO_OK && levies) status = find_levy(&c, err);
  if (status == OCO_OK) status = convert_blocks(&c, err);
  oco_free(c.values);
  oco_free(c.cells);
  oco_free(c.piece);
  return status;
}
