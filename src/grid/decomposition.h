// How a grid is split between ranks. Pure functions: they need no MPI and allocate nothing.
#pragma once
#include <ocotillo/grid.h>

/// Checks the options, splits the grid between `ranks` ranks, and gives the geometry of rank 0, whose part is the
/// largest. The backend is copied as it is. The number of cells may be too great for an integer.
oco_status oco_decompose(const oco_grid_options *options, int ranks, oco_geometry *out, oco_error *err);

/// The same grid as another rank has it, in constant time. Ranks are numbered with x fastest.
oco_geometry oco_geometry_of_rank(const oco_geometry *geometry, int rank);

/// Along one axis, the place among the ranks of the one that holds the global index `cell`.
int oco_geometry_owner(const oco_geometry *geometry, int axis, int64_t cell);

/// Whether this part ends at a face of the whole grid that is neither periodic nor collapsed. Side 1 is the upper.
bool oco_geometry_at_boundary(const oco_geometry *geometry, int axis, int side);
