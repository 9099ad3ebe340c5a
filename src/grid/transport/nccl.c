// Between GPUs with NCCL, whose sends and reductions are kernels on a stream. Such a kernel waits for its peers, so a
// rank that fails raises an alarm, and each rank that hears it aborts its communicator, which makes those kernels
// return.
#include "utils/nccl.h"
#include "grid/transport/errand.h"
#include "grid/transport/transport.h"
#include "utils/ranks.h"
#include "utils/watch.h"
#include <ocotillo/device.h>
#include <ocotillo/memory.h>
#include <stdlib.h>

typedef struct {
  oco_watcher watcher; ///< first, so that its address is the link's
  oco_nccl_comm comm;  ///< NULL once it has failed
  oco_alarm alarm;
  int *stopped;
  oco_error failure;
  char *scratch; ///< on the GPU, for the messages that only make connections
  oco_event at_rest;
  bool has_reduced;
  bool is_connected[][2]; ///< for each rank, to it and from it
} link_to_ranks;

enum { SCRATCH_BYTES = 1024 };

/// Unless it has failed before, the link takes `cause` as its failure and ends. Others hear of one that is its `own`.
static oco_status break_off(link_to_ranks *link, const oco_error *cause, bool own, oco_error *err) {
  if (link->failure.code == OCO_OK) {
    if (own) oco_alarm_raise(&link->alarm, cause->message);
    oco_fail(&link->failure, OCO_ERR_DEVICE, "%s", own ? link->alarm.text : cause->message);
    __atomic_store_n(link->stopped, 1, __ATOMIC_SEQ_CST);
    if (link->comm) oco_nccl.ncclCommAbort(link->comm);
    link->comm = NULL;
  }
  return oco_fail(err, link->failure.code, "%s", link->failure.message);
}

/// A peer that has aborted shows as an error of NCCL's too, and its alarm has the cause.
static oco_status break_off_for_first_cause(link_to_ranks *link, const oco_error *cause, oco_error *err) {
  oco_error earlier;
  const bool is_own = link->failure.code != OCO_OK || oco_alarm_listen(&link->alarm, &earlier) == OCO_OK;
  return break_off(link, is_own ? cause : &earlier, is_own, err);
}

static void abandon(oco_transport *transport, const oco_error *cause) { break_off(transport->self, cause, true, NULL); }

static oco_status look(oco_watcher *watcher, const oco_error *gpu_failure, oco_error *err) {
  link_to_ranks *link = (link_to_ranks *)watcher;
  if (!link->comm || oco_comm_check(link->alarm.comm, NULL) != OCO_OK) return OCO_OK;
  if (gpu_failure) return break_off(link, gpu_failure, true, err);
  oco_error cause;
  if (oco_alarm_listen(&link->alarm, &cause) != OCO_OK) return break_off(link, &cause, false, err);
  int result = 0;
  oco_nccl.ncclCommGetAsyncError(link->comm, &result);
  if (oco_nccl_check(result, "reach another rank", &cause) == OCO_OK) return OCO_OK;
  return break_off_for_first_cause(link, &cause, err);
}

static oco_status queue_messages(oco_nccl_comm comm, oco_traffic out, oco_traffic in, oco_error *err) {
  oco_driver_stream stream = oco_stream_of(OCO_SIDE_QUEUE);
  int result = oco_nccl.ncclGroupStart();
  for (const oco_message *m = out.messages; result == 0 && m < out.messages + out.count; m++)
    result = oco_nccl.ncclSend(out.buffer + m->start, m->bytes, OCO_NCCL_UINT8, m->rank, comm, stream);
  for (const oco_message *m = in.messages; result == 0 && m < in.messages + in.count; m++)
    result = oco_nccl.ncclRecv(in.buffer + m->start, m->bytes, OCO_NCCL_UINT8, m->rank, comm, stream);
  const int ended = oco_nccl.ncclGroupEnd();
  return oco_nccl_check(result != 0 ? result : ended, "queue messages", err);
}

static oco_status queue_reduction(oco_nccl_comm comm, void *values, int count, oco_reduction how, oco_error *err) {
  const bool maximum = how == OCO_MAX_OF_DOUBLES;
  return oco_nccl_check(oco_nccl.ncclAllReduce(values, values, count, maximum ? OCO_NCCL_FLOAT64 : OCO_NCCL_INT64,
                                               maximum ? OCO_NCCL_MAX : OCO_NCCL_SUM, comm, oco_stream()),
                        "queue a reduction", err);
}

