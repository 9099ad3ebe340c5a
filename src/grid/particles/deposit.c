// A deposit's sums in fixed point: their scales, their memory, and their way into a field.
#include "grid/field.h"
#include "grid/particles/deposit_loops.h"
#include "grid/particles/fold.h"
#include "utils/memory.h"
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/// A total is under 2^this quanta in one word. That leaves room for a sign, and for the amounts' rounding.
enum { TOTAL_BITS = 62, WORD_BITS = 64, DEFAULT_BITS = 32 };

/// What loops read and write besides the sums.
typedef struct {
  int64_t faults[OCO_DEPOSIT_FAULTS];
  oco_deposit_scale scales[OCO_MAX_COMPONENTS];
} control;

struct oco_deposit {
  oco_fold fold;
  int bits;
  enum { IDLE, BEGUN, ENDED } state;
  int words;       ///< of a sum; 0 if there is no field
  oco_field *sums; ///< with a variable for each word of each component
  control on_host, *on_backend;
};

/// Fills in a deposit that has no grid and no memory.
static oco_status describe(const oco_geometry *geometry, const oco_deposit_options *options, oco_deposit *out,
                           oco_error *err) {
  static const oco_deposit_options defaults;
  if (!options) options = &defaults;
  *out = (oco_deposit){.fold = {.components = options->components ? options->components : 1,
                                .ghosts = options->ghosts ? options->ghosts : 1},
                       .bits = options->bits ? options->bits : DEFAULT_BITS};
  oco_fold *fold = &out->fold;
  if (fold->components < 0 || fold->components > OCO_MAX_COMPONENTS)
    return oco_fail(err, OCO_ERR_INPUT, "a deposit has 1 to %d components, not %d", OCO_MAX_COMPONENTS,
                    fold->components);
  if (out->bits < 0 || out->bits > WORD_BITS)
    return oco_fail(err, OCO_ERR_INPUT, "a deposit gives an amount 1 to %d bits, not %d", WORD_BITS, out->bits);
  for (int axis = 0; axis < geometry->dimensions; axis++) {
    const int64_t thinnest = geometry->cells[axis] / geometry->ranks[axis];
    if (fold->ghosts < 0 || fold->ghosts > thinnest)
      return oco_fail(err, OCO_ERR_INPUT,
                      "a deposit cannot have %d ghosts: a rank's part is %" PRId64 " thick along %c", fold->ghosts,
                      thinnest, "xyz"[axis]);
    if (geometry->periodic[axis] && (options->mirrors[axis][0] || options->mirrors[axis][1]))
      return oco_fail(err, OCO_ERR_INPUT, "a deposit cannot be mirrored along %c, which is periodic", "xyz"[axis]);
    memcpy(fold->mirrors[axis], options->mirrors[axis], sizeof fold->mirrors[axis]);
    for (int c = 0; options->odd && c < fold->components; c++)
      fold->odd[axis] |= (uint64_t)(options->odd[c] >> axis & 1) << c;
  }
  return OCO_OK;
}

static oco_status check_amounts(const oco_deposit *deposit, const oco_amounts *amounts, oco_error *err) {
  if (!amounts) return oco_fail(err, OCO_ERR_INPUT, "a deposit needs the sizes of its amounts");
  for (int c = 0; c < deposit->fold.components; c++) {
    const oco_amounts a = amounts[c];
    if (!(a.least >= 0 && a.least <= a.total && a.total <= DBL_MAX))
      return oco_fail(err, OCO_ERR_INPUT,
                      "component %d of a deposit cannot have a total of %g and a least amount of %g", c, a.total,
                      a.least);
  }
  return OCO_OK;
}

static int words_for(const oco_deposit *deposit, const oco_amounts *amounts) {
  for (const oco_amounts *a = amounts; a < amounts + deposit->fold.components; a++)
    if (a->total > 0 && a->total >= ldexp(a->least, TOTAL_BITS - deposit->bits)) return 2;
  return 1;
}

/// The finest quantum that the total allows among those that are the least amount times a power of two. So particles
/// of equal mass lose at most their last bit.
static oco_deposit_scale scale_for(oco_amounts amounts, int words) {
  int unused, exponent;
  const double digits = frexp(amounts.least > 0 ? amounts.least : 1, &unused);
  if (frexp(amounts.total, &exponent) >= digits) exponent++; // the total is below digits * 2^exponent
  exponent -= TOTAL_BITS + WORD_BITS * (words - 1);
  const double quantum = ldexp(digits, exponent > DBL_MIN_EXP ? exponent : DBL_MIN_EXP);
  return (oco_deposit_scale){.quantum = quantum, .per_quantum = 1 / quantum, .total = amounts.total};
}

