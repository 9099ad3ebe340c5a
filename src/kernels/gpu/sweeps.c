#include "kernels/gpu/sweeps.h"
#include "kernels/march.h"

enum { PLAIN_SHARED_BYTES = 48 * 1024, RESERVED_PER_BLOCK = 1024, MOST_BLOCKS_Y = 65535, MOST_LAYERS = 72 };

/// The fastest that were found on an H200. Registers are dealt out to warps in fours, so a multiprocessor does best
/// with 12, 16 or 20 of them in double precision. MHD spills with 16, and gains nothing from narrower tiles or from
/// two blocks on a multiprocessor.
static oco_tile best_tile(oco_scheme scheme, bool reconstructs) {
  const bool extras = scheme.dual_energy || scheme.scalars || scheme.gravity || (scheme.mass_fluxes && scheme.mhd),
             heavy = reconstructs || extras;
  if (scheme.dimensions < 3 && scheme.mhd) return (oco_tile){32, 4, 3, 0, 0};
  if (scheme.dimensions < 3) return (oco_tile){32, 4, heavy ? 4 : 5, 0, 0};
  if (scheme.mhd && scheme.single) return (oco_tile){32, 14, 1, 0, 1};
  const bool is_lean = !extras && oco_reach(scheme.reconstruction) < 2;
  if (scheme.mhd && reconstructs) return (oco_tile){32, 10, 1, 2 + is_lean, 1};
  if (scheme.mhd) return (oco_tile){32, is_lean && !oco_has_energy(scheme) ? 14 : 10, 1, 0, 2};
  if (scheme.single) return (oco_tile){32, 7, heavy ? 3 : 4, 0, 2};
  if (reconstructs && is_lean && !oco_has_energy(scheme)) return (oco_tile){32, 7, 2, 0, 2};
  if (reconstructs) return (oco_tile){32, 15, 1, 2 * extras, 1 + is_lean};
  return extras ? (oco_tile){32, 7, 2, 0, 2} : (oco_tile){32, 4, 4, 0, 2};
}

/// The bytes of shared memory that a block may take, if so many must fit one multiprocessor.
static int shared_room(oco_scheme scheme, int blocks, oco_gpu_traits gpu) {
  if (scheme.plain) return PLAIN_SHARED_BYTES;
  const int share = gpu.shared_per_processor / blocks - RESERVED_PER_BLOCK;
  return share < gpu.shared_per_block ? share : gpu.shared_per_block;
}

/// Where the best tile does not fit, it gives up hydro's parked flux, its lead, other parking, and then width and rows.
/// Asynchronous copies need sm_80.
oco_tile oco_choose_tile(oco_scheme scheme, oco_sweep_kind kind, oco_gpu_traits gpu) {
  oco_tile tile = best_tile(scheme, oco_reconstructs(kind));
  const int room = shared_room(scheme, tile.blocks, gpu);
  if (scheme.plain || gpu.architecture < 80) tile.lead = 0;
  if (!scheme.mhd && tile.parked > 1 && oco_tile_shared_bytes(scheme, kind, tile) > room) tile.parked = 1;
  while (oco_tile_shared_bytes(scheme, kind, tile) > room && tile.rows > 2) {
    if (tile.lead)
      tile.lead--;
    else if (tile.parked)
      tile.parked--;
    else if (scheme.mhd && tile.width == 32)
      tile.width = 16;
    else
      tile.rows -= 32 / tile.width;
  }
  return tile;
}

oco_status oco_gpu_sweep_find(oco_gpu_sweep *sweep, oco_scheme scheme, oco_sweep_kind kind, oco_module *module,
                              oco_error *err) {
#define KERNEL_NAME(stem, NAME, reconstructs, ends_step) "oco_" #stem,
  static const char *const names[] = {OCO_SWEEPS(KERNEL_NAME)};
  const oco_gpu_traits gpu = oco_gpu_traits_of_device();
  sweep->kind = kind;
  sweep->tile = oco_choose_tile(scheme, kind, gpu);
  sweep->shared = oco_tile_shared_bytes(scheme, kind, sweep->tile);
  int resident = 0;
  oco_status status = oco_module_kernel(module, names[kind], sweep->shared, &sweep->kernel, err);
  if (status == OCO_OK)
    status = oco_kernel_residency(sweep->kernel, oco_tile_threads(scheme, sweep->tile), sweep->shared, &resident, err);
  sweep->capacity = gpu.processors * (resident > 0 ? resident : 1);
  return status;
}

/// With a window, a lap holds whole pairs of cells, and starts where one does in memory.
static void lay_lap(oco_span *span, const oco_gpu_sweep *sweep, const oco_step *step) {
  const bool paired = sweep->tile.lead;
  span->lap_start = span->lo[0] - 1 - paired * oco_reads_below(step->scheme, sweep->kind);
  const uintptr_t first = (uintptr_t)step->old / (step->scheme.single ? sizeof(float) : sizeof(double));
  span->lap_start -= paired && (first + span->lap_start) % 2;
  span->lap_length = span->hi[0] + 1 + paired * oco_reads_above(step->scheme, sweep->kind) - span->lap_start;
  span->lap_length += paired && span->lap_length % 2;
}

oco_status oco_gpu_sweep_launch(const oco_gpu_sweep *sweep, const oco_step *step, oco_box box, oco_error *err) {
  const oco_scheme scheme = step->scheme;
  const oco_tile tile = sweep->tile;
  oco_span span;
  for (int axis = 0; axis < 3; axis++) {
    span.lo[axis] = (int)box.lo[axis];
    span.hi[axis] = (int)box.hi[axis];
  }
  lay_lap(&span, sweep, step);
  const int64_t columns =
      scheme.dimensions == 3
          ? oco_pieces(span.lap_length * oco_pieces(oco_box_extent(box, 1), tile.rows) - 2, tile.width - 2)
          : oco_pieces(span.lap_length - 2, (tile.width - 2) * tile.rows);
  const int64_t march = scheme.dimensions > 1 ? oco_box_extent(box, scheme.dimensions - 1) : 1;
  if (march < 1) return OCO_OK;
  span.layers = (int)oco_piece_length((oco_march){march, columns, sweep->capacity, scheme.mhd ? 2.5 : 1,
                                                  oco_pieces(march, MOST_BLOCKS_Y), MOST_LAYERS});
  const oco_gpu_shape shape = {.grid = {columns, oco_pieces(march, span.layers), 1},
                               .block = {tile.width, tile.rows + oco_halo_rows(scheme), 1},
                               .shared = sweep->shared};
  return oco_gpu_launch(sweep->kernel, shape, (void *[]){(void *)step, &span}, err);
}
