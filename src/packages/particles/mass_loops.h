#pragma once
#include <ocotillo/particles.h>

/// Those that are leaving have a negative mass, and no weight.
OCO_LOOP(weigh, (OCO_PARTICLES(p), OCO_DEPOSIT(cells), OCO_VALUE(int, mass), OCO_VALUE(bool, triangular)), {
  const double own = OCO_ATTRIBUTE(p, i, mass);
  if (own <= 0) return;
  if (triangular)
    oco_deposit_cloud(cells, 0, oco_particle_cloud(p, i, OCO_TSC), own);
  else
    oco_deposit_cloud(cells, 0, oco_particle_cloud(p, i, OCO_CIC), own);
});

/// It also takes the sign from a mass of -0.
OCO_LOOP(find_least, (OCO_OUT(double, mass), OCO_MIN(least)), { *least = OCO_AT(mass, i) += 0.0; });

OCO_LOOP(find_last_id, (OCO_IN(int64_t, ids), OCO_MAX(most)), { *most = (double)OCO_AT(ids, i); });
