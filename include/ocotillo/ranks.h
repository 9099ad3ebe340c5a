// For programs that would rather make no MPI call. Those that start MPI themselves need none of this.
#pragma once
#include <ocotillo/status.h>

/// Starts MPI, unless it is running. Call it before any thread starts: it may set variables of the environment.
OCO_API void oco_initialize(void);

/// Ends MPI if oco_initialize started it. Collective.
OCO_API void oco_finalize(void);

/// -1 unless MPI is running.
OCO_API int oco_rank(MPI_Comm comm);
