#include "support/support.h"

void require_gpu(void) {
  oco_error err;
  oco_backend backend;
  REQUIRE_OK(oco_backend_select(MPI_COMM_WORLD, OCO_BACKEND_AUTO, &backend, &err));
  if (backend != OCO_BACKEND_GPU) cr_skip_test("needs a GPU");
}
