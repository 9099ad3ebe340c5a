// A periodic box of unit density and sound speed, stirred without compression by its longest waves. The forcing is a
// function of the seed, the place and the time, so it is the same on any grid and with any steps.
#include <math.h>
#include <ocotillo/problem.h>

enum { REACH = 2, MOST_MODES = 16 }; // the most waves across the box; the modes within that, without their opposites

typedef struct {
  double acceleration, correlation_time, field;
  int seed;
  int modes, waves[MOST_MODES][3];
} settings;

static const oco_key keys[] = {
    {"acceleration", OCO_KEY_REAL, OCO_MEMBER(settings, acceleration), "1", "[0, inf)", "Its root mean square"},
    {"correlation_time", OCO_KEY_REAL, OCO_MEMBER(settings, correlation_time), "0.5", "(0, inf)", "Between two draws"},
    {"field", OCO_KEY_REAL, OCO_MEMBER(settings, field), "0", NULL, "The magnetic field, along x"},
    {"seed", OCO_KEY_INTEGER, OCO_MEMBER(settings, seed), "1", NULL, "Chooses the forcing"},
};

static const char *prepare(oco_setup *setup) {
  settings *key = oco_keys(setup);
  if (key->field != 0) setup->mhd = true;
  for (int k = 0; k <= (setup->dimensions == 3 ? REACH : 0); k++)
    for (int j = k > 0 ? -REACH : 0; j <= REACH; j++)
      for (int i = k > 0 || j > 0 ? -REACH : 1; i <= REACH; i++)
        if (i * i + j * j + k * k <= REACH * REACH) {
          int *waves = key->waves[key->modes++];
          waves[0] = i, waves[1] = j, waves[2] = k;
        }
  return NULL;
}

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
  *gas = (oco_gas){.rho = 1, .p = 1 / setup->gamma, .bx = key->field};
}

/// The memo holds two vectors for each mode, for its cosine and its sine. Each turns from one random draw to the next.
static void each_step(const oco_setup *setup, double t, double dt, const double *measures, double *memo) {
  const settings *key = oco_keys(setup);
  const double draws = (t + 0.5 * dt) / key->correlation_time, turn = M_PI / 2 * (draws - floor(draws));
  const double size = key->acceleration * sqrt(3.0 / ((setup->dimensions - 1) * key->modes));
  for (int n = 0; n < 2 * key->modes; n++) {
    const int *waves = key->waves[n / 2];
    double *vector = memo + 3 * n, k[3], along = 0, square = 0;
    for (int axis = 0; axis < setup->dimensions; axis++) {
      vector[axis] = size * (cos(turn) * oco_noise(key->seed, (int64_t)draws, n, axis) +
                             sin(turn) * oco_noise(key->seed, (int64_t)draws + 1, n, axis));
      k[axis] = waves[axis] / setup->length[axis];
      along += k[axis] * vector[axis];
      square += k[axis] * k[axis];
    }
    for (int axis = 0; axis < setup->dimensions; axis++) vector[axis] -= k[axis] * along / square;
  }
}

static void update(const oco_setup *setup, oco_point at, oco_gas *gas, double *tally) {
  const settings *key = oco_keys(setup);
  const double x = at.x / setup->length[0], y = at.y / setup->length[1], z = at.z / setup->length[2];
  double kick[3] = {0};
  for (int mode = 0; mode < key->modes; mode++) {
    const int *waves = key->waves[mode];
    const double phase = 2 * M_PI * (waves[0] * x + waves[1] * y + waves[2] * z), *vectors = setup->memo + 6 * mode;
    const double c = cos(phase) * at.dt, s = sin(phase) * at.dt;
    for (int axis = 0; axis < 3; axis++) kick[axis] += c * vectors[axis] + s * vectors[3 + axis];
  }
  const double work =
      kick[0] * (gas->vx + kick[0] / 2) + kick[1] * (gas->vy + kick[1] / 2) + kick[2] * (gas->vz + kick[2] / 2);
  tally[0] = gas->rho * work * setup->volume;
  gas->vx += kick[0];
  gas->vy += kick[1];
  gas->vz += kick[2];
}

static void measure(const oco_setup *setup, oco_point at, const oco_gas *gas, double *measures) {
  measures[0] = 0.5 * gas->rho * (gas->vx * gas->vx + gas->vy * gas->vy + gas->vz * gas->vz) * setup->volume;
}

OCO_PROBLEM = {
    .keys = OCO_KEYS(settings, keys),
    .dimensions = 2,
    .tallies = {"driven_energy"},
    .measures = {{"kinetic_energy", OCO_MEASURE_SUM}},
    .prepare = prepare,
    .initial = initial,
    .update = update,
    .measure = measure,
    .each_step = each_step,
};
