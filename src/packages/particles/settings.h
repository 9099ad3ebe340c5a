#pragma once
#include <ocotillo/particles_body.h>
#include <ocotillo/problem.h>

typedef struct {
  int wanted, window;
  double cfl;
  int attributes, reach; ///< the problem's
  bool has_gas;
  bool forms, acts;               ///< it has the hooks `form` and `particle`
  bool is_bounded;                ///< some axis is not periodic
  int first_total, first_measure; ///< of those below
  int claims;                     ///< an auxiliary variable: the sum of the odds of the takings from each cell
  int arguments, fault;
} oco_particles_settings;

static const oco_key oco_particles_keys[] = {
    {"particles", OCO_KEY_SWITCH, OCO_MEMBER(oco_particles_settings, wanted), "", NULL,
     "Massive particles; by default on if the problem or the restart file has them"},
    {"particle_window", OCO_KEY_CHOICE, OCO_MEMBER(oco_particles_settings, window), "cic", "cic tsc",
     "The shape of a particle's cloud: two cells wide, or a triangle of three"},
    {"particle_cfl", OCO_KEY_REAL, OCO_MEMBER(oco_particles_settings, cfl), "0.3", "(0, 100]",
     "The share of a cell that the fastest particle crosses in a step"},
};

/// A particle's attributes, which the problem's follow.
enum { OCO_PARTICLE_VELOCITY, OCO_PARTICLE_MASS = 3, OCO_PARTICLE_OWN };

/// The totals. The sums of a pass that notes them are those of the registry.
enum {
  OCO_PARTICLES_OUT,
  OCO_PARTICLE_MASS_OUT,
  OCO_PARTICLE_MASS_REMOVED,
  OCO_GIVEN_MASS,
  OCO_GIVEN_ENERGY,
  OCO_PARTICLE_TOTALS
};

/// The sums of the pass `particle_totals`. All but the last are measures.
enum {
  OCO_PARTICLE_COUNT,
  OCO_PARTICLE_MASSES,
  OCO_PARTICLE_MOMENTA,
  OCO_PARTICLE_ENERGY = OCO_PARTICLE_MOMENTA + 3,
  OCO_PARTICLE_BINDING,
  OCO_PARTICLE_SUMS
};

/// The maxima of its passes.
enum { OCO_PARTICLE_RATE, OCO_PARTICLES_CHANGE };

/// A gift has mass, momentum and energy, and then scalars and its heat, whose sizes are added up as one. The claims
/// come last.
enum { OCO_GIFT_SCALARS = 5, OCO_GIFT_CLAIMS, OCO_GIFT_SUMS };

/// The codes of its fault.
enum {
  OCO_BAD_PARTICLE,
  OCO_BAD_GIFT,
  OCO_BAD_SHARE,
  OCO_OUT_OF_REACH,
  OCO_OVERDRAWN_PARTICLE,
  OCO_BAD_FORMING,
  OCO_GIFT_IN_FORMING
};

/// A hook that could fail is first only tried, so that a failure changes nothing. Before that come the
/// claims of those that take gas, which decide what each gets.
typedef enum { OCO_CLAIM, OCO_DEPOSIT_CLAIMS, OCO_TRY, OCO_DEPOSIT_GIFTS, OCO_STORE_PARTICLES } oco_particle_phase;

typedef struct __attribute__((may_alias)) {
  oco_particle_table table;
  oco_deposit_target gifts;
  double span, drag; ///< of a kick; a negative span undoes it
  int64_t first_id;  ///< of those that the step forms
  oco_particle_phase phase;
} oco_particle_arguments;
