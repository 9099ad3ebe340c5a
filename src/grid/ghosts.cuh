// The GPU kernels that fill ghosts. A thread takes one index of a box, with x fastest.
#pragma once
#include "grid/ghosts.h"

/// False past the end of the box. Divides in 32 bits where it can, which is several times cheaper.
static __device__ bool index_of_thread(uint32_t chunk, int64_t nx, int64_t ny, int64_t nz, oco_index *at) {
  const int64_t place = (int64_t)chunk * OCO_GHOST_THREADS + threadIdx.x, count = nx * ny * nz;
  if (place >= count) return false;
  if (count >> 32) {
    *at = oco_box_unflatten(oco_box_of(nx, ny, nz), place);
    return true;
  }
  const uint32_t row = (uint32_t)place / (uint32_t)nx, plane = row / (uint32_t)ny;
  at->i = (uint32_t)place - row * (uint32_t)nx;
  at->j = row - plane * (uint32_t)ny;
  at->k = plane;
  return true;
}

template <typename word> static __device__ void move_words(const oco_move *moves, oco_move_block block) {
  enum { AT_ONCE = 8 }; // variables that are loaded before any is stored, so that the waits overlap
  const oco_move move = moves[block.move];
  oco_index at;
  if (!index_of_thread(block.chunk, move.extent[0], move.extent[1], move.extent[2], &at)) return;
  for (int first = 0; first < move.variables; first += AT_ONCE) {
    const word *from = (const word *)move.from.first + oco_move_offset(move.from, at, first);
    word *to = (word *)move.to.first + oco_move_offset(move.to, at, first), held[AT_ONCE] = {};
#pragma unroll
    for (int v = 0; v < AT_ONCE; v++)
      if (first + v < move.variables) held[v] = from[v * move.from.variable];
#pragma unroll
    for (int v = 0; v < AT_ONCE; v++)
      if (first + v < move.variables) to[v * move.to.variable] = held[v];
  }
}

extern "C" __global__ void oco_move_32(const oco_move *moves, const oco_move_block *blocks) {
  move_words<uint32_t>(moves, blocks[blockIdx.x]);
}

extern "C" __global__ void oco_move_64(const oco_move *moves, const oco_move_block *blocks) {
  move_words<uint64_t>(moves, blocks[blockIdx.x]);
}

extern "C" __global__ void oco_fill_boundary(const oco_fill_batch batch) {
  const oco_ghost_fill fill = batch.fills[blockIdx.y];
  const oco_box box = fill.box;
  oco_index at;
  if (!index_of_thread(blockIdx.x, oco_box_extent(box, 0), oco_box_extent(box, 1), oco_box_extent(box, 2), &at)) return;
  at.i += box.lo[0];
  at.j += box.lo[1];
  at.k += box.lo[2];
  oco_fill_ghost(&batch, &fill, at);
}
