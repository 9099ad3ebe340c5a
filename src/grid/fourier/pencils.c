#include "grid/fourier/pencils.h"
#include "grid/transport/all_to_all.h"
#include "utils/ranks.h"
#include <ocotillo/memory.h>

static int buffer_of(oco_stage stage) { return stage % 2 ? OCO_ODD_STAGES : OCO_EVEN_STAGES; }

static void reserve(oco_pencils *pencils, int buffer, size_t bytes) {
  if (bytes > pencils->bytes[buffer]) pencils->bytes[buffer] = bytes;
}

static void reserve_messages(oco_pencils *pencils, const oco_transpose *transpose) {
  const size_t sent = oco_transpose_bytes(transpose, true), received = oco_transpose_bytes(transpose, false);
  reserve(pencils, OCO_OUTBOX, sent);
  reserve(pencils, buffer_of(transpose->from), received);
  reserve(pencils, OCO_PINNED_OUTBOX, sent);
  reserve(pencils, OCO_PINNED_INBOX, received);
}

/// Sets out the transposes and the sizes of the buffers, and allocates nothing.
static void outline(oco_pencils *pencils, const oco_fft_layout *layout, bool sends_to_self) {
  pencils->layout = *layout;
  for (oco_stage stage = OCO_X_LINES; stage <= layout->last; stage++) {
    oco_transpose *into = &pencils->into[stage], *out_of = &pencils->out_of[stage];
    *into = *out_of = (oco_transpose){.layout = &pencils->layout, .sends_to_self = sends_to_self};
    into->to = out_of->from = stage;
    into->from = out_of->to = stage - 1;
    const int64_t count = oco_box_count(oco_fft_layout_memory(layout, stage, layout->rank));
    reserve(pencils, buffer_of(stage), count * sizeof(oco_complex));
    reserve_messages(pencils, into);
    reserve_messages(pencils, out_of);
  }
}

oco_fft_memory oco_pencils_forecast(const oco_fft_layout *layout) {
  oco_pencils pencils = {0};
  outline(&pencils, layout, false);
  const size_t *bytes = pencils.bytes;
  return (oco_fft_memory){.bytes = (double)bytes[OCO_EVEN_STAGES] + bytes[OCO_ODD_STAGES] + bytes[OCO_OUTBOX],
                          .staged_bytes = (double)bytes[OCO_PINNED_OUTBOX] + bytes[OCO_PINNED_INBOX]};
}

oco_space oco_pencils_space(const oco_pencils *pencils) {
  return pencils->layout.geometry.backend == OCO_BACKEND_GPU ? OCO_DEVICE : OCO_HOST;
}

oco_status oco_pencils_keep_table(const oco_pencils *pencils, void *on_host, size_t bytes, void **out, oco_error *err) {
  *out = on_host;
  if (oco_pencils_space(pencils) == OCO_HOST) return OCO_OK;
  oco_status status = oco_allocate(OCO_DEVICE, bytes, out, err);
  if (status == OCO_OK) status = oco_copy(*out, on_host, bytes, err);
  oco_free(on_host);
  return status;
}

static oco_status allocate(oco_pencils *pencils, oco_error *err) {
  const bool staged = pencils->worker.grid->transport->kind->is_staged;
  oco_status status = OCO_OK;
  for (int n = 0; n < OCO_PENCIL_BUFFERS && status == OCO_OK; n++) {
    const oco_space space = n < OCO_PINNED_OUTBOX ? oco_pencils_space(pencils) : OCO_PINNED;
    if (space != OCO_PINNED || staged) status = oco_allocate(space, pencils->bytes[n], &pencils->buffers[n], err);
  }
  return status;
}

static oco_status plan_transpose(oco_pencils *pencils, oco_transpose *transpose, oco_error *err) {
  void *const *buffers = pencils->buffers;
  transpose->transfer.out = (oco_traffic){.buffer = buffers[OCO_OUTBOX], .stage = buffers[OCO_PINNED_OUTBOX]};
  transpose->transfer.in =
      (oco_traffic){.buffer = buffers[buffer_of(transpose->from)], .stage = buffers[OCO_PINNED_INBOX]};
  return oco_transpose_plan(transpose, pencils->worker.grid->transport, err);
}

