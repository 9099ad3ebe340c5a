#include "support/support.h"

void start_mpi(void) {
  int provided;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
}

void end_mpi(void) {
  int ended;
  MPI_Finalized(&ended);
  if (!ended) MPI_Finalize();
}

bool on_all_ranks(bool condition) {
  MPI_Allreduce(MPI_IN_PLACE, &condition, 1, MPI_C_BOOL, MPI_LAND, MPI_COMM_WORLD);
  return condition;
}