static oco_field_options field_for(const oco_deposit *deposit, int words) {
  return (oco_field_options){
      .variables = deposit->fold.components * words, .ghosts = deposit->fold.ghosts, .type = OCO_INT64};
}

oco_status oco_particles_amounts(const oco_particles *particles, int attribute, oco_amounts *out, oco_error *err) {
  const oco_view amounts = oco_particles_attribute(particles, attribute);
  if (!amounts.rank) return oco_fail(err, OCO_ERR_INPUT, "the particles have no attribute %d", attribute);
  const oco_status status = size_amounts(oco_each_particle(particles), amounts, &out->total, &out->least, err);
  if (status == OCO_OK && out->total == 0) out->least = 0;
  return status;
}

oco_status oco_deposit_forecast(const oco_geometry *geometry, const oco_deposit_options *options,
                                const oco_amounts *amounts, oco_particle_memory *out, oco_error *err) {
  oco_deposit model;
  oco_status status = describe(geometry, options, &model, err);
  if (status == OCO_OK && amounts) status = check_amounts(&model, amounts, err);
  if (status != OCO_OK) return status;
  const int words = amounts ? words_for(&model, amounts) : 2;
  const oco_field_options field = field_for(&model, words);
  *out = (oco_particle_memory){.bytes = oco_field_bytes(geometry, &field) + sizeof(control),
                               .message_bytes = oco_fold_bytes(geometry, &model.fold, words)};
  return OCO_OK;
}

oco_status oco_deposit_create(const oco_grid *grid, const oco_deposit_options *options, oco_deposit **out,
                              oco_error *err) {
  *out = NULL;
  oco_deposit *deposit = malloc(sizeof *deposit);
  if (!deposit) return oco_agree(grid->comm, oco_fail(err, OCO_ERR_MEMORY, "no memory for a deposit"), err);
  oco_status status = describe(&grid->geometry, options, deposit, err);
  deposit->fold.grid = grid;
  const oco_space space = grid->geometry.backend == OCO_BACKEND_GPU ? OCO_DEVICE : OCO_HOST;
  if (status == OCO_OK) status = oco_allocate(space, sizeof(control), (void **)&deposit->on_backend, err);
  status = oco_agree(grid->comm, status, err);
  if (status == OCO_OK)
    *out = deposit;
  else
    oco_deposit_destroy(deposit);
  return status;
}

static void drop_sums(oco_deposit *deposit) {
  oco_field_destroy(deposit->sums);
  oco_fold_drop(&deposit->fold);
  deposit->sums = NULL;
  deposit->words = 0;
}

void oco_deposit_destroy(oco_deposit *deposit) {
  if (!deposit) return;
  drop_sums(deposit);
  oco_free(deposit->on_backend);
  free(deposit);
}

/// Collective.
static oco_status make_sums(oco_deposit *deposit, int words, oco_error *err) {
  const oco_grid *grid = deposit->fold.grid;
  const oco_field_options options = field_for(deposit, words);
  drop_sums(deposit);
  oco_status status = oco_field_create(grid, &options, &deposit->sums, err);
  if (status == OCO_OK) status = oco_agree(grid->comm, oco_fold_plan(&deposit->fold, words, err), err);
  if (status == OCO_OK) deposit->words = words;
  return status;
}

/// Ranks with different scales would add up nonsense. Collective.
static oco_status agree_on_amounts(const oco_deposit *deposit, const oco_amounts *amounts, oco_error *err) {
  MPI_Comm comm = deposit->fold.grid->comm;
  oco_status status = check_amounts(deposit, amounts, err);
  oco_amounts first[OCO_MAX_COMPONENTS] = {0};
  if (status == OCO_OK && amounts) memcpy(first, amounts, deposit->fold.components * sizeof *first);
  MPI_Bcast(first, sizeof first, MPI_BYTE, 0, comm);
  for (int c = 0; amounts && c < deposit->fold.components && status == OCO_OK; c++)
    if (first[c].total != amounts[c].total || first[c].least != amounts[c].least)
      status = oco_fail(err, OCO_ERR_INPUT, "all ranks must give component %d of a deposit the same amounts", c);
  return oco_agree(comm, status, err);
}

