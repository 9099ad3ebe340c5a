#include "utils/ranks.h"
#include "utils/cache.h"
#include "utils/h5_library.h"
#include <stdlib.h>
#include <string.h>

static bool started_here;

/// On its own, Open MPI would start a daemon through ssh and probe for networks, none of which one process needs.
static void simplify_lone_mpi(void) {
  if (getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK") || getenv("SLURM_STEP_ID")) return;
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0); // lone processes would share one, and remove it under each other
}

void oco_initialize(void) {
  int started, provided;
  MPI_Initialized(&started);
  if (started) return;
  simplify_lone_mpi();
  oco_h5_start_if_parallel();
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  started_here = true;
}

void oco_finalize(void) {
  if (!started_here) return;
  oco_h5_end_if_parallel();
  MPI_Finalize();
  started_here = false;
}

oco_status oco_comm_check(MPI_Comm comm, oco_error *err) {
  int started, ended;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (ended) return oco_fail(err, OCO_ERR_INPUT, "this call needs MPI, which has been finalized");
  if (!started) return oco_fail(err, OCO_ERR_INPUT, "this call needs MPI: call oco_initialize or MPI_Init first");
  return comm == MPI_COMM_NULL ? oco_fail(err, OCO_ERR_INPUT, "this rank's communicator is MPI_COMM_NULL") : OCO_OK;
}

int oco_rank(MPI_Comm comm) {
  int rank = -1;
  if (oco_comm_check(comm, NULL) == OCO_OK) MPI_Comm_rank(comm, &rank);
  return rank;
}

bool oco_is_as_on_first_rank(MPI_Comm comm, const void *bytes, size_t count) {
  const oco_digest own = oco_digest_add(oco_digest_start(), bytes, count);
  oco_digest first = own;
  MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, comm);
  return own == first;
}
