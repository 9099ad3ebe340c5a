// One particle in the middle of the box, which explodes once in uniform gas, or else makes a mistake. Or sinks lie
// there.
#include <math.h>
#include <ocotillo/problem.h>

typedef struct {
  int fault, sinks;
  double share, speed;
} settings;

static const oco_key keys[] = {
    {"fault", OCO_KEY_INTEGER, OCO_MEMBER(settings, fault), "0", NULL, "Which mistake"},
    {"sinks", OCO_KEY_INTEGER, OCO_MEMBER(settings, sinks), "0", NULL, "How many"},
    {"speed", OCO_KEY_REAL, OCO_MEMBER(settings, speed), "0", NULL, "Of the gas"},
    {"share", OCO_KEY_REAL, OCO_MEMBER(settings, share), "0", NULL, "Of the cell below, which each asks for"}};

static const char *prepare(oco_setup *setup) {
  const settings *key = oco_keys(setup);
  setup->particles = key->sinks ? key->sinks : 1;
  return NULL;
}

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
  *gas = (oco_gas){.rho = 1, .vx = key->speed, .p = 1};
}

static void place(const oco_setup *setup, oco_particle *star) { *star = (oco_particle){0.5, 0.5, 0.5, .mass = 1}; }

static void explode(const oco_setup *setup, oco_point at, oco_particle *star, oco_nearby *nearby) {
  const settings *key = oco_keys(setup);
  const oco_gift gifts[] = {
      {.mass = 0.01, .energy = 1, .scalar = {0.01}}, {.energy = 1}, {.energy = NAN}, {.mass = 1}, {.mass = -1}};
  oco_point below;
  oco_gas gas;
  if (key->sinks && oco_look(nearby, -1, -1, -1, &below, &gas) && below.z == at.z - setup->spacing[2])
    oco_take(nearby, -1, -1, -1, key->share * gas.rho);
  for (int cell = 0; cell < 27 && at.t == 0 && !key->sinks; cell++)
    oco_give(nearby, cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1 + (key->fault == 1), &gifts[key->fault]);
}

OCO_PROBLEM = {.keys = OCO_KEYS(settings, keys),
               .prepare = prepare,
               .initial = initial,
               .particle_reach = 1,
               .place = place,
               .particle = explode};