// Connections. NCCL holds the host until the peers answer: in joining, in the first message to or from a rank, and in
// the first reduction. These are therefore errands. A non-blocking communicator would start a thread for every call.

typedef struct {
  oco_errand errand;
  oco_nccl_comm comm; ///< which is the errand's while it runs, since none may abort it during a call
  oco_nccl_id id;
  int rank, ranks, count;
  oco_traffic out, in;
  oco_message messages[];
} connection;

static oco_status join(oco_errand *errand, oco_error *err) {
  connection *c = (connection *)errand;
  oco_nccl_comm comm;
  const int result = oco_nccl.ncclCommInitRank(&comm, c->ranks, c->id, c->rank);
  if (result == 0) c->comm = comm;
  return oco_nccl_check(result, "start", err);
}

static oco_status send_first(oco_errand *errand, oco_error *err) {
  const connection *c = (connection *)errand;
  return queue_messages(c->comm, c->out, c->in, err);
}

static oco_status reduce_first(oco_errand *errand, oco_error *err) {
  const connection *c = (connection *)errand;
  return queue_reduction(c->comm, c->out.buffer, c->count, OCO_SUM_OF_INTEGERS, err);
}

static void abort_connection(oco_errand *errand) {
  const connection *c = (connection *)errand;
  if (c->comm) oco_nccl.ncclCommAbort(c->comm);
}

/// Lists one byte for each rank of `traffic` that is new in that `direction`. Only counts them if `messages` is NULL.
static oco_traffic new_peers(link_to_ranks *link, oco_traffic traffic, int direction, oco_message *messages) {
  oco_traffic peers = {link->scratch, messages, .count = 0};
  for (int n = 0; n < traffic.count; n++) {
    const oco_message *m = &traffic.messages[n];
    if (m->rank == link->alarm.rank || link->is_connected[m->rank][direction]) continue;
    if (messages) {
      messages[peers.count] = (oco_message){m->rank, direction, 1};
      link->is_connected[m->rank][direction] = true;
    }
    peers.count++;
  }
  return peers;
}

/// Runs the errand of `model`, for the peers of `transfer` that are new. A failure ends the link.
static oco_status make_connection(link_to_ranks *link, connection model, oco_transfer transfer, oco_error *err) {
  oco_error cause;
  connection *c = malloc(sizeof *c + (transfer.out.count + transfer.in.count) * sizeof(oco_message));
  if (!c) {
    oco_fail(&cause, OCO_ERR_MEMORY, "NCCL cannot connect: no memory");
    return break_off(link, &cause, true, err);
  }
  *c = model;
  c->errand.undo = abort_connection;
  c->comm = link->comm;
  c->out = new_peers(link, transfer.out, 0, c->messages);
  c->in = new_peers(link, transfer.in, 1, c->messages + c->out.count);
  bool heard;
  const oco_status status = oco_errand_run(&c->errand, &link->alarm, &heard, &cause);
  if (heard) {
    link->comm = NULL;
    link->scratch = NULL; // which the errand may still use
    return break_off(link, &cause, false, err);
  }
  link->comm = c->comm;
  free(c);
  return status == OCO_OK ? OCO_OK : break_off_for_first_cause(link, &cause, err);
}

/// The same, once all queued work is done. None of NCCL's is then under way if the errand is left behind.
static oco_status connect_at_rest(link_to_ranks *link, connection model, oco_transfer transfer, oco_error *err) {
  oco_status status = oco_event_record(link->at_rest, OCO_SIDE_QUEUE, err);
  if (status == OCO_OK) status = oco_queue_wait(OCO_MAIN_QUEUE, link->at_rest, err);
  if (status == OCO_OK) status = oco_synchronize(err);
  return status == OCO_OK ? make_connection(link, model, transfer, err) : status;
}

