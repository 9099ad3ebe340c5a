#include "support/support.h"

Test(status, a_message_can_quote_the_one_it_replaces) {
  oco_error err;
  oco_fail(&err, OCO_ERR_IO, "disk full");
  cr_expect_eq(oco_fail(&err, OCO_ERR_IO, "cannot write: %s", err.message), OCO_ERR_IO);
  cr_expect_str_eq(err.message, "cannot write: disk full");
}

MPI_TEST(status, all_ranks_get_the_error_of_the_lowest_that_failed, 3) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  oco_error err;
  const oco_status own = rank == 0 ? OCO_OK : oco_fail(&err, rank == 1 ? OCO_ERR_IO : OCO_ERR_MEMORY, "on %d", rank);
  cr_expect_eq(oco_agree(MPI_COMM_WORLD, own, &err), OCO_ERR_IO);
  cr_expect_str_eq(err.message, "on 1");
}
