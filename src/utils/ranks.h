#pragma once
#include <ocotillo/ranks.h>

/// Refuses a caller's communicator on which an MPI call would abort the program.
oco_status oco_comm_check(MPI_Comm comm, oco_error *err);

/// Whether these bytes are as on rank 0. Collective.
bool oco_is_as_on_first_rank(MPI_Comm comm, const void *bytes, size_t count);
