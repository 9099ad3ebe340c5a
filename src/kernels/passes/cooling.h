// Radiative cooling of gas in collisional ionisation equilibrium, as Schneider & Robertson (2018) fit it.
#pragma once
#include "kernels/physics/lanes.h"
#include <ocotillo/units.h>

/// The cooling function in erg cm^3 / s, at a temperature in kelvin.
FN double cooling_function(double temperature) {
  if (!(temperature >= 1e4)) return 0;
  const double ln_10 = 2.302585092994046, l = log(temperature) * (1 / ln_10);
  const double exponent = l < 5.9   ? -1.3 * (l - 5.25) * (l - 5.25) - 21.25
                          : l < 7.4 ? 0.7 * (l - 7.1) * (l - 7.1) - 22.8
                                    : 0.45 * l - 26.065;
  return exp(exponent * ln_10);
}

/// The pressure that gas loses in the time `dt`, by Euler steps that each lower its temperature by 1% at most.
FN double cooling_loss(double gamma, double rho, double p, double dt) {
  const double start = p / (rho * OCO_KELVIN);
  double temperature = start;
  double exposure = (gamma - 1) * rho * dt * (OCO_TIME_UNIT / (OCO_PER_CM3 * OCO_BOLTZMANN)); // kelvin per unit of it
  for (;;) {
    const double rate = cooling_function(temperature), most = 0.01 * temperature;
    if (!(rate * exposure > most)) return (start - temperature + rate * exposure) * (rho * OCO_KELVIN);
    temperature -= most;
    exposure -= most / rate;
  }
}
