#include "support/support.h"

void require_gpu(void) {
  oco_error err;
  oco_backend backend;
  REQUIRE_OK(oco_backend_select(MPI_COMM_WORLD, OCO_BACKEND_AUTO, &backend, &err));
  if (backend == OCO_BACKEND_GPU) return;
  end_mpi(); // a skipped test's .fini is not run, and mpirun would call that a failure
  cr_skip_test("needs a GPU");
}
