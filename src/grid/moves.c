#include "grid/moves.h"
#include <ocotillo/memory.h>
#include <stdlib.h>
#include <string.h>

static int64_t indices_of(const oco_move *move) { return move->extent[0] * move->extent[1] * move->extent[2]; }

oco_status oco_moves_add(oco_moves *list, oco_move move, oco_error *err) {
  if (list->count == list->capacity) {
    const int capacity = 2 * list->capacity + 32;
    oco_move *grown = reallocarray(list->moves, capacity, sizeof *grown);
    if (!grown) return oco_fail(err, OCO_ERR_MEMORY, "no memory to plan a ghost exchange");
    list->moves = grown;
    list->capacity = capacity;
  }
  list->moves[list->count++] = move;
  list->elements += indices_of(&move) * move.variables;
  return OCO_OK;
}

oco_status oco_moves_upload(oco_moves *list, oco_error *err) {
  if (list->count == 0) return OCO_OK;
  for (int m = 0; m < list->count; m++) list->blocks += oco_ghost_blocks(indices_of(&list->moves[m]));
  const size_t move_bytes = list->count * sizeof(oco_move), bytes = move_bytes + list->blocks * sizeof(oco_move_block);
  char *table = malloc(bytes);
  if (!table) return oco_fail(err, OCO_ERR_MEMORY, "no memory to plan a ghost exchange");
  memcpy(table, list->moves, move_bytes);

  // The moves take turns. The two ends of a row share cache lines, and are then moved at about the same time.
  oco_move_block *blocks = (oco_move_block *)(table + move_bytes);
  for (uint32_t chunk = 0, done = 0; done < list->blocks; chunk++)
    for (int m = 0; m < list->count; m++)
      if (chunk < oco_ghost_blocks(indices_of(&list->moves[m]))) blocks[done++] = (oco_move_block){m, chunk};

  oco_status status = oco_allocate(OCO_DEVICE, bytes, &list->table, err);
  if (status == OCO_OK) status = oco_copy(list->table, table, bytes, err);
  free(table);
  return status;
}

static void run_on_host(const oco_moves *list, int64_t size) {
#pragma omp parallel if (list->elements >= OCO_WORTH_THREADS)
  for (int m = 0; m < list->count; m++) {
    const oco_move move = list->moves[m];
#pragma omp for collapse(3) nowait
    for (int64_t k = 0; k < move.extent[2]; k++)
      for (int v = 0; v < move.variables; v++)
        for (int64_t j = 0; j < move.extent[1]; j++) {
          const oco_index row = {0, j, k};
          memcpy(move.to.first + size * oco_move_offset(move.to, row, v),
                 move.from.first + size * oco_move_offset(move.from, row, v), size * move.extent[0]);
        }
  }
}

oco_status oco_moves_run(const oco_moves *list, const oco_grid *grid, size_t element_size, oco_error *err) {
  if (!list->table) {
    run_on_host(list, element_size);
    return OCO_OK;
  }
  void *moves = list->table, *blocks = (oco_move *)moves + list->count;
  const oco_gpu_shape shape = {.grid = {list->blocks, 1, 1}, .block = {OCO_GHOST_THREADS, 1, 1}};
  return oco_gpu_launch(element_size == 4 ? grid->move_32 : grid->move_64, shape, (void *[]){&moves, &blocks}, err);
}

void oco_moves_free(oco_moves *list) {
  oco_free(list->table);
  free(list->moves);
}
