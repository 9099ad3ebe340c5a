// A list of moves that runs as one, on either backend.
#pragma once
#include "grid/ghosts.h"
#include "grid/grid.h"

/// Starts as zeros. No move may read what another writes.
typedef struct {
  oco_move *moves;
  int count, capacity;
  int64_t elements;
  void *table; ///< on the GPU: the moves, then an oco_move_block for each block of the launch
  unsigned blocks;
} oco_moves;

oco_status oco_moves_add(oco_moves *list, oco_move move, oco_error *err);

/// Readies a complete list for the GPU.
oco_status oco_moves_upload(oco_moves *list, oco_error *err);

/// On the GPU this queues one launch.
oco_status oco_moves_run(const oco_moves *list, const oco_grid *grid, size_t element_size, oco_error *err);

void oco_moves_free(oco_moves *list);

/// The blocks of GPU threads that cover `count` indices.
static inline unsigned oco_ghost_blocks(int64_t count) {
  return (unsigned)((count + OCO_GHOST_THREADS - 1) / OCO_GHOST_THREADS);
}

/// Below this many elements, waking the CPU's threads costs more than it saves.
enum { OCO_WORTH_THREADS = 1 << 14 };
