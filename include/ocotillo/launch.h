// Block and grid sizes that keep a GPU full, for a grid-stride kernel of the user's own.
#pragma once
#include <ocotillo/status.h>

/// In place of a count of elements that is not known.
enum { OCO_ANY_COUNT = -1 };

typedef struct {
  unsigned blocks, threads;
} oco_launch_size;

/// Chooses the block with the best occupancy, and as many blocks as the GPU runs at once or as `count` elements
/// need, whichever is less, but at least one. `kernel` is a cudaFunction_t, from cudaGetFuncBySymbol, and `shared` the
/// bytes of dynamic shared memory that a block takes. Needs a GPU in use.
OCO_API oco_status oco_launch_size_of(struct CUfunc_st *kernel, size_t shared, int64_t count, oco_launch_size *out,
                                      oco_error *err);
