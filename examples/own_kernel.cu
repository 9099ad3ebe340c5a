// A CUDA kernel of one's own, built with nvcc, works on a field between two of the library's calls.
#include "check.h"
#include <ocotillo/field.h>
#include <ocotillo/launch.h>
#include <ocotillo/ranks.h>

__global__ void sum_neighbours(oco_box box, oco_view u, oco_view sum) {
  const int64_t threads = (int64_t)gridDim.x * blockDim.x;
  for (int64_t n = (int64_t)blockIdx.x * blockDim.x + threadIdx.x; n < oco_box_count(box); n += threads) {
    const oco_index at = oco_box_unflatten(box, n);
    OCO_ELEMENT(double, sum, at.i, at.j, at.k) =
        OCO_ELEMENT(double, u, at.i - 1, at.j, at.k) + OCO_ELEMENT(double, u, at.i + 1, at.j, at.k);
  }
}

static void check_cuda(cudaError_t result) {
  if (result != cudaSuccess) check(oco_fail(&err, OCO_ERR_DEVICE, "%s", cudaGetErrorString(result)));
}

int main() {
  oco_grid_options grid_options = {};
  grid_options.cells[0] = grid_options.cells[1] = grid_options.cells[2] = 50;
  grid_options.backend = OCO_BACKEND_GPU;
  oco_field_options field_options = {};
  field_options.variables = 2;
  field_options.ghosts = 1;
  field_options.value = 1;
  oco_grid *grid;
  oco_field *field;
  oco_initialize();
  check(oco_grid_create(MPI_COMM_WORLD, &grid_options, &grid, &err));
  check(oco_field_create(grid, &field_options, &field, &err));
  const oco_fill walls[] = {{OCO_FILL_VALUE, 5}, {OCO_FILL_NONE, 0}};
  check(oco_field_exchange(field, &err));
  check(oco_field_fill_boundary(field, 0, walls, walls, &err));

  const oco_box cells = oco_field_real(field, 0);
  const oco_view u = oco_field_view(field, 0), sum = oco_field_view(field, 1);
  cudaFunction_t kernel;
  oco_launch_size size;
  check_cuda(cudaGetFuncBySymbol(&kernel, (const void *)sum_neighbours));
  check(oco_launch_size_of(kernel, 0, oco_box_count(cells), &size, &err));
  sum_neighbours<<<size.blocks, size.threads, 0, oco_stream()>>>(cells, u, sum);
  check_cuda(cudaGetLastError());

  // The last row of this rank's part is 2 throughout, but next to a wall, whose ghost is 2 * 5 - 1.
  const oco_box last_row = {{0, cells.hi[1] - 1, cells.hi[2] - 1}, {cells.hi[0], cells.hi[1], cells.hi[2]}};
  double row[50];
  check(oco_view_copy(oco_view_of(row, OCO_DOUBLE, OCO_HOST, cells.hi[0], 1, 1), oco_view_sub(sum, last_row), &err));
  int wrong = 0;
  for (int64_t i = 0; i < cells.hi[0]; i++) {
    const int64_t global = oco_grid_geometry(grid)->part.lo[0] + i;
    wrong += row[i] != (global == 0 || global == 49 ? 10 : 2);
  }
  printf("%u blocks of %u threads, %d wrong\n", size.blocks, size.threads, wrong);
  oco_field_destroy(field);
  oco_grid_destroy(grid);
  oco_finalize();
  return wrong != 0;
}
