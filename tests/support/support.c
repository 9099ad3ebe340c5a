#include "support/support.h"
#include <ocotillo/ranks.h>

void start_mpi(void) { oco_initialize(); }

void end_mpi(void) {
  int ended;
  MPI_Finalized(&ended);
  if (!ended) MPI_Finalize();
}

bool on_all_ranks(bool condition) {
  MPI_Allreduce(MPI_IN_PLACE, &condition, 1, MPI_C_BOOL, MPI_LAND, MPI_COMM_WORLD);
  return condition;
}
