// An Alfven wave of unit length and speed, exact at any amplitude (Toth 2000; Gardiner and Stone 2008).
#include "geometry.h"
#include "state.h"
#include "wave.h"

typedef struct {
  frame wave;
  double polarization, drift;
} settings;

static const oco_key keys[] = {
    {"polarization", OCO_KEY_REAL, OCO_MEMBER(settings, polarization), "1", "[-1, 1]",
     "1 for right-handed, -1 for left"},
    KEY("vx", drift, NULL, "Velocity along the wave; 0 lets it travel"),
    FRAME_KEYS,
};

static const double amplitude = 0.1, wavenumber = 2 * M_PI;

static const char *prepare(oco_setup *setup) {
  settings *key = oco_keys(setup);
  orient(&key->wave);
  return fabs(key->polarization) == 1 ? NULL : "polarization must be 1 or -1";
}

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
  const double phase = wavenumber * distance_along(&key->wave, at);
  gas->rho = 1;
  gas->p = 0.1;
  set_velocity(
      gas, from_frame(&key->wave, key->drift, -key->polarization * amplitude * sin(phase), -amplitude * cos(phase)));
  gas->bx = key->wave.axis[0][0];
  gas->by = key->wave.axis[0][1];
  gas->bz = key->wave.axis[0][2];
}

static oco_vector potential(const oco_setup *setup, oco_point at) {
  const settings *key = oco_keys(setup);
  const double phase = wavenumber * distance_along(&key->wave, at), size = amplitude / wavenumber;
  return from_frame(&key->wave, 0, key->polarization * size * sin(phase), size * cos(phase));
}

OCO_PROBLEM = {.keys = OCO_KEYS(settings, keys), .prepare = prepare, .initial = initial, .potential = potential};
