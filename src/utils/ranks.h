#pragma once
#include <ocotillo/ranks.h>

/// Refuses a caller's communicator on which an MPI call would abort the program.
oco_status oco_comm_check(MPI_Comm comm, oco_error *err);
