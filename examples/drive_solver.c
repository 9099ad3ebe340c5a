// Drives the fluid solver: between its steps, this program heats a ball of gas, and keeps count of the energy.
// usage: drive_solver [auto|cpu|gpu]
#include "check.h"
#include <math.h>
#include <ocotillo/loop.h>
#include <ocotillo/ranks.h>
#include <ocotillo/solver.h>

OCO_LOOP(warm, (OCO_OUT(double, energy), OCO_VALUE(double, amount), OCO_EXACT_SUM(added), OCO_EXACT_SUM(total)), {
  const double heat = at.x * at.x + at.y * at.y + at.z * at.z < 0.04 ? amount : 0;
  OCO_AT(energy, i, j, k) += heat;
  *added = heat * at.dx * at.dy * at.dz;
  *total = OCO_AT(energy, i, j, k) * at.dx * at.dy * at.dz;
});

int main(int argc, char **argv) {
  char keys[512];
  snprintf(keys, sizeof keys,
           "nx=24\n ny=24\n nz=24\n xmin=-0.5\n ymin=-0.5\n zmin=-0.5\n xlen=1\n ylen=1\n zlen=1\n"
           "xl_bcnd=reflect\n xu_bcnd=reflect\n yl_bcnd=periodic\n yu_bcnd=periodic\n zl_bcnd=periodic\n"
           "zu_bcnd=periodic\n gamma=1.4\n init=Constant\n rho=1\n vx=0\n vy=0\n vz=0\n P=0.4\n backend=%.8s\n",
           argc > 1 ? argv[1] : "auto");
  oco_solver *solver;
  oco_initialize();
  check(oco_solver_create(MPI_COMM_WORLD, NULL, keys, &solver, &err));

  double expected = 1, total = 0; // the gas starts with P / (gamma - 1)
  for (int burst = 1; burst <= 4; burst++) {
    oco_view energy;
    double added;
    check(oco_solver_advance(solver, 0.05 * burst, &err));
    check(oco_solver_view(solver, "Energy", &energy, &err));
    check(warm(oco_cells(oco_solver_grid(solver)), energy, 5, &added, &total, &err));
    expected += added;
    if (oco_rank(MPI_COMM_WORLD) == 0)
      printf("t = %.2f, step %ld, energy = %.17g\n", oco_solver_time(solver), (long)oco_solver_step_count(solver),
             total);
  }
  oco_solver_destroy(solver);
  oco_finalize();
  return fabs(total - expected) < 1e-12 ? 0 : 1;
}
