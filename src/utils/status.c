#include <limits.h>
#include <ocotillo/ranks.h>
#include <stdarg.h>
#include <stdio.h>

oco_status oco_fail(oco_error *err, oco_status code, const char *format, ...) {
  if (!err) return code;
  oco_error fresh = {.code = code}; // apart, so that an argument may be the old message
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
  va_end(arguments);
  *err = fresh;
  return code;
}

oco_status oco_agree(MPI_Comm comm, oco_status status, oco_error *err) {
  const int rank = oco_rank(comm);
  int first = status == OCO_OK ? INT_MAX : rank;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm);
  if (first == INT_MAX) return status;

  oco_error shared = {0};
  if (rank == first && err) shared = *err;
  shared.code = status;
  MPI_Bcast(&shared, sizeof shared, MPI_BYTE, first, comm);
  if (err) *err = shared;
  return shared.code;
}
