// What a grid holds for its fields.
#pragma once
#include "utils/gpu.h"
#include <ocotillo/grid.h>

struct oco_grid {
  oco_geometry geometry;
  MPI_Comm comm;
  int rank;
  bool staged;        ///< whether a GPU's messages pass through pinned memory
  bool message_self;  ///< to time messages on one rank: the last axis wraps through MPI. Set it before any exchange
  oco_module *module; ///< NULL on the CPU
  oco_kernel move_32, move_64, fill_boundary;
};

/// The text of that module.
extern const oco_source oco_ghost_kernels;
