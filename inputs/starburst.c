// Mass and energy are injected evenly in a sphere about the origin, into thin gas at rest.
#include <math.h>
#include <ocotillo/problem.h>

typedef struct {
  double radius, mass_rate, power;
} settings;

static const oco_key keys[] = {
    {"radius", OCO_KEY_REAL, OCO_MEMBER(settings, radius), "1", "(0, inf)", "The sphere's radius"},
    {"mass_rate", OCO_KEY_REAL, OCO_MEMBER(settings, mass_rate), "1", "(0, inf)", "The mass injected in unit time"},
    {"power", OCO_KEY_REAL, OCO_MEMBER(settings, power), "1", "(0, inf)", "The energy injected in unit time"},
};

enum { INJECTED_MASS, INJECTED_ENERGY };

/// About a thirtieth of the density and pressure that the wind will have at its centre.
static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
  const double speed = sqrt(key->power / key->mass_rate);
  gas->rho = 0.01 * key->mass_rate / (speed * key->radius * key->radius);
  gas->p = 0.4 * gas->rho * speed * speed;
}

static void update(const oco_setup *setup, oco_point at, oco_gas *gas, double *tally) {
  const settings *key = oco_keys(setup);
  const double r = sqrt(at.x * at.x + at.y * at.y + at.z * at.z);
  const double inside = fmin(0.5 + (key->radius - r) / setup->spacing[0], 1); // about this share of the cell
  if (inside <= 0) return;
  const double dose = inside * at.dt / (4 * M_PI / 3 * key->radius * key->radius * key->radius);
  const double mass = key->mass_rate * dose, energy = key->power * dose;

  // The new mass is at rest. It slows the gas, and the kinetic energy that is lost becomes heat.
  const double slowing = gas->rho / (gas->rho + mass);
  const double kinetic = 0.5 * gas->rho * (gas->vx * gas->vx + gas->vy * gas->vy + gas->vz * gas->vz);
  gas->rho += mass;
  gas->vx *= slowing;
  gas->vy *= slowing;
  gas->vz *= slowing;
  gas->p += (setup->gamma - 1) * (energy + kinetic * (1 - slowing));
  tally[INJECTED_MASS] = mass * setup->volume;
  tally[INJECTED_ENERGY] = energy * setup->volume;
}

OCO_PROBLEM = {
    .keys = OCO_KEYS(settings, keys),
    .dimensions = 3,
    .tallies = {"injected_mass", "injected_energy"},
    .initial = initial,
    .update = update,
};
