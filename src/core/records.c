#include "core/records.h"
#include "grid/field.h"
#include "grid/grid.h"
#include <stdlib.h>

/// On the CPU the backend's are the host's.
struct oco_records {
  oco_record *records, *backend_records;
  oco_exact_sum *sums, *backend_sums;
  int sums_per_slot;
  oco_exact_sum kept[OCO_MOST_TOTALS]; ///< from the side slot
};

static int slots_for(const oco_geometry *geometry) {
  return geometry->backend == OCO_BACKEND_GPU ? OCO_QUEUE : OCO_SIDE_SLOT + 1;
}

static int sums_per_slot(const oco_registry *registry) {
  int most = registry->total_count;
  for (int n = 0; n < registry->pass_count; n++)
    if (registry->passes[n].sums > most) most = registry->passes[n].sums;
  return most;
}

double oco_records_bytes(const oco_geometry *geometry, const oco_fluid_options *options) {
  return (double)slots_for(geometry) * (sizeof(oco_record) + sums_per_slot(&options->registry) * sizeof(oco_exact_sum));
}

oco_status oco_records_create(oco_state *state, oco_error *err) {
  struct oco_records *r = state->records = calloc(1, sizeof *r);
  if (!r) return oco_fail(err, OCO_ERR_MEMORY, "no memory for the records of the steps");
  r->sums_per_slot = sums_per_slot(&state->options.registry);
  const size_t slots = slots_for(state->geometry);
  const size_t records = slots * sizeof(oco_record), sums = slots * r->sums_per_slot * sizeof(oco_exact_sum);
  const oco_space host = state->on_gpu ? OCO_PINNED : OCO_HOST;
  oco_status status = oco_allocate(host, records, (void **)&r->records, err);
  if (status == OCO_OK) status = oco_allocate(host, sums, (void **)&r->sums, err);
  if (!state->on_gpu) {
    r->backend_records = r->records;
    r->backend_sums = r->sums;
    return status;
  }
  if (status == OCO_OK) status = oco_allocate(OCO_DEVICE, records, (void **)&r->backend_records, err);
  if (status == OCO_OK) status = oco_allocate(OCO_DEVICE, sums, (void **)&r->backend_sums, err);
  return status;
}

void oco_records_destroy(oco_state *state) {
  struct oco_records *r = state->records;
  if (!r) return;
  oco_free(r->records);
  oco_free(r->sums);
  if (state->on_gpu) {
    oco_free(r->backend_records);
    oco_free(r->backend_sums);
  }
  free(r);
}

oco_record *oco_record_in(const oco_state *state, int slot) { return &state->records->records[slot]; }

oco_exact_sum *oco_sums_in(const oco_state *state, int slot) {
  return &state->records->sums[slot * state->records->sums_per_slot];
}

static oco_exact_sum *backend_sums_in(const oco_state *state, int slot) {
  return &state->records->backend_sums[slot * state->records->sums_per_slot];
}

static size_t sum_bytes(const oco_state *state, int slots) {
  return sizeof(oco_exact_sum) * slots * state->records->sums_per_slot;
}

void oco_take_slot(oco_state *state, int slot, oco_field *from, oco_field *to) {
  oco_pass *pass = &state->pass;
  pass->record = &state->records->backend_records[slot];
  pass->sums = backend_sums_in(state, slot);
  pass->flags = NULL;
  pass->step.tick = &pass->record->tick;
  pass->step.verdict = &pass->record->verdict;
  pass->step.ranges = pass->record->ranges;
  pass->step.old = from->cells.data;
  pass->step.next = to->cells.data;
}

void oco_take_idle_slot(oco_state *state, bool with_sums) {
  oco_record *record = oco_record_in(state, 0);
  *record = (oco_record){.tick = {.t = state->clock.t, .dt = state->clock.dt}, .end = state->clock.t};
  memcpy(record->ranges, state->extremes.fractions, sizeof record->ranges);
  oco_clear_records(state, 0, 1, with_sums);
  oco_take_slot(state, 0, state->now, state->now);
}

void oco_take_side_slot(oco_state *state, oco_tick tick, oco_field *from, oco_field *to) {
  oco_record *record = oco_record_in(state, OCO_SIDE_SLOT);
  *record = (oco_record){.tick = tick, .end = tick.t + tick.dt};
  oco_clear_records(state, OCO_SIDE_SLOT, 1, true);
  oco_take_slot(state, OCO_SIDE_SLOT, from, to);
}

oco_status oco_await_side_slot(oco_state *state, oco_error *err) {
  oco_fetch_records(state, OCO_SIDE_SLOT, 1, true);
  return oco_agree_on_record(state, OCO_SIDE_SLOT, NULL, err);
}