static oco_status open_link(oco_transport *transport, oco_error *err) {
  int ranks;
  MPI_Comm_size(transport->comm, &ranks);
  link_to_ranks *link = calloc(1, sizeof *link + ranks * sizeof *link->is_connected);
  oco_status status = link ? oco_nccl_find(err) : oco_fail(err, OCO_ERR_MEMORY, "no memory for a transport");
  status = oco_agree(transport->comm, status, err);
  if (!link || status != OCO_OK) {
    free(link);
    return status;
  }
  transport->self = link;
  oco_nccl_id id;
  status = oco_alarm_open(&link->alarm, transport->comm, err);
  if (status == OCO_OK) status = oco_allocate(OCO_PINNED, sizeof *link->stopped, (void **)&link->stopped, err);
  if (status == OCO_OK) status = oco_event_create(&link->at_rest, err);
  if (status == OCO_OK && link->alarm.rank == 0) status = oco_nccl_check(oco_nccl.ncclGetUniqueId(&id), "start", err);
  status = oco_agree(transport->comm, status, err);
  if (status != OCO_OK) return status;
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, transport->comm);
  transport->stopped = link->stopped;
  link->watcher.look = look;
  oco_watcher_add(&link->watcher);
  const connection joining = {{.call = join}, .id = id, .rank = link->alarm.rank, .ranks = ranks};
  status = make_connection(link, joining, (oco_transfer){0}, err);
  // Allocated before NCCL's own buffers, this was measured to cost each step 18 microseconds on an H200.
  if (status == OCO_OK) status = oco_allocate(OCO_DEVICE, SCRATCH_BYTES, (void **)&link->scratch, err);
  return oco_agree(transport->comm, status, err);
}

static void close_link(oco_transport *transport) {
  link_to_ranks *link = transport->self;
  if (!link) return;
  oco_synchronize(NULL);
  oco_watcher_remove(&link->watcher);
  const bool orderly = oco_comm_check(link->alarm.comm, NULL) == OCO_OK && !oco_alarm_close(&link->alarm);
  if (link->comm) (orderly ? oco_nccl.ncclCommDestroy : oco_nccl.ncclCommAbort)(link->comm);
  oco_event_destroy(link->at_rest);
  oco_free(link->scratch);
  oco_free(link->stopped);
  free(link);
}

// Transfers run on the side queue. Their plan is the one event that orders it with the main queue, both ways.

static oco_status plan(oco_transfer *transfer, oco_error *err) {
  return oco_event_create((oco_event *)&transfer->plan, err);
}

static void drop(oco_transfer *transfer) { oco_event_destroy(transfer->plan); }

static oco_status start(oco_transport *transport, oco_transfer *transfer, oco_error *err) {
  link_to_ranks *link = transport->self;
  oco_error cause;
  oco_status status = link->failure.code;
  if (status == OCO_OK &&
      new_peers(link, transfer->out, 0, NULL).count + new_peers(link, transfer->in, 1, NULL).count > 0)
    status = connect_at_rest(link, (connection){.errand.call = send_first}, *transfer, &cause);
  if (status == OCO_OK) status = oco_event_record(transfer->plan, OCO_MAIN_QUEUE, &cause);
  if (status == OCO_OK) status = oco_queue_wait(OCO_SIDE_QUEUE, transfer->plan, &cause);
  if (status == OCO_OK) status = queue_messages(link->comm, transfer->out, transfer->in, &cause);
  if (status == OCO_OK) status = oco_event_record(transfer->plan, OCO_SIDE_QUEUE, &cause);
  return status == OCO_OK ? OCO_OK : break_off(link, &cause, true, err);
}

static oco_status finish(oco_transport *transport, oco_transfer *transfer, oco_error *err) {
  link_to_ranks *link = transport->self;
  oco_error cause;
  oco_status status = link->failure.code;
  if (status == OCO_OK) status = oco_queue_wait(OCO_MAIN_QUEUE, transfer->plan, &cause);
  return status == OCO_OK ? OCO_OK : break_off(link, &cause, true, err);
}

static oco_status reduce(oco_transport *transport, void *values, int count, oco_reduction how, oco_error *err) {
  link_to_ranks *link = transport->self;
  oco_error cause;
  oco_status status = link->failure.code;
  if (status == OCO_OK) status = oco_gpu_enter(&cause);
  if (status == OCO_OK && !link->has_reduced) {
    const int room = SCRATCH_BYTES / sizeof(int64_t); // NCCL chooses the connections by the size
    status = connect_at_rest(link, (connection){{.call = reduce_first}, .count = count < room ? count : room},
                             (oco_transfer){0}, &cause);
    link->has_reduced = true;
  }
  if (status == OCO_OK) status = queue_reduction(link->comm, values, count, how, &cause);
  return status == OCO_OK ? OCO_OK : break_off(link, &cause, true, err);
}

const oco_transport_kind oco_nccl_transport = {.name = "NCCL",
                                               .is_queued = true,
                                               .open = open_link,
                                               .close = close_link,
                                               .plan = plan,
                                               .drop = drop,
                                               .start = start,
                                               .finish = finish,
                                               .reduce = reduce,
                                               .abandon = abandon};
