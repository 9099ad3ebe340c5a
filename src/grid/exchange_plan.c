// Works out, once for a field, the moves and the messages of its exchange.
#include "grid/decomposition.h"
#include "grid/exchange.h"
#include "grid/images.h"
#include <stdlib.h>

/// An image of a run of variables that are staggered alike.
typedef struct {
  oco_image image;
  int variable, variables;
  int64_t next_number;
} piece;

/// Steps through the pieces of the rank with this geometry, starting from zeros. Both ends of a message use this order.
static bool next_piece(const oco_field *field, const oco_geometry *geometry, piece *p) {
  const int ghosts = field->options.ghosts, all = field->options.variables, *faces = field->faces;
  for (; p->variable < all; p->variable += p->variables, p->next_number = 0) {
    for (p->variables = 1; p->variable + p->variables < all; p->variables++)
      if (faces[p->variable + p->variables] != faces[p->variable]) break;
    while (p->next_number < oco_image_count(geometry, ghosts))
      if (oco_image_find(geometry, ghosts, faces[p->variable], p->next_number++, &p->image)) return true;
  }
  return false;
}

/// Whether a piece of the rank `receiver` comes in a message.
static bool travels(const oco_grid *grid, int receiver, const piece *p) {
  if (p->image.rank != receiver) return true;
  const int last = grid->geometry.dimensions - 1;
  const int64_t source[3] = {p->image.source.i, p->image.source.j, p->image.source.k};
  return grid->message_self && source[last] != p->image.ghosts.lo[last];
}

static oco_move_end in_field(const oco_field *field, int variable, oco_index at) {
  const oco_view view = oco_field_view(field, variable);
  oco_move_end end = {view.data, view.stride[1], view.stride[2], field->variable_stride};
  end.first += oco_move_offset(end, at, 0) * (int64_t)oco_type_size(view.type);
  return end;
}

/// The move that would fill a piece if its source were on this rank.
static oco_move move_of(const oco_field *field, const piece *p) {
  const oco_box box = p->image.ghosts;
  return (oco_move){.to = in_field(field, p->variable, (oco_index){box.lo[0], box.lo[1], box.lo[2]}),
                    .from = in_field(field, p->variable, p->image.source),
                    .extent = {oco_box_extent(box, 0), oco_box_extent(box, 1), oco_box_extent(box, 2)},
                    .variables = p->variables};
}

static void add_neighbour(oco_exchange *exchange, int rank) {
  for (int n = 0; n < exchange->neighbours; n++)
    if (exchange->ranks[n] == rank) return;
  exchange->ranks[exchange->neighbours++] = rank;
}

/// Cuts the message that ends the traffic so far into parcels. Until it has room for them, it only counts them.
static void cut_message(oco_traffic *traffic, int rank, int64_t start, size_t element_size) {
  for (const int64_t most = OCO_PARCEL_BYTES / element_size; start < traffic->elements;
       start += most, traffic->count++) {
    const int64_t rest = traffic->elements - start;
    if (traffic->parcels) traffic->parcels[traffic->count] = (oco_parcel){rank, start, rest < most ? rest : most, NULL};
  }
}

/// Lays out the messages that go one way. Once they have a buffer, it also lists the moves that pack or unpack them.
static oco_status lay_out_traffic(const oco_field *field, oco_exchange *exchange, bool outward, oco_error *err) {
  const oco_grid *grid = field->grid;
  oco_traffic *traffic = outward ? &exchange->out : &exchange->in;
  oco_status status = OCO_OK;
  traffic->elements = traffic->count = 0;
  for (int n = 0; n < exchange->neighbours && status == OCO_OK; n++) {
    const int sender = outward ? grid->rank : exchange->ranks[n], receiver = outward ? exchange->ranks[n] : grid->rank;
    const oco_geometry geometry = oco_geometry_of_rank(&grid->geometry, receiver);
    const int64_t start = traffic->elements;
    for (piece p = {0}; status == OCO_OK && next_piece(field, &geometry, &p);) {
      if (p.image.rank != sender || !travels(grid, receiver, &p)) continue;
      const int64_t indices = oco_box_count(p.image.ghosts);
      if (traffic->packed) {
        oco_move move = move_of(field, &p);
        char *first = (char *)traffic->packed + traffic->elements * oco_type_size(field->options.type);
        *(outward ? &move.to : &move.from) =
            (oco_move_end){first, move.extent[0], move.extent[0] * move.extent[1], indices};
        status = oco_moves_add(outward ? &exchange->before : &exchange->after, move, err);
      }
      traffic->elements += indices * p.variables;
    }
    cut_message(traffic, exchange->ranks[n], start, oco_type_size(field->options.type));
  }
  return status;
}

