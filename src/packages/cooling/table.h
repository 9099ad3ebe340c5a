// Cooling on a chain of power laws, integrated exactly (Townsend 2009, appendix A).
//
// His temporal evolution function counts time from one end of the table, and so loses the digits of gas that cools much
// faster than that end does. Here time is counted from the cell's own row.
#pragma once
#include "packages/kernels.h"

typedef struct {
  const oco_cooling_row *row;
  const double *times; ///< see oco_cooling_settings
  int rows, levels;
} CoolingTable;

FN CoolingTable cooling_table(const oco_pass *pass) {
  const oco_cooling_settings own = settings_of(pass).cooling;
  const oco_cooling_row *rows = (const oco_cooling_row *)((const char *)pass->step.setup + own.table);
  const CoolingTable table = {rows, (const double *)(rows + own.rows), own.rows, own.levels};
  return table;
}

/// The last row that is no hotter than that, or -1.
FN int row_of(CoolingTable table, double temperature) {
  int k = -1;
  for (int jump = (1 << table.levels) / 2; jump > 0; jump /= 2)
    if (k + jump < table.rows && table.row[k + jump].temperature <= temperature) k += jump;
  return k;
}

FN double rate_in_row(oco_cooling_row row) { return row.temperature * row.per_time; }

/// There is no cooling below the table.
FN double table_function(CoolingTable table, int k, double temperature) {
  if (k < 0) return 0;
  const oco_cooling_row row = table.row[k];
  return rate_in_row(row) * exp((1 - row.beta) * log(temperature * row.per_temperature));
}

/// The temperature after an `exposure`, of gas that starts in row `k`.
FN double cooled_exactly(CoolingTable table, int k, double temperature, double exposure) {
  if (k < 0) return temperature;

  // 1. The time that is left until the gas reaches its row's temperature (eq. A5).
  const oco_cooling_row *row = &table.row[k];
  double left = row->time * row->per_beta * expm1(row->beta * log(temperature * row->per_temperature)) - exposure;

  // 2. If that has passed, the rows that the gas goes through, in ever shorter jumps.
  if (left < 0) {
    for (int level = table.levels - 1; level >= 0; level--) {
      const double after = left + table.times[level * table.rows + k];
      if (after > 0) continue;
      left = after;
      k -= 1 << level;
    }
    if (k == 0) return table.row[0].temperature;
    left += table.times[k];
    row = &table.row[k - 1];
  }

  // 3. The temperature at which so much time is left (eq. A7).
  return fmin(temperature, row->temperature * exp(row->per_beta * log1p(row->beta * row->per_time * left)));
}

/// Where a row's power law equals the `heating`.
FN double balance_in_row(oco_cooling_row row, double heating) {
  return row.temperature * pow(heating / rate_in_row(row), 1 / (1 - row.beta));
}

/// Holds gas that cools from row `k` to the temperature `end` at the first equilibrium on its way.
FN double cooled_to_balance(CoolingTable table, int k, double end, double heating) {
  while (k > 0 && rate_in_row(table.row[k]) > heating && table.row[k].temperature > end) k--;
  return rate_in_row(table.row[k]) > heating ? end : fmax(end, balance_in_row(table.row[k], heating));
}

/// The same for gas that is heated.
FN double heated_to_balance(CoolingTable table, int k, double end, double heating) {
  for (; k + 1 < table.rows && rate_in_row(table.row[k + 1]) < heating; k++)
    if (table.row[k + 1].temperature >= end) return end;
  if (k < 0) return fmin(end, table.row[0].temperature);
  return table.row[k].beta < 1 ? fmin(end, balance_in_row(table.row[k], heating)) : end;
}

/// Keeps the first ratio of heating to the cooling `rate`, and passes no equilibrium, so that it finds these however
/// long the exposure is.
FN double heated_and_cooled(CoolingTable table, int k, double temperature, double exposure, double heating,
                            double rate) {
  if (!(rate > heating))
    return fmax(temperature, heated_to_balance(table, k, temperature + exposure * (heating - rate), heating));
  const double end = cooled_exactly(table, k, temperature, exposure * (1 - heating / rate));
  return fmin(temperature, cooled_to_balance(table, k, end, heating));
}

/// With heating there is no closed form. A substep then changes the temperature by about 2% at most, and so the
/// distance from an equilibrium, where that is unstable.
FN double cooled_by_table(CoolingTable table, double temperature, double exposure, double heating) {
  enum { MOST_PARTS = 2000 };
  if (heating == 0) return cooled_exactly(table, row_of(table, temperature), temperature, exposure);
  for (int substeps = 1; exposure > 0; substeps++) {
    const int k = row_of(table, temperature);
    const double rate = table_function(table, k, temperature), runaway = k < 0 ? 0 : (table.row[k].beta - 1) * rate;
    const double most = 0.02 * temperature / fmax(fabs(rate - heating), runaway);
    const double part = substeps < MOST_PARTS ? fmin(exposure, most) : exposure;
    const double end = heated_and_cooled(table, k, temperature, part, heating, rate);
    if (end == temperature) break;
    temperature = end;
    exposure -= part;
  }
  return temperature;
}
