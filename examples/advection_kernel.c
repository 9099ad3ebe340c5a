// The kernel that advection.f90 calls.
#include <ocotillo/loop.h>

OCO_LOOP(upwind, (OCO_STENCIL(double, u, 1), OCO_OUT(double, next), OCO_VALUE(double, courant)),
         { OCO_AT(next, i, j, k) = (1 - courant) * OCO_AT(u, i, j, k) + courant * OCO_AT(u, i - 1, j, k); });

oco_status advect(const oco_grid *grid, oco_view u, oco_view next, double courant, oco_error *err) {
  return upwind(oco_cells(grid), u, next, courant, err);
}
