#include "io/gather.h"
#include "grid/decomposition.h"
#include "io/blocks.h"
#include "io/format.h"
#include "utils/cache.h"
#include "utils/ranks.h"
#include <ocotillo/memory.h>
#include <string.h>

enum { REQUEST_TAG = 0x1a70, BLOCK_TAG };

/// What the writing rank asks of another. The answer is one message for each block of the box, in file order.
typedef struct {
  int64_t array; ///< negative at the end
  int64_t type;
  oco_box box; ///< in the indices of the rank that is asked
} request;
enum { REQUEST_WORDS = sizeof(request) / sizeof(int64_t) };

/// What one rank supplies to a box of the part's array.
typedef struct {
  int rank;
  oco_box own, target; ///< in its own indices, and counted from the corner of that box
} share;

static oco_box counted_from(oco_box box, const int64_t origin[3]) {
  for (int axis = 0; axis < 3; axis++) {
    box.lo[axis] -= origin[axis];
    box.hi[axis] -= origin[axis];
  }
  return box;
}

static oco_blocks blocks_of(oco_box box) { return oco_blocks_of(box, OCO_BLOCK_ELEMENTS, 0); }

static oco_box whole_of(const oco_gathering *g, int array) {
  return oco_format_whole(oco_grid_geometry(g->grid), g->own->arrays[array].view.box);
}

/// In the indices of the whole array.
static oco_box held_by_part(const oco_gathering *g, int array) {
  const oco_geometry part = oco_geometry_of_part(oco_grid_geometry(g->grid), g->grouping, g->part);
  return oco_format_held(&part, whole_of(g, array).hi);
}

oco_box oco_gathered_box(const oco_gathering *gathering, int array) {
  return oco_box_at_origin(held_by_part(gathering, array));
}

static int member_count(const oco_gathering *g) { return (int)oco_box_count(oco_ranks_of_part(g->grouping, g->part)); }

/// Member 0 is the rank that writes.
static int rank_of_member(const oco_gathering *g, int member) {
  const oco_index place = oco_box_unflatten(oco_ranks_of_part(g->grouping, g->part), member);
  return (int)oco_box_flatten(oco_all_ranks(g->grouping), place);
}

static share share_of(const oco_gathering *g, int member, int array, oco_box box) {
  const int rank = rank_of_member(g, member);
  const oco_geometry other = oco_geometry_of_rank(oco_grid_geometry(g->grid), rank);
  const oco_box whole = whole_of(g, array), part = held_by_part(g, array);
  oco_box supplied = oco_format_share(&other, whole.hi);
  for (int axis = 0; axis < 3; axis++) // the part has its first plane too, though the part below shows it
    if (other.part.lo[axis] == part.lo[axis]) supplied.lo[axis] = part.lo[axis];
  const oco_box wanted = oco_box_intersect(counted_from(supplied, part.lo), box);
  return (share){rank, counted_from(wanted, counted_from(other.part, part.lo).lo), counted_from(wanted, box.lo)};
}

oco_status oco_gather_check(const oco_gathering *gathering, const char *path, oco_error *err) {
  oco_digest own = oco_digest_start();
  for (int a = 0; a < gathering->own->count; a++) {
    const oco_array *array = &gathering->own->arrays[a];
    const oco_box whole = whole_of(gathering, a);
    own = oco_digest_add(own, array->name, strlen(array->name) + 1);
    own = oco_digest_add(own, &array->view.type, sizeof array->view.type);
    own = oco_digest_add(own, whole.hi, sizeof whole.hi);
  }
  if (oco_is_as_on_first_rank(oco_grid_comm(gathering->grid), &own, sizeof own)) return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT, "all ranks must give '%s' the same fields, in the same order", path);
}

/// `to` has z fastest, and may have gaps between its rows and its planes.
static void receive_in_place(MPI_Comm comm, int rank, oco_view to) {
  const int size = (int)oco_type_size(to.type);
  MPI_Datatype plane, block;
  MPI_Type_create_hvector((int)to.box.hi[1], (int)to.box.hi[2] * size, to.stride[1] * size, MPI_BYTE, &plane);
  MPI_Type_create_hvector((int)to.box.hi[0], 1, to.stride[0] * size, plane, &block);
  MPI_Type_commit(&block);
  MPI_Recv(to.data, 1, block, rank, BLOCK_TAG, comm, MPI_STATUS_IGNORE);
  MPI_Type_free(&block);
  MPI_Type_free(&plane);
}