static oco_status plan_lines(oco_pencils *pencils, oco_stage stage, oco_error *err) {
  const oco_box memory = oco_fft_layout_memory(&pencils->layout, stage, pencils->layout.rank);
  const int other = buffer_of(stage - 1);
  oco_lines *lines = &pencils->lines[stage];
  *lines = (oco_lines){.data = pencils->buffers[buffer_of(stage)],
                       .length = memory.hi[0],
                       .count = memory.hi[1] * memory.hi[2],
                       .spare = pencils->buffers[other],
                       .spare_bytes = pencils->bytes[other]};
  const bool kept = stage == OCO_Z_LINES && pencils->layout.keeps_z;
  return kept || lines->length == 1 || lines->count == 0 ? OCO_OK : pencils->transformer->plan(lines, err);
}

/// The first messages between two ranks make the host wait while they connect, so they belong to the set-up.
static oco_status connect_ranks(oco_pencils *pencils, oco_error *err) {
  oco_worker *worker = &pencils->worker;
  for (oco_stage stage = OCO_X_LINES; stage <= pencils->layout.last; stage++) {
    oco_all_to_all_run(worker->grid->transport, &pencils->into[stage].transfer, oco_worker_trouble(worker));
    oco_all_to_all_run(worker->grid->transport, &pencils->out_of[stage].transfer, oco_worker_trouble(worker));
  }
  oco_synchronize(oco_worker_trouble(worker));
  return oco_worker_agree(worker, err);
}

oco_status oco_pencils_open(oco_pencils *pencils, const oco_grid *grid, const oco_fft_layout *layout, oco_error *err) {
  outline(pencils, layout, grid->message_self > 0);
  pencils->transformer = grid->geometry.backend == OCO_BACKEND_GPU ? &oco_cufft_transformer : &oco_fftw_transformer;
  oco_status status = oco_worker_open(&pencils->worker, grid, err);
  if (!oco_is_as_on_first_rank(grid->comm, &layout->ghosts, sizeof layout->ghosts) && status == OCO_OK)
    status = oco_fail(err, OCO_ERR_INPUT, "all ranks must ask a transform for the same ghosts");
  if (status == OCO_OK) status = pencils->transformer->find(err);
  if (status == OCO_OK) status = allocate(pencils, err);
  for (oco_stage stage = OCO_X_LINES; stage <= layout->last; stage++) {
    if (status == OCO_OK) status = plan_transpose(pencils, &pencils->into[stage], err);
    if (status == OCO_OK) status = plan_transpose(pencils, &pencils->out_of[stage], err);
    if (status == OCO_OK) status = plan_lines(pencils, stage, err);
  }
  status = oco_agree(grid->comm, status, err);
  return status == OCO_OK && grid->transport->kind->is_queued ? connect_ranks(pencils, err) : status;
}

void oco_pencils_close(oco_pencils *pencils) {
  const oco_grid *grid = pencils->worker.grid;
  if (!grid) return;
  if (grid->geometry.backend == OCO_BACKEND_GPU) oco_synchronize(NULL);
  for (oco_stage stage = OCO_X_LINES; stage < OCO_STAGES; stage++) {
    if (pencils->lines[stage].plan) pencils->transformer->drop(&pencils->lines[stage]);
    oco_all_to_all_drop(grid->transport, &pencils->into[stage].transfer);
    oco_all_to_all_drop(grid->transport, &pencils->out_of[stage].transfer);
  }
  for (int n = 0; n < OCO_PENCIL_BUFFERS; n++) oco_free(pencils->buffers[n]);
  oco_worker_close(&pencils->worker);
}

