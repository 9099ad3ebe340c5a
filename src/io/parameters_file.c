// Reading a parameter file on one rank for all.
#include "io/parameters.h"
#include "utils/ranks.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Reads one byte more than a file may hold, so that a longer one, even an endless one, shows as such.
static oco_status read_bytes(const char *path, char *bytes, int *length, oco_error *err) {
  FILE *file = fopen(path, "rb");
  if (!file) return oco_fail(err, OCO_ERR_IO, "cannot open '%s': %s", path, strerror(errno));
  *length = (int)fread(bytes, 1, OCO_MAX_PARAMETER_BYTES + 1, file);
  const int failure = ferror(file) ? errno : 0;
  fclose(file);
  if (failure == EISDIR) return oco_fail(err, OCO_ERR_IO, "'%s' is a folder (a directory), not a file of keys", path);
  if (failure) return oco_fail(err, OCO_ERR_IO, "cannot read '%s': %s", path, strerror(failure));
  if (strspn(bytes, " \t\r\n") == (size_t)*length) return oco_fail(err, OCO_ERR_INPUT, "'%s' is empty", path);
  return OCO_OK;
}

oco_status oco_parameters_read(MPI_Comm comm, const char *path, int count, const char *const *overrides,
                               oco_parameters **out, oco_error *err) {
  *out = NULL;
  if (oco_comm_check(comm, err) != OCO_OK) return OCO_ERR_INPUT;
  int length = 0;
  char *bytes = calloc(OCO_MAX_PARAMETER_BYTES + 2, 1);
  oco_status status = OCO_OK;
  if (!bytes)
    status = oco_fail(err, OCO_ERR_MEMORY, "no memory to read '%s'", path);
  else if (oco_rank(comm) == 0)
    status = read_bytes(path, bytes, &length, err);
  status = oco_agree(comm, status, err);
  if (status == OCO_OK) {
    MPI_Bcast(&length, 1, MPI_INT, 0, comm);
    MPI_Bcast(bytes, length, MPI_BYTE, 0, comm);
    status = oco_agree(comm, oco_parameters_scan(path, bytes, (size_t)length, count, overrides, out, err), err);
  }
  if (status != OCO_OK) {
    oco_parameters_destroy(*out);
    *out = NULL;
  }
  free(bytes);
  return status;
}