static oco_status clear(oco_deposit *deposit, const oco_amounts *amounts, oco_error *err) {
  control wanted = {0};
  for (int c = 0; c < deposit->fold.components; c++) wanted.scales[c] = scale_for(amounts[c], deposit->words);
  deposit->on_host = wanted;
  const oco_status status = oco_copy(deposit->on_backend, &wanted, sizeof wanted, err);
  if (status != OCO_OK) return status;
  const oco_field *sums = deposit->sums;
  const size_t bytes = (size_t)oco_field_bytes(&sums->grid->geometry, &sums->options);
  return sums->cells.space == OCO_DEVICE ? oco_gpu_zero_async(sums->memory, bytes, err)
                                         : oco_memory_set_now(OCO_HOST, sums->memory, 0, bytes, err);
}

oco_status oco_deposit_begin(oco_deposit *deposit, const oco_amounts *amounts, oco_error *err) {
  deposit->state = IDLE;
  oco_status status = agree_on_amounts(deposit, amounts, err);
  if (status != OCO_OK) return status;
  const int words = words_for(deposit, amounts);
  if (words != deposit->words) status = make_sums(deposit, words, err);
  if (status == OCO_OK) status = oco_agree(deposit->fold.grid->comm, clear(deposit, amounts, err), err);
  if (status == OCO_OK) deposit->state = BEGUN;
  return status;
}

/// Before the first `begin` the scales are zeros, so a loop that comes too early deposits nothing.
oco_deposit_target oco_deposit_target_of(const oco_deposit *deposit) {
  oco_deposit_target target = {.scales = deposit->on_backend->scales, .faults = deposit->on_backend->faults};
  if (!deposit->sums) return target;
  const oco_view first = oco_field_view(deposit->sums, 0);
  target.sums = first.data;
  memcpy(target.stride, first.stride, sizeof target.stride);
  target.word_stride = deposit->sums->variable_stride;
  target.words = deposit->words;
  target.cells = first.box;
  return target;
}

static oco_status report_faults(const oco_deposit *deposit, oco_error *err) {
  int64_t faults[OCO_DEPOSIT_FAULTS];
  const oco_status status = oco_copy(faults, deposit->on_backend->faults, sizeof faults, err);
  if (status != OCO_OK) return status;
  if (deposit->state == ENDED && (faults[OCO_DEPOSIT_ASTRAY] || faults[OCO_DEPOSIT_TOO_LARGE]))
    return oco_fail(err, OCO_ERR_INPUT, "this deposit was given an amount after its end: begin it again first");
  if (faults[OCO_DEPOSIT_ASTRAY])
    return oco_fail(err, OCO_ERR_INPUT,
                    "rank %d was given an amount to deposit outside its cells and ghosts: migrate the particles first",
                    deposit->fold.grid->rank);
  if (faults[OCO_DEPOSIT_TOO_LARGE])
    return oco_fail(err, OCO_ERR_INPUT, "an amount to deposit is not finite, or is above its component's total");
  return OCO_OK;
}

/// With scales of zero, a loop's amounts are refused.
static oco_status close_to_loops(const oco_deposit *deposit, oco_error *err) {
  static const control closed;
  return oco_copy(deposit->on_backend, &closed, sizeof closed, err);
}

oco_status oco_deposit_end(oco_deposit *deposit, oco_error *err) {
  if (deposit->state != BEGUN) return oco_fail(err, OCO_ERR_INPUT, "this deposit has not begun");
  oco_status status = oco_fold_run(&deposit->fold, oco_deposit_target_of(deposit), err);
  if (status == OCO_OK) status = report_faults(deposit, err);
  if (status == OCO_OK) status = close_to_loops(deposit, err);
  status = oco_agree(deposit->fold.grid->comm, status, err);
  deposit->state = status == OCO_OK ? ENDED : IDLE;
  return status;
}

static oco_status store(const oco_deposit *deposit, int component, double factor, bool adds, oco_view to,
                        oco_error *err) {
  if (deposit->state != ENDED) return oco_fail(err, OCO_ERR_INPUT, "this deposit has not ended");
  if (component < 0 || component >= deposit->fold.components)
    return oco_fail(err, OCO_ERR_INPUT, "a deposit of %d components has no component %d", deposit->fold.components,
                    component);
  const oco_status status = report_faults(deposit, err);
  if (status != OCO_OK) return status;
  const double quantum = deposit->on_host.scales[component].quantum;
  return (to.type == OCO_FLOAT ? store_floats : store_doubles)(
      oco_cells(deposit->fold.grid), oco_deposit_target_of(deposit), component, quantum, factor, adds, to, err);
}

oco_status oco_deposit_store(const oco_deposit *deposit, int component, double factor, oco_view to, oco_error *err) {
  return store(deposit, component, factor, false, to, err);
}

oco_status oco_deposit_add(const oco_deposit *deposit, int component, double factor, oco_view to, oco_error *err) {
  return store(deposit, component, factor, true, to, err);
}
