#include "support/support.h"
#include <ocotillo/ranks.h>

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
