// NCCL fails on one rank in the middle of a run: all ranks end soon, and the run can be resumed.
#include "run/run.h"
#include "support/scratch.h"
#include "support/support.h"
#include "utils/nccl.h"
#include <string.h>

enum { SYSTEM_ERROR = 2 };
static oco_nccl_calls real;
static int reductions, sound_reductions = 28; // so that it breaks in a step that is queued behind others
static double broken_at;

static bool is_broken(void) {
  if (reductions > sound_reductions && broken_at == 0) broken_at = oco_wall_time();
  return broken_at > 0;
}

static int counted_reduce(const void *from, void *to, size_t count, int type, int how, oco_nccl_comm comm,
                          oco_driver_stream stream) {
  reductions++;
  return real.ncclAllReduce(from, to, count, type, how, comm, stream);
}

static int failing_reduce(const void *from, void *to, size_t count, int type, int how, oco_nccl_comm comm,
                          oco_driver_stream stream) {
  return is_broken() ? SYSTEM_ERROR : counted_reduce(from, to, count, type, how, comm, stream);
}

static int failing_send(const void *from, size_t count, int type, int rank, oco_nccl_comm comm,
                        oco_driver_stream stream) {
  return is_broken() ? SYSTEM_ERROR : real.ncclSend(from, count, type, rank, comm, stream);
}

static int failing_network(oco_nccl_comm comm, int *result) {
  if (!is_broken()) return real.ncclCommGetAsyncError(comm, result);
  *result = SYSTEM_ERROR;
  return 0;
}

static int failing_start(oco_nccl_comm *comm, int ranks, oco_nccl_id id, int rank) {
  (void)comm, (void)ranks, (void)id, (void)rank;
  broken_at = oco_wall_time();
  return SYSTEM_ERROR;
}

static oco_status run_with(const char *outdir, const char *key, oco_error *err) {
  const char *const keys[] = {"backend=gpu", "nx=48", "ny=48", "n_steps_limit=60", "n_history=60", outdir, key};
  const oco_request request = {SOURCE_DIR "/inputs/orszag_tang.txt", sizeof keys / sizeof *keys, keys,
                               .scheduled = true};
  oco_run run;
  oco_status status = oco_run_plan(MPI_COMM_WORLD, &request, oco_wall_time(), &run, err);
  if (status == OCO_OK) status = oco_run_set_up(&run, err);
  if (status == OCO_OK) status = oco_run_begin(&run, err);
  if (status == OCO_OK) status = oco_run_to_end(&run, NULL, NULL, err);
  oco_run_free(&run);
  return status;
}

typedef struct {
  char text[4096];
} row;

static row last_row(const char *path) {
  row last = {""};
  FILE *file = fopen(path, "r");
  cr_assert(file);
  while (fgets(last.text, sizeof last.text, file)) {
  }
  fclose(file);
  return last;
}

static void expect_an_orderly_end(const char *outdir, oco_error *err) {
  cr_expect_eq(run_with(outdir, "nccl=1", err), OCO_ERR_DEVICE);
  double seconds = broken_at > 0 ? oco_wall_time() - broken_at : 0;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (world_rank() == 0) cr_log_info("after %.2f s: %s", seconds, err->message);
  cr_expect_lt(seconds, 10);
  cr_expect(strstr(err->message, "on rank 1, NCCL cannot"), "%s", err->message);
}

static void check_failure(oco_nccl_calls (*broken)(oco_nccl_calls calls)) {
  oco_error err;
  require_nccl();
  enter_scratch();
  real = oco_nccl;
  oco_nccl.ncclAllReduce = counted_reduce;
  if (world_rank() == 1) oco_nccl = broken(oco_nccl);
  expect_an_orderly_end("outdir=broken", &err);
  cr_expect(strstr(err.message, "The last good state is in"), "%s", err.message);
  REQUIRE_OK(run_with("outdir=broken", "resume=1", &err));
  REQUIRE_OK(run_with("outdir=whole", "nccl=0", &err));
  MPI_Barrier(MPI_COMM_WORLD);
  const row resumed = last_row("broken/history.csv"), whole = last_row("whole/history.csv");
  cr_expect_str_eq(resumed.text, whole.text);
  remove_scratch();
}

static oco_nccl_calls in_a_reduction(oco_nccl_calls calls) { return calls.ncclAllReduce = failing_reduce, calls; }
static oco_nccl_calls in_a_send(oco_nccl_calls calls) { return calls.ncclSend = failing_send, calls; }
static oco_nccl_calls in_the_network(oco_nccl_calls calls) {
  return calls.ncclCommGetAsyncError = failing_network, calls;
}

MPI_TEST(broken_link, in_a_reduction, 2) { check_failure(in_a_reduction); }
MPI_TEST(broken_link, in_a_send, 3) { check_failure(in_a_send); }
MPI_TEST(broken_link, in_the_network, 2) { check_failure(in_the_network); }

static void check_failure_to_connect(oco_nccl_calls (*broken)(oco_nccl_calls calls)) {
  oco_error err;
  require_nccl();
  enter_scratch();
  real = oco_nccl;
  sound_reductions = -1;
  if (world_rank() == 1) oco_nccl = broken(oco_nccl);
  expect_an_orderly_end("outdir=out", &err);
  remove_scratch();
}

static oco_nccl_calls at_the_start(oco_nccl_calls calls) { return calls.ncclCommInitRank = failing_start, calls; }

MPI_TEST(broken_link, at_the_start, 2) { check_failure_to_connect(at_the_start); }
MPI_TEST(broken_link, in_the_first_send, 3) { check_failure_to_connect(in_a_send); }
MPI_TEST(broken_link, in_the_first_reduction, 2) { check_failure_to_connect(in_a_reduction); }
