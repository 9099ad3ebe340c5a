// Runs an exchange: one launch packs all zones' messages, the transport carries them in order, and each is unpacked
// when it is asked for. A failure waits for that, since the neighbours would hang if this rank left before its
// messages.
#include "grid/exchange.h"

/// The `err` for a call whose failure is to wait.
static oco_error *failure_of(oco_exchange *exchange) { return exchange->failure.code ? NULL : &exchange->failure; }

static void start_messages(const oco_field *field) {
  oco_exchange *exchange = field->exchange;
  oco_transport *transport = field->grid->transport;
  for (int zone = 0; zone < exchange->zones.count; zone++)
    if (oco_delivery_has_messages(&exchange->deliveries[zone]))
      transport->kind->start(transport, &exchange->deliveries[zone].transfer, failure_of(exchange));
  exchange->awaited = exchange->zones.count;
}

static oco_delivery *finish_next_messages(const oco_field *field) {
  oco_exchange *exchange = field->exchange;
  oco_transport *transport = field->grid->transport;
  oco_delivery *delivery = &exchange->deliveries[exchange->zones.count - exchange->awaited--];
  if (oco_delivery_has_messages(delivery))
    transport->kind->finish(transport, &delivery->transfer, failure_of(exchange));
  return delivery;
}

/// Sees the messages of an exchange that has begun to their end, so that its buffers are free.
static void drain(const oco_field *field) {
  while (field->exchange->awaited > 0) finish_next_messages(field);
  if (field->grid->geometry.backend == OCO_BACKEND_GPU) oco_synchronize(failure_of(field->exchange));
}

static void drop_exchange(oco_field *field) {
  drain(field);
  oco_exchange_destroy(field, field->exchange);
  field->exchange = NULL;
}

/// The first messages between two ranks make the host wait while they connect, so they belong to the set-up.
static oco_status connect_neighbours(const oco_field *field, oco_error *err) {
  const oco_error *failure = &field->exchange->failure;
  start_messages(field);
  drain(field);
  return oco_agree(field->grid->comm, failure->code ? oco_fail(err, failure->code, "%s", failure->message) : OCO_OK,
                   err);
}

oco_status oco_field_plan_exchange(oco_field *field, bool zoned, oco_error *err) {
  if (field->exchange) return OCO_OK;
  const oco_grid *grid = field->grid;
  field->drop_exchange = drop_exchange;
  oco_status status = oco_agree(grid->comm, oco_exchange_create(field, zoned, &field->exchange, err), err);
  if (status == OCO_OK && grid->transport && grid->transport->kind->is_queued) status = connect_neighbours(field, err);
  if (status != OCO_OK && field->exchange) drop_exchange(field);
  return status;
}

static void run_moves(const oco_field *field, const oco_moves *moves) {
  oco_exchange *exchange = field->exchange;
  oco_status status = exchange->failure.code;
  if (status == OCO_OK)
    status = oco_moves_run(moves, field->grid, oco_type_size(field->options.type), &exchange->failure);
  if (status == OCO_OK) oco_field_synchronize(field, &exchange->failure);
}

oco_status oco_field_exchange_begin(oco_field *field, oco_error *err) {
  const oco_status status = oco_field_plan_exchange(field, false, err);
  if (status != OCO_OK) return status;
  oco_exchange *exchange = field->exchange;
  if (exchange->awaited > 0) return oco_fail(err, OCO_ERR_INPUT, "this field's exchange has already begun");
  exchange->failure.code = OCO_OK;
  run_moves(field, &exchange->packing);
  start_messages(field);
  return OCO_OK;
}

void oco_field_exchange_progress(oco_field *field) {
  oco_exchange *exchange = field->exchange;
  for (int zone = exchange->zones.count - exchange->awaited; zone < exchange->zones.count; zone++) {
    oco_delivery *delivery = &exchange->deliveries[zone];
    if (oco_delivery_has_messages(delivery) && field->grid->transport->kind->progress)
      field->grid->transport->kind->progress(&delivery->transfer);
  }
}

oco_status oco_field_exchange_next(oco_field *field, oco_error *err) {
  oco_exchange *exchange = field->exchange;
  if (!exchange || exchange->awaited == 0) return oco_fail(err, OCO_ERR_INPUT, "this field's exchange has not begun");
  const oco_delivery *delivery = finish_next_messages(field);
  if (delivery->unpacking.count > 0) run_moves(field, &delivery->unpacking);
  const oco_error *failure = &exchange->failure;
  return failure->code == OCO_OK ? OCO_OK : oco_fail(err, failure->code, "%s", failure->message);
}

oco_status oco_field_exchange_end(oco_field *field, oco_error *err) {
  oco_status status = oco_field_exchange_next(field, err);
  while (field->exchange && field->exchange->awaited > 0) status = oco_field_exchange_next(field, err);
  return status;
}

oco_status oco_field_exchange(oco_field *field, oco_error *err) {
  const oco_status status = oco_field_exchange_begin(field, err);
  return status == OCO_OK ? oco_field_exchange_end(field, err) : status;
}
