#include <ocotillo/ranks.h>
#include <stdlib.h>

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
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  started_here = true;
}

void oco_finalize(void) {
  if (started_here) MPI_Finalize();
  started_here = false;
}

int oco_rank(MPI_Comm comm) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  return rank;
}
