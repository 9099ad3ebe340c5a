#include "support/support.h"
#include <ocotillo/memory.h>
#include <ocotillo/parameters.h>
#include <ocotillo/ranks.h>
#include <ocotillo/snapshot.h>
#include <ocotillo/solver.h>
#include <string.h>

static bool has_ended(void) {
  int ended;
  MPI_Finalized(&ended);
  return ended;
}

Test(ranks, the_library_ends_the_mpi_that_it_started) {
  oco_initialize();
  oco_initialize();
  cr_expect_eq(oco_rank(MPI_COMM_WORLD), 0);
  oco_finalize();
  cr_expect(has_ended());
}

Test(ranks, the_library_leaves_the_callers_mpi_running, .fini = end_mpi) {
  MPI_Init(NULL, NULL);
  oco_initialize();
  oco_finalize();
  cr_expect_not(has_ended());
}

static void expect_refusals(MPI_Comm comm, const char *words) {
  oco_error err;
#define REFUSED(call) cr_expect((call) == OCO_ERR_INPUT && strstr(err.message, words), "%s: %s", #call, err.message)
  REFUSED(oco_backend_select(comm, OCO_BACKEND_CPU, &(oco_backend){0}, &err));
  REFUSED(oco_memory_report(comm, OCO_HOST, &(oco_memory_usage){0}, &err));
  REFUSED(oco_grid_create(comm, &(oco_grid_options){.cells = {4}}, &(oco_grid *){0}, &err));
  REFUSED(oco_parameters_read(comm, "a.txt", 0, NULL, &(oco_parameters *){0}, &err));
  REFUSED(oco_snapshot_open(comm, "a.h5", &(oco_snapshot *){0}, &err));
  REFUSED(oco_solver_create(comm, NULL, "", &(oco_solver *){0}, &err));
}

Test(ranks, a_call_on_which_mpi_would_abort_is_refused) {
  expect_refusals(MPI_COMM_WORLD, "oco_initialize");
  oco_initialize();
  expect_refusals(MPI_COMM_NULL, "MPI_COMM_NULL");
  oco_finalize();
  expect_refusals(MPI_COMM_WORLD, "finalized");
}
