// The choice of CPU or GPU, and the library's stream.
#pragma once
#include <ocotillo/status.h>

typedef enum { OCO_BACKEND_AUTO, OCO_BACKEND_CPU, OCO_BACKEND_GPU } oco_backend;

/// Settles on one backend for all ranks, and gives each its GPU or its share of the cores. Collective.
OCO_API oco_status oco_backend_select(MPI_Comm comm, oco_backend wanted, oco_backend *chosen, oco_error *err);

/// Waits for the work queued on the library's stream. Does nothing where no GPU is in use.
OCO_API oco_status oco_synchronize(oco_error *err);
