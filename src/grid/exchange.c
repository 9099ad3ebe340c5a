// Runs an exchange. A CPU posts its messages in `begin`. A GPU has only queued the packing by then, so it posts them in
// `end`, while it works on whatever the caller has queued in between.
#include "grid/exchange.h"

enum { GHOST_TAG = 7001 };

static size_t element_size(const oco_field *field) { return oco_type_size(field->options.type); }

static void *for_mpi(const oco_traffic *traffic, int neighbour, size_t size) {
  return (char *)(traffic->staged ? traffic->staged : traffic->packed) + traffic->messages[neighbour].start * size;
}

static void post_messages(oco_field *field) {
  oco_exchange *exchange = field->exchange;
  const size_t size = element_size(field);
  MPI_Datatype word = size == 4 ? MPI_UINT32_T : MPI_UINT64_T;
  MPI_Request *request = exchange->requests;
  for (int n = 0; n < exchange->neighbours; n++)
    MPI_Irecv(for_mpi(&exchange->in, n, size), (int)exchange->in.messages[n].count, word, exchange->ranks[n], GHOST_TAG,
              field->grid->comm, request++);
  for (int n = 0; n < exchange->neighbours; n++)
    MPI_Isend(for_mpi(&exchange->out, n, size), (int)exchange->out.messages[n].count, word, exchange->ranks[n],
              GHOST_TAG, field->grid->comm, request++);
}

/// Queues what must precede the messages. The mark also follows the last exchange's use of the buffers.
static oco_status queue_departure(oco_field *field, oco_error *err) {
  oco_exchange *exchange = field->exchange;
  const oco_traffic *out = &exchange->out;
  oco_status status = oco_event_record(exchange->ready, OCO_MAIN_QUEUE, err);
  if (!out->staged) return status;
  if (status == OCO_OK) status = oco_queue_wait(OCO_SIDE_QUEUE, exchange->ready, err);
  if (status == OCO_OK)
    status = oco_gpu_copy_on(OCO_SIDE_QUEUE, out->staged, out->packed, out->elements * element_size(field), err);
  return status == OCO_OK ? oco_event_record(exchange->ready, OCO_SIDE_QUEUE, err) : status;
}

static oco_status queue_arrival(oco_field *field, oco_error *err) {
  oco_exchange *exchange = field->exchange;
  const oco_traffic *in = &exchange->in;
  oco_status status = oco_gpu_copy_on(OCO_SIDE_QUEUE, in->packed, in->staged, in->elements * element_size(field), err);
  if (status == OCO_OK) status = oco_event_record(exchange->ready, OCO_SIDE_QUEUE, err);
  return status == OCO_OK ? oco_queue_wait(OCO_MAIN_QUEUE, exchange->ready, err) : status;
}

static oco_status plan_once(oco_field *field, oco_error *err) {
  if (field->exchange) return OCO_OK;
  oco_exchange *exchange;
  const oco_status status = oco_agree(field->grid->comm, oco_exchange_create(field, &exchange, err), err);
  if (status == OCO_OK)
    field->exchange = exchange;
  else
    oco_exchange_destroy(exchange);
  return status;
}

oco_status oco_field_exchange_begin(oco_field *field, oco_error *err) {
  oco_status status = plan_once(field, err);
  if (status != OCO_OK) return status;
  oco_exchange *exchange = field->exchange;
  if (exchange->begun) return oco_fail(err, OCO_ERR_INPUT, "this field's exchange has already begun");
  exchange->begun = true;

  // A failure waits for `end`: the neighbours would hang if this rank left before its messages.
  exchange->failure.code = OCO_OK;
  status = oco_moves_run(&exchange->before, field->grid, element_size(field), &exchange->failure);
  if (status == OCO_OK) status = oco_field_settle(field, &exchange->failure);
  if (!exchange->ready)
    post_messages(field);
  else if (status == OCO_OK)
    queue_departure(field, &exchange->failure);
  return OCO_OK;
}

void oco_exchange_drain(oco_field *field) {
  oco_exchange *exchange = field->exchange;
  if (!exchange || !exchange->begun) return;
  exchange->begun = false;
  if (exchange->ready) {
    if (exchange->failure.code == OCO_OK) oco_event_wait(exchange->ready, &exchange->failure);
    post_messages(field);
  }
  // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): a CPU posted them in `begin`
  if (exchange->neighbours) MPI_Waitall(2 * exchange->neighbours, exchange->requests, MPI_STATUSES_IGNORE);
}

oco_status oco_field_exchange_end(oco_field *field, oco_error *err) {
  oco_exchange *exchange = field->exchange;
  if (!exchange || !exchange->begun) return oco_fail(err, OCO_ERR_INPUT, "this field's exchange has not begun");
  oco_exchange_drain(field);
  if (exchange->failure.code != OCO_OK) return oco_fail(err, exchange->failure.code, "%s", exchange->failure.message);
  if (!exchange->neighbours) return OCO_OK;
  oco_status status = exchange->in.staged ? queue_arrival(field, err) : OCO_OK;
  if (status == OCO_OK) status = oco_moves_run(&exchange->after, field->grid, element_size(field), err);
  return status == OCO_OK ? oco_field_settle(field, err) : status;
}

oco_status oco_field_exchange(oco_field *field, oco_error *err) {
  const oco_status status = oco_field_exchange_begin(field, err);
  return status == OCO_OK ? oco_field_exchange_end(field, err) : status; // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): `end` waits for the requests
}