static oco_status plan_traffic(const oco_field *field, oco_exchange *exchange, bool outward, oco_error *err) {
  oco_traffic *traffic = outward ? &exchange->out : &exchange->in;
  oco_status status = lay_out_traffic(field, exchange, outward, err);
  const size_t bytes = traffic->elements * oco_type_size(field->options.type);
  const oco_space space = field->grid->geometry.backend == OCO_BACKEND_GPU ? OCO_DEVICE : OCO_HOST;
  if (status == OCO_OK) status = oco_allocate(space, bytes, &traffic->packed, err);
  if (status == OCO_OK && field->grid->staged) status = oco_allocate(OCO_PINNED, bytes, &traffic->staged, err);
  traffic->parcels = calloc(traffic->count + 1, sizeof *traffic->parcels);
  traffic->requests = calloc(traffic->count + 1, sizeof(MPI_Request));
  if (status == OCO_OK && (!traffic->parcels || !traffic->requests))
    status = oco_fail(err, OCO_ERR_MEMORY, "no memory to plan a ghost exchange");
  if (status == OCO_OK) status = lay_out_traffic(field, exchange, outward, err);
  for (int n = 0; status == OCO_OK && outward && traffic->staged && n < traffic->count; n++)
    status = oco_event_create(&traffic->parcels[n].staged, err);
  return status;
}

static void free_traffic(oco_traffic *traffic) {
  for (int n = 0; traffic->parcels && n < traffic->count; n++)
    if (traffic->parcels[n].staged) oco_event_destroy(traffic->parcels[n].staged);
  free(traffic->parcels);
  free(traffic->requests);
  oco_free(traffic->packed);
  oco_free(traffic->staged);
}

oco_status oco_exchange_create(const oco_field *field, oco_exchange **out, oco_error *err) {
  const oco_grid *grid = field->grid;
  oco_exchange *exchange = *out = calloc(1, sizeof *exchange);
  if (!exchange) return oco_fail(err, OCO_ERR_MEMORY, "no memory to plan a ghost exchange");

  oco_status status = OCO_OK;
  for (piece p = {0}; status == OCO_OK && next_piece(field, &grid->geometry, &p);)
    if (travels(grid, grid->rank, &p))
      add_neighbour(exchange, p.image.rank);
    else
      status = oco_moves_add(&exchange->before, move_of(field, &p), err);
  if (status == OCO_OK && exchange->neighbours) status = plan_traffic(field, exchange, true, err);
  if (status == OCO_OK && exchange->neighbours) status = plan_traffic(field, exchange, false, err);
  if (grid->geometry.backend != OCO_BACKEND_GPU) return status;

  if (status == OCO_OK) status = oco_moves_upload(&exchange->before, err);
  if (status == OCO_OK) status = oco_moves_upload(&exchange->after, err);
  if (status == OCO_OK && exchange->neighbours) status = oco_event_create(&exchange->ready, err);
  return status;
}

void oco_exchange_destroy(oco_exchange *exchange) {
  if (!exchange) return;
  oco_moves_free(&exchange->before);
  oco_moves_free(&exchange->after);
  free_traffic(&exchange->out);
  free_traffic(&exchange->in);
  if (exchange->ready) oco_event_destroy(exchange->ready);
  free(exchange);
}
