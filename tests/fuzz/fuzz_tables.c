// A libFuzzer target for what each package makes of a table. The first byte chooses a run and its good table, and the
// second leaves out rows. Each pair after them changes one number.
#include "fuzz/fuzz.h"
#include <math.h>
#include <ocotillo/solver.h>
#include <string.h>

#define BOX                                                                                                            \
  "backend=cpu\ngamma=1.4\nnx=4\nny=4\nnz=4\nxmin=0\nymin=0\nzmin=0\nxlen=5e4\nylen=5e4\nzlen=5e4\n"                   \
  "xl_bcnd=1\nxu_bcnd=1\nyl_bcnd=1\nyu_bcnd=1\nzl_bcnd=1\nzu_bcnd=1\n"
#define GAS BOX "init=Constant\nrho=1e4\nP=1e-5\n"
#define WEB BOX "init=Cosmological\nH0=70\nOmega_M=0.3\nOmega_L=0.7\nOmega_b=0.05\nInit_redshift=50\n"

enum { ROWS = 4, MOST_COLUMNS = 7 };

typedef struct {
  const char *keys;
  int columns;
  double numbers[ROWS][MOST_COLUMNS];
} sample;

static const sample samples[] = {
    {GAS "cooling=table\ncooling_file=table.dat", 2, {{1e2, 1e-26}, {1e4, 1e-23}, {1e5, 1e-21}, {1e9, 1e-22}}},
    {GAS "cooling=table\ncooling_file=table.dat\ncooling_log=both\nheating=1e-26\ncooling_cfl=1",
     2,
     {{2, -26}, {4, -23}, {5, -21}, {9, -22}}},
    {GAS "UVB_rates_file=table.dat\nchemistry_redshift=2",
     7,
     {{0}, {1, 4e-13, 2e-12, 2e-13, 2e-12, 8e-15, 2e-13}, {3, 8e-13, 3e-12, 6e-13, 3e-12}, {6}}},
    {WEB "power_spectrum_file=table.dat", 2, {{1e-4, 400}, {0.02, 25000}, {0.1, 5500}, {10, 0.2}}},
    {WEB "power_spectrum_file=table.dat\nsigma_8=0.8", 2, {{1e-4, 400}, {0.02, 25000}, {0.1, 5500}, {10, 0.2}}},
    {WEB "scale_outputs_file=table.dat\nsigma_8=0.8\nn_s=1", 1, {{0.01}, {0.02}, {0.5}, {1}}},
};

static void write_table(sample table, const uint8_t *data, size_t size) {
  static const double numbers[] = {0,   1,    2,     0.5,   -1,   -22,    99,    -199,
                                   1e9, 1e-4, 1e-13, 1e-22, 1e99, 1e-199, 1e308, 5e-324};
  for (const uint8_t *d = data + 2; d + 2 <= data + size; d += 2) {
    double *row = table.numbers[d[0] % ROWS];
    const int column = d[0] / ROWS % table.columns;
    if (d[1] < 240)
      row[column] = numbers[d[1] % (sizeof numbers / sizeof *numbers)];
    else
      row[column] = nextafter(table.numbers[d[1] % ROWS][column], INFINITY);
  }
  FILE *file = fopen("table.dat", "w");
  if (!file) abort();
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < table.columns && !(data[1] >> row & 1); column++)
      fprintf(file, "%.17g%c", table.numbers[row][column], column + 1 < table.columns ? ' ' : '\n');
  fclose(file);
}

/// A table must be refused by its name or its key, or else give a run that takes a step, unless it cools too fast for
/// any.
static bool judge(const uint8_t *data, size_t size, oco_error *err) {
  if (size < 2) return true;
  const sample *chosen = &samples[data[0] % (sizeof samples / sizeof *samples)];
  write_table(*chosen, data, size);
  oco_solver *solver;
  oco_status status = oco_solver_create(MPI_COMM_SELF, NULL, chosen->keys, &solver, err);
  if (status != OCO_OK)
    return strstr(err->message, "table.dat") || strstr(err->message, "_file: ") ||
           strstr(err->message, "check sigma_8 and power_spectrum_file") || strstr(err->message, "so large");
  status = oco_solver_step(solver, 1, err);
  oco_solver_destroy(solver);
  return status == OCO_OK || strstr(err->message, "set by cooling");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return fuzz_with_files(judge, data, size); }
