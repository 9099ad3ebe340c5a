#include "grid/grid.h"
#include "grid/decomposition.h"
#include "utils/ranks.h"
#include <stdlib.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

const oco_source oco_ghost_kernels = {"ghosts", "#include \"grid/ghosts.cuh\"\n"};

static oco_status choose_route(oco_messages wanted, bool *staged, oco_error *err) {
#ifdef MPIX_CUDA_AWARE_SUPPORT
  const bool possible = MPIX_CUDA_AWARE_SUPPORT, aware = possible && MPIX_Query_cuda_support();
#else
  const bool possible = true, aware = false;
#endif
  if (wanted == OCO_MESSAGES_DIRECT && !possible)
    return oco_fail(err, OCO_ERR_INPUT, "GPU-aware MPI was asked for, but this MPI was built without CUDA");
  *staged = wanted == OCO_MESSAGES_AUTO ? !aware : wanted != OCO_MESSAGES_DIRECT;
  return OCO_OK;
}

static oco_status prepare_gpu(oco_grid *grid, oco_messages messages, oco_error *err) {
  oco_status status = oco_module_create(grid->comm, oco_ghost_kernels, &grid->module, err);
  if (status == OCO_OK) status = oco_module_kernel(grid->module, "oco_move_32", 0, &grid->move_32, err);
  if (status == OCO_OK) status = oco_module_kernel(grid->module, "oco_move_64", 0, &grid->move_64, err);
  if (status == OCO_OK) status = oco_module_kernel(grid->module, "oco_fill_boundary", 0, &grid->fill_boundary, err);
  if (status == OCO_OK) status = choose_route(messages, &grid->staged, err);
  return oco_agree(grid->comm, status, err);
}

static oco_status check_countable(const oco_geometry *geometry, oco_error *err) {
  const double cells = (double)geometry->cells[0] * geometry->cells[1] * geometry->cells[2];
  if (cells <= 0x1p62) return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT, "a grid of %.3g cells is too large to index with 64 bits", cells);
}

oco_status oco_grid_create(MPI_Comm comm, const oco_grid_options *options, oco_grid **out, oco_error *err) {
  *out = NULL;
  if (oco_comm_check(comm, err) != OCO_OK) return OCO_ERR_INPUT;
  int ranks;
  MPI_Comm_size(comm, &ranks);

  oco_grid parts = {.rank = oco_rank(comm)};
  oco_status status = oco_decompose(options, ranks, &parts.geometry, err);
  if (status == OCO_OK) status = check_countable(&parts.geometry, err);
  status = oco_agree(comm, status, err);
  if (status == OCO_OK) status = oco_backend_select(comm, options->backend, &parts.geometry.backend, err);
  if (status != OCO_OK) return status;
  parts.geometry = oco_geometry_of_rank(&parts.geometry, parts.rank);

  oco_grid *grid = malloc(sizeof *grid);
  status = oco_agree(comm, grid ? OCO_OK : oco_fail(err, OCO_ERR_MEMORY, "no memory for a grid"), err);
  if (!grid || status != OCO_OK) {
    free(grid);
    return status;
  }
  *grid = parts;
  MPI_Comm_dup(comm, &grid->comm);
  if (grid->geometry.backend == OCO_BACKEND_GPU) status = prepare_gpu(grid, options->messages, err);
  if (status == OCO_OK)
    *out = grid;
  else
    oco_grid_destroy(grid);
  return status;
}

void oco_grid_destroy(oco_grid *grid) {
  if (!grid) return;
  oco_module_destroy(grid->module);
  if (oco_comm_check(grid->comm, NULL) == OCO_OK) MPI_Comm_free(&grid->comm);
  free(grid);
}

const oco_geometry *oco_grid_geometry(const oco_grid *grid) { return &grid->geometry; }

MPI_Comm oco_grid_comm(const oco_grid *grid) { return grid->comm; }