oco_view oco_pencils_view(const oco_pencils *pencils, oco_stage stage, bool imaginary) {
  const oco_box box = oco_fft_layout_memory(&pencils->layout, stage, pencils->layout.rank);
  return (oco_view){.data = (double *)pencils->buffers[buffer_of(stage)] + (imaginary && oco_box_count(box) > 0),
                    .type = OCO_DOUBLE,
                    .space = oco_pencils_space(pencils),
                    .rank = 3,
                    .box = box,
                    .stride = {2, 2 * box.hi[0], 2 * box.hi[0] * box.hi[1]}};
}

/// A stage's lines, as a transpose to or from the stage `other` sees them.
static oco_fft_array lines_for(const oco_pencils *pencils, oco_stage stage, oco_stage other) {
  oco_fft_storage storage = OCO_AS_COMPLEX;
  if (stage == OCO_X_LINES) storage = other == OCO_PARTS ? OCO_AS_PAIRED_ROWS : OCO_AS_PAIRED_MODES;
  const oco_box box = oco_fft_layout_box(&pencils->layout, stage, pencils->layout.rank);
  return oco_fft_layout_array(&pencils->layout, stage, box, storage, pencils->buffers[buffer_of(stage)]);
}

static oco_fft_array array_of(const oco_pencils *pencils, oco_view view) {
  const oco_box part = oco_fft_layout_box(&pencils->layout, OCO_PARTS, pencils->layout.rank);
  return (oco_fft_array){.data = view.data,
                         .storage = view.type == OCO_FLOAT ? OCO_AS_FLOATS : OCO_AS_DOUBLES,
                         .first = {part.lo[0], part.lo[1], part.lo[2]},
                         .stride = {view.stride[0], view.stride[1], view.stride[2]}};
}

/// Keeps the host and the GPU in order on memory that both can reach.
static void wait_if_shared(oco_pencils *pencils, oco_view view) {
  if (view.space == OCO_PINNED || view.space == OCO_MANAGED) oco_synchronize(oco_worker_trouble(&pencils->worker));
}

void oco_pencils_transpose(oco_pencils *pencils, oco_stage from, oco_stage to) {
  oco_transpose_run(to > from ? &pencils->into[to] : &pencils->out_of[from], &pencils->worker,
                    lines_for(pencils, to, from), lines_for(pencils, from, to), 1);
}

void oco_pencils_transform(oco_pencils *pencils, oco_stage stage, oco_direction direction) {
  if (pencils->lines[stage].plan && oco_worker_is_well(&pencils->worker))
    pencils->transformer->run(&pencils->lines[stage], direction, &pencils->worker.failure);
}

void oco_pencils_forward(oco_pencils *pencils, double factor, oco_view values) {
  const int64_t *length = pencils->layout.length;
  const double transformed = (double)length[0] * length[1] * (pencils->layout.keeps_z ? 1 : length[2]);
  wait_if_shared(pencils, values);
  oco_transpose_run(&pencils->into[OCO_X_LINES], &pencils->worker, lines_for(pencils, OCO_X_LINES, OCO_PARTS),
                    array_of(pencils, values), factor / transformed);
  wait_if_shared(pencils, values);
  for (oco_stage stage = OCO_X_LINES; stage <= pencils->layout.last; stage++) {
    if (stage > OCO_X_LINES) oco_pencils_transpose(pencils, stage - 1, stage);
    oco_pencils_transform(pencils, stage, OCO_FORWARD);
  }
}

void oco_pencils_backward(oco_pencils *pencils, oco_view values) {
  for (oco_stage stage = pencils->layout.last; stage >= OCO_X_LINES; stage--) {
    oco_pencils_transform(pencils, stage, OCO_BACKWARD);
    if (stage > OCO_X_LINES) oco_pencils_transpose(pencils, stage, stage - 1);
  }
  wait_if_shared(pencils, values);
  oco_transpose_run(&pencils->out_of[OCO_X_LINES], &pencils->worker, array_of(pencils, values),
                    lines_for(pencils, OCO_X_LINES, OCO_PARTS), 1);
  wait_if_shared(pencils, values);
}
