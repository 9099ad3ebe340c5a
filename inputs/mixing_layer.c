// Hot gas slides along x over cold gas below y = 0, and what they mix cools. The hot gas has unit density and pressure.
#include <math.h>
#include <ocotillo/problem.h>

typedef struct {
  double contrast, shear, cooling_time, largest_loss;
  int seed;
} settings;

static const oco_key keys[] = {
    {"contrast", OCO_KEY_REAL, OCO_MEMBER(settings, contrast), "20", "(4, inf)", "The cold gas's density"},
    {"shear", OCO_KEY_REAL, OCO_MEMBER(settings, shear), "0.6", NULL, "The hot gas's speed"},
    {"cooling_time", OCO_KEY_REAL, OCO_MEMBER(settings, cooling_time), "0.3", "(0, inf)", "At its shortest"},
    {"largest_loss", OCO_KEY_REAL, OCO_MEMBER(settings, largest_loss), "0.005", "(0, 0.5]",
     "Of a cell's heat, in a step"},
    {"seed", OCO_KEY_INTEGER, OCO_MEMBER(settings, seed), "1", NULL, "Chooses the noise"},
};

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
  const double width = 0.02, hot = 0.5 + 0.5 * tanh(at.y / width);
  const double ripple = sin(4 * M_PI * at.x / setup->length[0]) + oco_noise(key->seed, at.i, at.j, at.k);
  gas->rho = hot + (1 - hot) * key->contrast;
  gas->vx = hot * key->shear;
  gas->vy = 0.05 * key->shear * ripple * exp(-at.y * at.y / (25 * width * width));
  gas->p = 1;
}

/// The share of its heat that gas loses in unit time. It peaks between the two phases, and neither of them cools.
static double cooling_rate(const settings *key, const oco_gas *gas) {
  const double chill = log(0.5 * gas->rho / gas->p) / log(0.5 * key->contrast); // 0 at half the hot gas's temperature
  const double bump = fmax(4 * chill * (1 - chill), 0);
  return bump * bump * gas->p / key->cooling_time;
}

static double longest_step(const oco_setup *setup, oco_point at, const oco_gas *gas) {
  const settings *key = oco_keys(setup);
  const double rate = cooling_rate(key, gas);
  return rate > 0 ? key->largest_loss / rate : INFINITY;
}

static void update(const oco_setup *setup, oco_point at, oco_gas *gas, double *tally) {
  const double drop = -gas->p * expm1(-cooling_rate(oco_keys(setup), gas) * at.dt);
  gas->p -= drop;
  tally[0] = drop / (setup->gamma - 1) * setup->volume;
}

/// A reservoir of hot gas, which flows in or out as fast as the gas just inside does, and expands as it speeds up.
static void boundary(const oco_setup *setup, oco_point at, int face, const oco_gas *edge, const oco_gas *mirror,
                     oco_gas *ghost) {
  const settings *key = oco_keys(setup);
  const double inflow = fmin(edge->vy, 0), p = exp(-0.5 * inflow * inflow);
  *ghost = (oco_gas){.rho = p, .vx = key->shear, .vy = edge->vy, .p = p};
}

static void measure(const oco_setup *setup, oco_point at, const oco_gas *gas, double *measures) {
  const settings *key = oco_keys(setup);
  if (gas->rho > 0.5 * key->contrast * gas->p) measures[0] = gas->rho * setup->volume;
}

OCO_PROBLEM = {
    .keys = OCO_KEYS(settings, keys),
    .dimensions = 2,
    .tallies = {"radiated"},
    .measures = {{"cold_mass", OCO_MEASURE_SUM}},
    .initial = initial,
    .boundary = boundary,
    .update = update,
    .longest_step = longest_step,
    .measure = measure,
};