bool oco_side_slot_failed(const oco_state *state) { return oco_step_failed(oco_record_in(state, OCO_SIDE_SLOT)); }

void oco_keep_side_sums(oco_state *state) {
  for (int n = 0; n < state->options.registry.total_count; n++)
    oco_exact_merge(&state->records->kept[n], &oco_sums_in(state, OCO_SIDE_SLOT)[n]);
}

oco_exact_sum *oco_kept_sums(const oco_state *state) { return state->records->kept; }

void oco_clear_records(oco_state *state, int first, int count, bool with_sums) {
  oco_record *records = oco_record_in(state, first);
  for (int n = 0; n < count; n++) {
    records[n].rounds = state->queued_rounds;
    records[n].verdict.failed = records[n].verdict.strayed = 0;
    for (int m = 0; m < OCO_MAXIMA; m++) records[n].maxima[m] = -INFINITY;
  }
  if (state->on_gpu) {
    oco_gpu_copy_async(&state->records->backend_records[first], records, count * sizeof *records, oco_trouble(state));
    if (with_sums) oco_gpu_zero_async(backend_sums_in(state, first), sum_bytes(state, count), oco_trouble(state));
  } else if (with_sums) {
    memset(oco_sums_in(state, first), 0, sum_bytes(state, count));
  }
}

void oco_fetch_records(oco_state *state, int first, int count, bool with_sums) {
  if (!state->on_gpu) return;
  oco_transport *transport = state->grid->transport;
  if (state->trouble.code && transport->kind->abandon) transport->kind->abandon(transport, &state->trouble);
  oco_gpu_copy_async(oco_record_in(state, first), &state->records->backend_records[first], count * sizeof(oco_record),
                     oco_trouble(state));
  if (with_sums)
    oco_gpu_copy_async(oco_sums_in(state, first), backend_sums_in(state, first), sum_bytes(state, count),
                       oco_trouble(state));
  oco_synchronize(oco_trouble(state));
  oco_waits_collect(&state->waits);
}

/// How many of a record's doubles, from its verdict on, the ranks reduce.
enum { REDUCED = sizeof(oco_verdict) / sizeof(double) + OCO_MAXIMA };
_Static_assert(offsetof(oco_record, verdict) + REDUCED * sizeof(double) == sizeof(oco_record), "they end the record");

oco_status oco_connect_for_reductions(oco_state *state, oco_error *err) {
  if (!state->queues_reductions) return OCO_OK;
  oco_transport *transport = state->grid->transport;
  oco_status status =
      transport->kind->reduce(transport, &state->records->backend_records->verdict, REDUCED, OCO_MAX_OF_DOUBLES, err);
  if (status == OCO_OK) status = oco_synchronize(err);
  return oco_agree(state->comm, status, err);
}

void oco_queue_reduction(oco_state *state) {
  if (!state->queues_reductions || state->trouble.code) return;
  oco_transport *transport = state->grid->transport;
  oco_wait_begins(&state->waits);
  transport->kind->reduce(transport, &state->pass.record->verdict, REDUCED, OCO_MAX_OF_DOUBLES, &state->trouble);
  oco_wait_ends(&state->waits);
}

void oco_forget_record(oco_state *state, int slot) {
  oco_record *record = oco_record_in(state, slot);
  record->verdict = (oco_verdict){0};
  for (int m = 0; m < OCO_MAXIMA; m++) record->maxima[m] = -INFINITY;
}

oco_status oco_agree_on_record(oco_state *state, int slot, int *request, oco_error *err) {
  enum { REQUEST = REDUCED, TROUBLE, COUNT };
  char *reduced = (char *)oco_record_in(state, slot) + offsetof(oco_record, verdict);
  double most[COUNT] = {[REQUEST] = request ? *request : 0, [TROUBLE] = state->trouble.code};
  memcpy(most, reduced, REDUCED * sizeof *most);
  if (!state->alone) {
    const double start = oco_wall_time();
    MPI_Allreduce(MPI_IN_PLACE, most, COUNT, MPI_DOUBLE, MPI_MAX, state->comm);
    state->waits.seconds += oco_wall_time() - start;
  }
  memcpy(reduced, most, REDUCED * sizeof *most);
  if (request) *request = (int)most[REQUEST];
  if (!most[TROUBLE]) return OCO_OK;

  const oco_status status = oco_agree(state->comm, state->trouble.code, &state->trouble);
  if (err) *err = state->trouble;
  state->trouble.code = OCO_OK;
  return status;
}

void oco_widen_extremes(oco_state *state, const oco_record *record) {
  state->extremes.field = fmax(state->extremes.field, record->verdict.field);
  for (int n = 0; n < state->options.scheme.scalars; n++) state->extremes.fractions[n] = oco_widened_range(record, n);
}