/// Takes a block from each rank in turn, so that each packs its next while the others send.
static void receive_shares(const oco_gathering *g, int array, oco_box box, oco_view to) {
  bool more = true;
  for (int64_t b = 0; more; b++) {
    more = false;
    for (int member = 1; member < member_count(g); member++) {
      const share from = share_of(g, member, array, box);
      const oco_blocks blocks = blocks_of(from.target);
      if (b < blocks.count)
        receive_in_place(oco_grid_comm(g->grid), from.rank, oco_view_sub(to, oco_blocks_at(&blocks, b)));
      more |= b + 1 < blocks.count;
    }
  }
}

static oco_view own_values(const oco_gathering *g, int64_t array, oco_box box) {
  const oco_view all = g->own->arrays[array].view;
  return oco_view_sub(oco_view_sub(all, all.box), box);
}

oco_status oco_gather_box(const void *context, int array, oco_box box, oco_view to, oco_error *err) {
  const oco_gathering *g = context;
  for (int member = 1; member < member_count(g); member++) {
    const share from = share_of(g, member, array, box);
    const request asked = {array, to.type, from.own};
    if (oco_box_count(from.own))
      MPI_Send(&asked, REQUEST_WORDS, MPI_INT64_T, from.rank, REQUEST_TAG, oco_grid_comm(g->grid));
  }
  const share own = share_of(g, 0, array, box);
  oco_status status = OCO_OK;
  if (oco_box_count(own.own)) status = oco_view_copy(oco_view_sub(to, own.target), own_values(g, array, own.own), err);
  receive_shares(g, array, box, to);
  return status;
}

void oco_gather_end(const oco_gathering *gathering) {
  const request end = {.array = -1};
  for (int member = 1; member < member_count(gathering); member++)
    MPI_Send(&end, REQUEST_WORDS, MPI_INT64_T, rank_of_member(gathering, member), REQUEST_TAG,
             oco_grid_comm(gathering->grid));
}

/// Room for a block of any of the arrays, in the memory that suits them all.
static oco_status allocate_block(const oco_contents *own, oco_view *room, oco_error *err) {
  int64_t most = 0;
  room->space = OCO_HOST;
  for (int a = 0; a < own->count; a++) {
    const oco_view view = own->arrays[a].view;
    if (oco_box_count(view.box) > most) most = oco_box_count(view.box);
    if (oco_buffer_space(view) == OCO_PINNED) room->space = OCO_PINNED;
  }
  if (most > OCO_BLOCK_ELEMENTS) most = OCO_BLOCK_ELEMENTS;
  return oco_allocate(room->space, most * sizeof(double), &room->data, err);
}

/// After a failure the messages are empty.
static oco_status answer(const oco_gathering *g, request asked, oco_view room, oco_status status, oco_error *err) {
  const oco_blocks blocks = blocks_of(asked.box);
  for (int64_t b = 0; b < blocks.count; b++) {
    const oco_view from = own_values(g, asked.array, oco_blocks_at(&blocks, b));
    oco_view packed = oco_view_in_file_order(from, room.data, room.space);
    packed.type = (oco_type)asked.type;
    if (status == OCO_OK) status = oco_view_copy(packed, from, err);
    const size_t bytes = status == OCO_OK ? oco_box_count(packed.box) * oco_type_size(packed.type) : 0;
    MPI_Send(packed.data, (int)bytes, MPI_BYTE, rank_of_member(g, 0), BLOCK_TAG, oco_grid_comm(g->grid));
  }
  return status;
}

oco_status oco_gather_serve(const oco_gathering *gathering, oco_error *err) {
  oco_view room = {0};
  oco_status status = OCO_OK;
  for (;;) {
    request asked;
    MPI_Recv(&asked, REQUEST_WORDS, MPI_INT64_T, rank_of_member(gathering, 0), REQUEST_TAG,
             oco_grid_comm(gathering->grid), MPI_STATUS_IGNORE);
    if (asked.array < 0) break;
    if (status == OCO_OK && !room.data) status = allocate_block(gathering->own, &room, err);
    status = answer(gathering, asked, room, status, err);
  }
  oco_free(room.data);
  return status;
}
